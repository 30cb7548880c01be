package workspacesync

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// toolMarks are the labels and annotations by which a tool knows an object as its own. That tool would undo a set's
// edits, and delete the Workspace once its manifest is gone.
var toolMarks = []string{
	"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance", "kustomize.toolkit.fluxcd.io/name",
	"helm.toolkit.fluxcd.io/name", "meta.helm.sh/release-name",
}

// adoptRunners gives each new root the name of the Workspace that already runs it, and returns the other roots. A root
// whose Workspace cannot be adopted as it is goes in waiting, since a second one would build it again.
func (f *facts) adoptRunners(
	wanted []rendering.Rendered, newcomers []*api.Workspace, taken map[string]bool,
) (others []*api.Workspace, waiting map[*api.Workspace]string) {
	runners := f.runnersOf(wanted)
	f.adopted, waiting = map[string]bool{}, map[*api.Workspace]string{}
	for _, fresh := range newcomers {
		found := runners[fresh]
		if len(found) == 0 {
			others = append(others, fresh)
		} else if why := whyNotAdopted(found, fresh); why != "" {
			waiting[fresh] = why
		} else {
			fresh.Name, f.adopted[found[0].Name] = found[0].Name, true
			taken[fresh.Name], taken[cmp.Or(found[0].Spec.StateKey, fresh.Name)] = true, true
		}
	}
	return others, waiting
}

// runnersOf finds the Workspaces that no set or ClaimSource has, and that run a root's folder of the same branch, in
// the same named workspace and Project. Where a folder has several such roots, each goes with the one most like it.
func (f *facts) runnersOf(wanted []rendering.Rendered) map[*api.Workspace][]*api.Workspace {
	place := func(spec *api.WorkspaceSpec) [3]string {
		return [3]string{inputs.Location(spec.Source), spec.Terraform.NamedWorkspace(), spec.ProjectRef.Name}
	}
	var roots map[[3]string][]*api.Workspace
	runners := map[*api.Workspace][]*api.Workspace{}
	for i := range f.existing {
		stored := &f.existing[i]
		if stored.IsRendered() || isLeaving(stored) {
			continue
		}
		if roots == nil { // Most namespaces of a set hold only its members.
			roots = map[[3]string][]*api.Workspace{}
			for _, rendered := range wanted {
				at := place(&rendered.Workspace.Spec)
				roots[at] = append(roots[at], rendered.Workspace)
			}
		}
		rivals := roots[place(&stored.Spec)]
		if len(rivals) == 0 || !address.SameRevision(stored.Spec.Source.TargetRevision,
			rivals[0].Spec.Source.TargetRevision, f.defaultRef) {
			continue
		}
		distance := func(root *api.Workspace) int {
			if strings.HasSuffix(root.Name, "-"+stored.Name) { // That is how magos discover would have named it.
				return 2 * len(differences(stored, root))
			}
			return 2*len(differences(stored, root)) + 1
		}
		root := slices.MinFunc(rivals, func(a, b *api.Workspace) int { return distance(a) - distance(b) })
		runners[root] = append(runners[root], stored)
	}
	return runners
}

// stranded finds the Workspaces of the set's branch and Project that are nobody's members, and whose folder has gone.
func (f *facts) stranded(wanted []rendering.Rendered) (stranded []*api.Workspace) {
	if len(wanted) == 0 {
		return nil
	}
	ours := &wanted[0].Workspace.Spec
	for i := range f.existing {
		stored := &f.existing[i]
		if source := stored.Spec.Source; !stored.IsRendered() && stored.Spec.ProjectRef == ours.ProjectRef &&
			address.Label(source.RepoURL) == address.Label(ours.Source.RepoURL) &&
			address.SameRevision(source.TargetRevision, ours.Source.TargetRevision, f.defaultRef) &&
			mayHaveResources(stored, f.records) && tfconfig.LacksRoot(f.files, source.Path) {
			stranded = append(stranded, stored)
		}
	}
	return stranded
}

