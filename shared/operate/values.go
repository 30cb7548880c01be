package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Output is one output of a Workspace.
type Output struct {
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive,omitempty"`
	// Value is absent when it is withheld.
	Value json.RawMessage `json:"value,omitempty"`
}

// Text is a string as it is, and any other value as JSON.
func (o Output) Text() string {
	var text string
	if !strings.HasPrefix(string(o.Value), `"`) || json.Unmarshal(o.Value, &text) != nil {
		return string(o.Value)
	}
	return text
}

// Outputs lists a Workspace's outputs. With an error it still gives their names.
func (o *Operator) Outputs(ctx context.Context, ws *api.Workspace, withSensitive bool) (outputs []Output, err error) {
	var secret corev1.Secret
	if len(ws.Status.Outputs) > 0 {
		if err = o.Client.Get(ctx, ws.Namespace, names.Outputs(ws.Name), &secret); err != nil {
			err = fmt.Errorf("read the outputs' values: %w", err)
		}
	}
	outputs = []Output{}
	sensitive := strings.Split(secret.Annotations[api.AnnotationSensitiveOutputs], ",")
	for _, described := range ws.Status.Outputs {
		output := Output{
			Name: described.Name, Sensitive: described.Sensitive || slices.Contains(sensitive, described.Name),
		}
		if value, stored := secret.Data[described.Name]; stored && (withSensitive || !output.Sensitive) {
			if output.Value = value; !described.JSON || !json.Valid(value) {
				output.Value, _ = json.Marshal(string(value)) // Strings always encode.
			}
		}
		outputs = append(outputs, output)
	}
	return outputs, err
}

// Variable says where an effective variable comes from. It has no value, since only the module knows which are
// sensitive.
type Variable struct {
	Name string `json:"name"`
	// Set is the VariableSet that gives it, or empty when spec.values does.
	Set    string `json:"set,omitempty"`
	Source string `json:"source"`
	// Shadows are the sets whose variable of this name loses, in the order that they are read.
	Shadows []string `json:"shadows,omitempty"`
}

// Variables are what a Workspace's next run would get, apart from var files.
type Variables struct {
	Variables []Variable `json:"variables"`
	Problems  []string   `json:"problems,omitempty"`
	// Settings are those that a default names, as the functions last saw them.
	Settings []api.Setting `json:"settings,omitempty"`
}

// Variables merges a Workspace's sets and values as the functions do.
func (o *Operator) Variables(ctx context.Context, ws *api.Workspace) (Variables, error) {
	project, err := kube.Find[api.Project](ctx, o.Client, ws.Namespace, ws.Spec.ProjectRef.Name)
	if err != nil {
		return Variables{}, err
	}
	resolution, err := variables.Resolve(ctx, &statusReader{Reader: kube.NewMemo(o.Client)}, ws, project)
	if err != nil {
		return Variables{}, err
	}
	result := Variables{Variables: []Variable{}, Problems: resolution.Problems, Settings: ws.Status.Inherited.Settings}
	var values map[string]json.RawMessage
	if ws.Spec.Values != nil {
		_ = json.Unmarshal(ws.Spec.Values.Raw, &values) // The API server admits only an object.
	}
	for _, effective := range resolution.Variables {
		variable := Variable{Name: effective.Name, Set: effective.Set, Source: "literal", Shadows: effective.Shadows}
		if effective.ValueFrom != nil {
			kind, ref := effective.ValueFrom.Target()
			variable.Source = fmt.Sprintf("%s %s, key %s", kind, ref.Name, ref.Key)
		}
		result.Variables = append(result.Variables, variable)
		name := effective.RotationVariable
		isOutright := values[name] != nil || slices.ContainsFunc(resolution.Variables,
			func(other variables.Effective) bool { return other.Name == name })
		if name != "" && !isOutright {
			result.Variables = append(result.Variables,
				Variable{Name: name, Set: effective.Set, Source: "rotation of " + variable.Source})
		}
	}
	for name, value := range values {
		variable := Variable{Name: name, Source: "literal"}
		refs, err := valueref.Find(value)
		if err != nil {
			result.Problems = append(result.Problems, fmt.Sprintf("value %s: %s", name, err))
		}
		var sources []string
		for _, ref := range refs {
			sources = append(sources, ref.String())
		}
		variable.Source = cmp.Or(strings.Join(sources, ", "), variable.Source)
		if i := slices.IndexFunc(resolution.Overridden, func(lost variables.Effective) bool {
			return lost.Name == name
		}); i >= 0 {
			variable.Shadows = append(resolution.Overridden[i].Shadows, resolution.Overridden[i].Set)
		}
		result.Variables = append(result.Variables, variable)
	}
	slices.SortFunc(result.Variables, func(a, b Variable) int { return cmp.Compare(a.Name, b.Name) })
	return result, nil
}

// statusReader answers for a source that the person may not read from the status of the set that was read last,
// which is the one that refers to it.
type statusReader struct {
	kube.Reader
	sources []api.SourceStatus
}

func (r *statusReader) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	kind := kube.KindOf(into).Kind
	err := r.Reader.Get(ctx, namespace, name, into)
	if set, isSet := into.(*api.VariableSet); isSet {
		r.sources = set.Status.Sources
	}
	if _, isSource := into.(*metav1.PartialObjectMetadata); !isSource || !apierrors.IsForbidden(err) {
		return err
	}
	for _, source := range r.sources {
		if source.Kind == kind && source.Name == name {
			into.SetResourceVersion(source.ResourceVersion)
			return nil
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, name)
}
