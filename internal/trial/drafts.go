package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// KindProject is among the kinds that Drafts give.
const KindProject = "Project"

// Drafts are objects in files. As a kube.Reader they take the place of the cluster's of the same kind and name,
// whatever their namespace.
type Drafts struct {
	// Cluster may be nil.
	Cluster kube.Reader
	objects []unstructured.Unstructured
}

// Read adds a file's YAML or JSON documents. A later object replaces an earlier one of its kind and name.
func (d *Drafts) Read(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop)) // PowerShell's > writes UTF-16.
	for decoder := yaml.NewYAMLOrJSONDecoder(text, 4096); ; {
		var object unstructured.Unstructured
		switch err = decoder.Decode(&object.Object); {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && object.IsList():
			err = object.EachListItem(d.add)
		case err == nil && object.Object != nil:
			err = d.add(&object)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
}

func (d *Drafts) add(given runtime.Object) error {
	object := given.(*unstructured.Unstructured)
	if object.GetKind() == "" || object.GetName() == "" {
		return errors.New("a document has no kind or no metadata.name: pass whole objects, as for kubectl apply")
	}
	d.objects = append(slices.DeleteFunc(d.objects, is(object.GetKind(), object.GetName())), *object)
	return nil
}

func is(kind, name string) func(unstructured.Unstructured) bool {
	return func(object unstructured.Unstructured) bool {
		return object.GetKind() == kind && object.GetName() == name
	}
}

// Names are those of the drafts of one kind.
func (d *Drafts) Names(kind string) (names []string) {
	for _, object := range d.objects {
		if object.GetKind() == kind {
			names = append(names, object.GetName())
		}
	}
	return names
}

// Get implements kube.Reader.
func (d *Drafts) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	kind := kube.KindOf(into).Kind
	at := slices.IndexFunc(d.objects, is(kind, name))
	switch {
	case at < 0 && d.Cluster != nil:
		return d.Cluster.Get(ctx, namespace, name, into)
	case at < 0:
		return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, name)
	}
	text, _ := json.Marshal(d.objects[at].Object) // It came from JSON.
	strict, err := kjson.UnmarshalStrict(text, into)
	if err = errors.Join(append(strict, err)...); err == nil {
		err = admit(into)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", kind, name, err)
	}
	return nil
}

// admit does as much of the API server's work as a trial relies on.
func admit(object kube.Object) error {
	switch object := object.(type) {
	case *corev1.Secret:
		if object.Data == nil {
			object.Data = map[string][]byte{}
		}
		for key, value := range object.StringData {
			object.Data[key] = []byte(value)
		}
	case *api.Project:
		for _, step := range object.Spec.Steps {
			if fault := faultOf(step); fault != "" {
				return fmt.Errorf("step %q: %s", step.Name, fault)
			}
		}
	}
	return nil
}

func isAmong[T comparable](value T, known ...T) bool { return slices.Contains(known, value) }

func faultOf(step api.Step) string {
	isUnknown := func(wanted api.Allowance) bool {
		return !isAmong(wanted, api.AllowNetwork, api.AllowIdentity, api.AllowSensitiveValues, api.AllowSuppressions)
	}
	namesNothing := func(from corev1.EnvFromSource) bool { return from.SecretRef == nil && from.ConfigMapRef == nil }
	switch {
	case step.Name == "" || len(step.Command) == 0:
		return "it needs a name and a command"
	case !isAmong(step.When, api.BeforeInit, api.AfterPlan, api.AfterApply):
		return "when must be BeforeInit, AfterPlan or AfterApply"
	case !isAmong(step.Report, "", api.ReportSARIF, api.ReportConftest, api.ReportInfracost, api.ReportMarkdown):
		return "report must be sarif, conftest, infracost or markdown"
	case !isAmong(step.Enforcement, "", api.ActionDeny, api.ActionAudit, api.ActionAdvisory):
		return "enforcement must be Deny, Audit or Advisory"
	case slices.ContainsFunc(step.Allow, isUnknown):
		return "allow may hold Network, Identity, SensitiveValues and Suppressions"
	case slices.ContainsFunc(step.EnvFrom, namesNothing):
		return "each entry of envFrom needs a secretRef or a configMapRef"
	default:
		return ""
	}
}

// List implements kube.Reader for the policies, which are all that a trial lists.
func (d *Drafts) List(ctx context.Context, query kube.Query, into kube.ObjectList) error {
	list, kind := into.(*unstructured.UnstructuredList), api.PolicyKind.Kind
	selector, err := labels.Parse(query.Labels)
	if err == nil && d.Cluster != nil {
		err = d.Cluster.List(ctx, query, list)
	}
	if apierrors.IsForbidden(err) {
		return errors.New("you may not list ValidatingPolicies: ask for that right, " +
			"or pass the Project and its policies with --filename")
	}
	// A cluster need not have the kind before its first policy is tried.
	if err != nil && (!apierrors.IsNotFound(err) || len(d.Names(kind)) == 0) {
		return err
	}
	for _, draft := range d.objects {
		if draft.GetKind() != kind {
			continue
		}
		list.Items = slices.DeleteFunc(list.Items,
			func(stored unstructured.Unstructured) bool { return stored.GetName() == draft.GetName() })
		if selector.Matches(labels.Set(draft.GetLabels())) {
			list.Items = append(list.Items, draft)
		}
	}
	return nil
}