// doubtStranded makes a new root ask before it builds. It may be one that moved before it was adopted, and only a
// member's former files are known well enough to tell.
func doubtStranded(fresh *api.Workspace, stranded []*api.Workspace) {
	stranded = slices.DeleteFunc(slices.Clone(stranded), func(old *api.Workspace) bool {
		return old.Spec.Terraform.NamedWorkspace() != fresh.Spec.Terraform.NamedWorkspace()
	})
	if len(stranded) > 0 {
		markRenamedFrom(fresh, alternatives(stranded, func(old *api.Workspace) string { return old.Name }),
			alternatives(stranded, func(old *api.Workspace) string { return cmp.Or(old.Spec.StateKey, old.Name) }))
	}
}

func whyNotAdopted(runners []*api.Workspace, root *api.Workspace) string {
	stored := runners[0]
	if len(runners) > 1 {
		return fmt.Sprintf("it cannot be told whether to adopt %s, which all run this root: delete all but one, with "+
			"deletionPolicy Retain, or move them to another Project",
			alternatives(runners, func(w *api.Workspace) string { return w.Name }))
	}
	notAdopted := "the Workspace " + stored.Name + " runs this root, and is not adopted because "
	if owner := metav1.GetControllerOf(stored); owner != nil {
		return notAdopted + fmt.Sprintf("the %s %s controls it: remove that owner reference, or exclude the folder",
			owner.Kind, owner.Name)
	}
	for _, mark := range toolMarks {
		if stored.Labels[mark]+stored.Annotations[mark] != "" {
			return notAdopted + "another tool applies it: have that tool let go of it without deleting it, " +
				"and remove " + mark
		}
	}
	if changed := differences(stored, root); len(changed) > 0 {
		return notAdopted + "the set would change " + strings.Join(changed, ", ") +
			": make them equal, in the set's template or overrides or on the Workspace, or exclude the folder"
	}
	return ""
}

// differences names what a set would change of a Workspace that it adopted. It leaves out only what can neither let the
// Workspace do more, nor alter what it applies, so a new field of the spec counts.
func differences(stored, rendered *api.Workspace) []string {
	adopted, _ := overlay(stored, rendered)
	before, after := stored.Spec.DeepCopy(), &adopted.Spec
	// The two name one folder and one workspace, however they spell them.
	before.Source = api.Source{WatchPaths: before.Source.WatchPaths}
	after.Source = api.Source{WatchPaths: after.Source.WatchPaths}
	after.Terraform.Workspace = before.Terraform.Workspace
	if after.Policy.Level() == before.Policy.Level() {
		after.Policy = before.Policy
	}
	if after.AutoApply != nil && !*after.AutoApply {
		after.AutoApply = before.AutoApply
	}
	onlyObserves := before.Policy.Observes() && after.Policy.Observes()
	if onlyObserves {
		after.Sync, after.Terraform.Version = before.Sync, before.Terraform.Version
		if before.Terraform.Terragrunt != nil && after.Terraform.Terragrunt != nil {
			after.Terraform.Terragrunt = before.Terraform.Terragrunt
		}
	}
	// A Rollout or a Freeze may select it by a label.
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(stored.Labels)) {
		if adopted.Labels[key] != stored.Labels[key] {
			changed = append(changed, "the label "+key)
		}
	}
	for _, key := range rendering.TuningAnnotations() {
		if !onlyObserves && adopted.Annotations[key] != stored.Annotations[key] {
			changed = append(changed, "the annotation "+key)
		}
	}
	if after.Policy != before.Policy {
		changed = append(changed, fmt.Sprintf("spec.policy from %s to %s", before.Policy, after.Policy))
		after.Policy = before.Policy
	}
	var was, becomes map[string]any
	_, _ = kjson.Unmarshal(asStored(*before), &was), kjson.Unmarshal(asStored(*after), &becomes) // Just encoded.
	return append(changed, unequalFields("spec", was, becomes, 2)...)
}

// unequalFields gives paths and no values, which may be secret.
func unequalFields(path string, a, b any, depth int) (paths []string) {
	ours, isObject := a.(map[string]any)
	theirs, isAlsoObject := b.(map[string]any)
	switch {
	case reflect.DeepEqual(a, b):
		return nil
	case depth == 0 || !isObject || !isAlsoObject:
		return []string{path}
	}
	keys := maps.Clone(ours)
	maps.Copy(keys, theirs)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		paths = append(paths, unequalFields(path+"."+key, ours[key], theirs[key], depth-1)...)
	}
	return paths
}
