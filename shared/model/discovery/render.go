package discovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const maxNameLength = 120

// Template is what each root's Workspace starts from.
type Template struct {
	Namespace, NamePrefix string
	Metadata              api.TemplateMetadata
	// Spec has the repository, and the engine and versions for the roots that name none.
	Spec api.WorkspaceSpec
	// Versions are for a root whose files call for the other engine, without naming a version.
	Versions map[api.Engine]string
	// Overrides are laid over Metadata and Spec for the roots that they cover.
	Overrides []api.RootOverride
}

// ReadTemplate refuses a field that is unknown, or that must differ from root to root.
func ReadTemplate(written api.WorkspaceTemplate) (Template, error) {
	template := Template{Metadata: written.Metadata}
	strict, err := kjson.UnmarshalStrict(written.Spec.Raw, &template.Spec)
	if err = errors.Join(append(strict, err)...); err != nil {
		return template, fmt.Errorf("the template's spec: %w", err)
	}
	spec := &template.Spec
	if source := spec.Source; source.RepoURL+source.TargetRevision+source.Path+source.Module+spec.StateKey != "" ||
		source.Inline != nil {
		return template, errors.New("the template sets stateKey or a source, which each root has of its own: " +
			"keep only source.watchPaths")
	}
	for _, keys := range []map[string]string{written.Metadata.Labels, written.Metadata.Annotations} {
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if rendering.IsReserved(key) {
				return template, fmt.Errorf("a template cannot set %s: remove it", key)
			}
		}
	}
	return template, nil
}

// Render makes a Workspace of each root.
func (f Findings) Render(template Template) rendering.Result {
	result := rendering.Result{Problems: slices.Clone(f.Problems), Undecided: f.Undecided}
	result.Problems = append(result.Problems, idleOverrides(template.Overrides, f.Roots)...)
	taken := map[string]int{}
	for _, root := range f.Roots {
		taken[template.nameOf(root)]++
	}
	for _, root := range f.Roots {
		workspace, problem := template.overridden(root).render(root)
		if problem.Message != "" {
			result.Problems = append(result.Problems, problem)
		}
		if problem.Severity == api.SeverityError {
			continue
		}
		if taken[workspace.Name] > 1 {
			workspace.Name = Distinct(workspace)
		}
		result.Workspaces = append(result.Workspaces, rendering.Rendered{Workspace: workspace, At: root.At})
	}
	result.SortProblems()
	return result
}

// Distinct is the name for a discovered Workspace whose plain one is taken.
func Distinct(workspace *api.Workspace) string {
	return workspace.Name + "-" + shorthash.Of(workspace.Annotations[api.AnnotationSetRoot])[:6]
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func (t Template) nameOf(root Root) string {
	written := cmp.Or(root.Name, strings.ReplaceAll(root.ID(), tfconfig.StackDir, ""))
	latin, suffix := inLatin(written)
	name := cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(latin), "-"), "-"), "root")
	name = t.NamePrefix + name
	return strings.TrimRight(name[:min(len(name), maxNameLength-len(suffix))], "-.") + suffix
}

