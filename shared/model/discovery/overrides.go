package discovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

// CheckOverrides refuses what ReadTemplate does, and a pattern, a name or a Project that cannot be used.
func CheckOverrides(overrides []api.RootOverride) error {
	for i, override := range overrides {
		if err := checkOverride(override); err != nil {
			return fmt.Errorf("overrides[%d]: %w", i, err)
		}
	}
	return nil
}

func checkOverride(override api.RootOverride) error {
	switch {
	case len(override.Paths)+len(override.Roots) == 0:
		return errors.New("it is for no root: set paths or roots")
	case len(override.Roots) > 0 && override.Template == nil:
		return errors.New("roots needs a template: add one, or list workspaces by paths")
	}
	for _, pattern := range override.Paths {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a pattern: close its brackets", pattern)
		}
	}
	if override.Template == nil {
		return nil
	}
	partial, err := ReadTemplate(api.WorkspaceTemplate{
		Metadata: override.Template.Metadata,
		Spec:     *cmp.Or(override.Template.Spec, &runtime.RawExtension{Raw: []byte("{}")}),
	})
	switch {
	case err != nil:
		return err
	case partial.Spec.ProjectRef.Name != "":
		return errors.New("a set has one Project: remove projectRef, or give these roots a set of their own")
	case partial.Spec.Terraform.Workspace != "":
		return errors.New("it sets terraform.workspace: list the name in the workspaces of an override " +
			"that has no template")
	case partial.Spec.Suspend:
		return errors.New("it sets suspend, which would not stop a member that exists: remove it, and use " +
			"magos suspend")
	default:
		return nil
	}
}

func reaches(override api.RootOverride, root Root) bool {
	return covers(override.Paths, root.Dir) || slices.Contains(override.Roots, root.ID())
}

func appliesTo(override api.RootOverride, root Root) bool {
	return reaches(override, root) &&
		(len(override.Workspaces) == 0 || slices.Contains(override.Workspaces, workspaceOf(root)))
}

// overridden is the template as it is for one root. The overrides have passed CheckOverrides.
func (t Template) overridden(root Root) Template {
	with := func(all, more map[string]string) map[string]string {
		merged := map[string]string{}
		maps.Copy(merged, all)
		maps.Copy(merged, more)
		return merged
	}
	for _, override := range t.Overrides {
		partial := override.Template
		if partial == nil || !appliesTo(override, root) {
			continue
		}
		t.Metadata.Labels = with(t.Metadata.Labels, partial.Metadata.Labels)
		t.Metadata.Annotations = with(t.Metadata.Annotations, partial.Metadata.Annotations)
		if partial.Spec == nil {
			continue
		}
		// Both sides are objects that decode as a spec, and so is their merge.
		text, _ := json.Marshal(t.Spec)
		text, _ = jsonpatch.MergePatch(text, partial.Spec.Raw)
		var merged api.WorkspaceSpec
		_ = json.Unmarshal(text, &merged)
		// A null may have removed one of these.
		merged.ProjectRef, merged.Source.RepoURL = t.Spec.ProjectRef, t.Spec.Source.RepoURL
		merged.Source.TargetRevision = t.Spec.Source.TargetRevision
		t.Spec = merged
	}
	return t
}

// idleOverrides warns of each entry that selects no root, as after a slip of the pen or a move of the folder.
func idleOverrides(overrides []api.RootOverride, roots []Root) (problems []rendering.Problem) {
	warn := func(format string, args ...any) {
		problems = append(problems,
			rendering.Problem{Severity: api.SeverityWarning, Message: fmt.Sprintf(format, args...)})
	}
	ids := map[string]bool{}
	for _, root := range roots {
		ids[root.ID()] = true
	}
	for i, override := range overrides {
		for _, pattern := range override.Paths {
			if !slices.ContainsFunc(roots, func(root Root) bool { return covers([]string{pattern}, root.Dir) }) {
				warn("no root is in or under %q, so what is set for that path has no effect: correct it or remove it",
					pattern)
			}
		}
		for _, id := range override.Roots {
			if !ids[id] {
				warn("no root is %q, so what is set for it has no effect: copy the member's annotation %s, or "+
					"remove the entry", id, api.AnnotationSetRoot)
			}
		}
		for _, name := range idleWorkspaces(override, roots) {
			warn("overrides[%d] selects no root by the workspace %q, since an override with a template creates none: "+
				"correct the name, or also list it in an override that has no template", i, name)
		}
	}
	return problems
}

// idleWorkspaces is empty for an override that reaches no root, whose paths or roots are warned of instead.
func idleWorkspaces(override api.RootOverride, roots []Root) []string {
	if override.Template == nil || len(override.Workspaces) == 0 {
		return nil
	}
	reached := map[string]bool{}
	for _, root := range roots {
		if reaches(override, root) {
			reached[workspaceOf(root)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(override.Workspaces), func(name string) bool {
		return len(reached) == 0 || reached[name]
	})
}