func (t Template) render(root Root) (*api.Workspace, rendering.Problem) {
	workspace := &api.Workspace{
		TypeMeta: metav1.TypeMeta{APIVersion: api.GroupVersion.String(), Kind: "Workspace"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: t.Namespace, Name: t.nameOf(root), Labels: map[string]string{}, Annotations: map[string]string{
				api.AnnotationSetRoot: root.ID(), api.AnnotationSetLikeness: string(root.likeness),
			},
		},
		Spec: *t.Spec.DeepCopy(),
	}
	maps.Copy(workspace.Labels, t.Metadata.Labels)
	maps.Copy(workspace.Annotations, t.Metadata.Annotations)
	if root.linkTo != "" { // The link may be only another name, so its first build asks.
		workspace.Annotations[api.AnnotationRenamedFrom] = t.nameOf(Root{Dir: root.linkTo}) + "/"
	}
	if root.Order > 0 {
		workspace.Labels[api.LabelSetOrder] = strconv.Itoa(root.Order)
	}
	spec := &workspace.Spec
	spec.Policy, spec.Source.Path = cmp.Or(spec.Policy, api.PolicyObserve), root.Dir
	if spec.Source.WatchPaths = append(spec.Source.WatchPaths, root.WatchPaths...); len(spec.Source.WatchPaths) > 64 {
		spec.Source.WatchPaths = []string{"."}
	}
	// Only the template may hold references, or a pull request could read any Secret of the namespace.
	values := map[string]any{}
	for name, value := range root.Values {
		values[name] = valueref.EscapeAll(value)
	}
	spec.Values = withSettings(spec.Values, values)
	if len(root.Backend.ConfigFiles)+len(root.BackendSettings) > 0 {
		spec.Backend = cmp.Or(spec.Backend, &api.Backend{})
		spec.Backend.ConfigFiles = append(spec.Backend.ConfigFiles, root.Backend.ConfigFiles...)
		spec.Backend.Config = withSettings(spec.Backend.Config, root.BackendSettings)
	}
	// The template's variables come last, and so win.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(root.Env))) {
		spec.Pod = cmp.Or(spec.Pod, &api.PodOverrides{})
		spec.Pod.Env = slices.Insert(spec.Pod.Env, 0, corev1.EnvVar{Name: name, Value: root.Env[name]})
	}
	problem := t.chooseEngine(&spec.Terraform, root)
	if spec.Steps = append(spec.Steps, root.Steps...); len(root.Steps) > 0 && len(spec.Steps) > maxSteps {
		problem = rendering.Problem{Severity: api.SeverityError, Message: fmt.Sprintf(
			"its workflow and the template come to %d steps, and the limit is %d: join some",
			len(spec.Steps), maxSteps)}
	}
	problem.At = root.At
	return workspace, problem
}

// withSettings lets the template's own win.
func withSettings[V any](given *runtime.RawExtension, settings map[string]V) *runtime.RawExtension {
	if len(settings) == 0 {
		return given
	}
	merged := map[string]json.RawMessage{}
	for name, value := range settings {
		merged[name], _ = json.Marshal(value) // All of it is text, or came from JSON.
	}
	if given != nil {
		_ = json.Unmarshal(given.Raw, &merged) // The API server refuses what is not an object.
	}
	text, _ := json.Marshal(merged)
	return &runtime.RawExtension{Raw: text}
}

func (t Template) chooseEngine(spec *api.Terraform, root Root) rendering.Problem {
	fault := func(severity api.Severity, format string, args ...any) rendering.Problem {
		return rendering.Problem{Severity: severity, Message: fmt.Sprintf(format, args...)}
	}
	found := root.Terraform
	if found.Engine != "" && found.Engine != cmp.Or(spec.Engine, api.EngineTerraform) {
		spec.Engine, spec.Version = found.Engine, ""
	}
	spec.Engine = cmp.Or(spec.Engine, api.EngineTerraform)
	spec.Version = cmp.Or(found.Version, spec.Version, t.Versions[spec.Engine])
	spec.Workspace, spec.Parallelism = cmp.Or(found.Workspace, spec.Workspace),
		cmp.Or(found.Parallelism, spec.Parallelism)
	spec.VarFiles = append(spec.VarFiles, found.VarFiles...)
	if spec.Terragrunt = cmp.Or(found.Terragrunt, spec.Terragrunt); !root.IsUnit {
		spec.Terragrunt = nil
	}
	required, unreadable := version.NewConstraint(root.requiredVersion)
	chosen, err := version.NewVersion(spec.Version)
	switch {
	case root.IsUnit && spec.Terragrunt == nil:
		return fault(api.SeverityError, "nothing names Terragrunt's version: set terraform.terragrunt.version in the "+
			"template, or add a .terragrunt-version file")
	case err != nil:
		return fault(api.SeverityError, "nothing names one version of %s: set terraform.engine and terraform.version "+
			"in the template, or add a .%[1]s-version file", spec.Engine)
	case unreadable == nil && !required.Check(chosen):
		return fault(api.SeverityWarning, "%s %s does not meet its required_version %s: name another version",
			spec.Engine, spec.Version, root.requiredVersion)
	default:
		return rendering.Problem{}
	}
}
