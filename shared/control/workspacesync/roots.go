package workspacesync

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/resemblance"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// roots generates a WorkspaceSet's Workspaces.
type roots struct{ *api.WorkspaceSet }

func (r roots) check() error {
	template, err := discovery.ReadTemplate(r.Spec.Template)
	if err == nil && template.Spec.ProjectRef.Name == "" {
		err = errors.New("the template's spec needs projectRef.name")
	}
	return cmp.Or(err, discovery.CheckOverrides(r.Spec.Overrides))
}

func (r roots) Project() string {
	template, _ := discovery.ReadTemplate(r.Spec.Template) // One that cannot be read names none.
	return template.Spec.ProjectRef.Name
}

func (roots) count(rendering.Result) {}

func (roots) words() words {
	return words{
		label: api.LabelWorkspaceSet, invalidReason: api.ReasonInvalidFiles, emptyReason: api.ReasonNoRoots,
		nothingFound: "spec.paths hold no root module or Terragrunt unit",
	}
}

func (r roots) render(repository fs.FS) rendering.Result {
	template, _ := discovery.ReadTemplate(r.Spec.Template) // It has passed check.
	template.Namespace, template.NamePrefix = r.Namespace, names.Label(r.Name)+"-"
	template.Spec.Source.RepoURL, template.Spec.Source.TargetRevision = r.Spec.RepoURL, r.Spec.TargetRevision
	template.Overrides = r.Spec.Overrides
	result := discovery.Find(repository,
		discovery.Options{Paths: r.Spec.Paths, Exclude: r.Spec.Exclude, Overrides: r.Spec.Overrides}).Render(template)
	written := func(keys map[string]string) string {
		return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), rendering.IsReserved), ",")
	}
	for _, rendered := range result.Workspaces {
		labels, annotations := rendered.Workspace.Labels, rendered.Workspace.Annotations
		labels[api.LabelWorkspaceSet] = names.Label(r.Name)
		kube.SetOrDelete(annotations, api.AnnotationSetLabels, written(labels))
		kube.SetOrDelete(annotations, api.AnnotationSetAnnotations, written(annotations))
	}
	return result
}

func rootOf(workspace *api.Workspace) string { return workspace.Annotations[api.AnnotationSetRoot] }

func rootLikeness(workspace *api.Workspace) resemblance.Likeness {
	return resemblance.Likeness(stateowner.MemberOf(workspace).Likeness)
}

// match gives each root the name of the Workspace that has it, had it before a move, or had it when it was last
// there. The name is the state key, so a new root gets none that another root's state has.
func (roots) match(f *facts) (problems []rendering.Problem) {
	var members []*api.Workspace
	taken := map[string]bool{}
	for i := range f.existing {
		if workspace := &f.existing[i]; f.owns(workspace) && !isLeaving(workspace) {
			taken[workspace.Name], taken[cmp.Or(workspace.Spec.StateKey, workspace.Name)] = true, true
			if !workspace.IsRemoved() { // A root that is added later is not this one moved, but see leftBehind.
				members = append(members, workspace)
			}
		}
	}
	wanted := slices.Clone(f.wanted)
	for i := range wanted {
		wanted[i].Workspace = wanted[i].Workspace.DeepCopy()
	}
	byRoot, displaced := oneForEachRoot(members, wanted)
	doubtRefilledFolders(byRoot, wanted)
	gone, newcomers := keepNames(byRoot, wanted)
	gone = slices.DeleteFunc(append(gone, displaced...), f.isUndecided)
	newcomers, waiting := f.adoptRunners(wanted, newcomers, taken)
	left, stranded := f.leftBehind(), f.stranded(wanted)
	hasComeBack := func(fresh *api.Workspace) bool { return left.giveBack(fresh, gone, taken) }
	newcomers = slices.DeleteFunc(newcomers, hasComeBack)
	gone, newcomers = f.keepUnusedNames(gone, newcomers)
	successors, predecessors := likeliestPairs(possibleMoves(gone, newcomers))
	incomplete, isNew := f.hold, map[*api.Workspace]bool{}
	for _, workspace := range newcomers {
		isNew[workspace] = true
	}
	f.wanted, f.notAdopted = nil, nil
	for _, rendered := range wanted {
		switch from := predecessors[rendered.Workspace]; {
		case waiting[rendered.Workspace] != "":
			f.notAdopted = append(f.notAdopted, rendering.Problem{
				Severity: api.SeverityError, At: rendered.At, Message: waiting[rendered.Workspace],
			})
			continue
		case len(from) > 0 && incomplete:
			continue // The root that seems to have gone may only be unreadable.
		case len(from) == 1 && len(successors[from[0]]) == 1:
			rendered.Workspace.Name = from[0].Name
		case len(from) > 0:
			f.hold = true
			problems = append(problems,
				rendering.Problem{Severity: api.SeverityError, At: rendered.At, Message: fmt.Sprintf(
					"it cannot be told whether this is %s moved: make each move in a commit of its own, "+
						"or delete that Workspace",
					alternatives(from, func(old *api.Workspace) string { return old.Name }))})
			continue
		case isNew[rendered.Workspace]:
			left.admit(rendered.Workspace, taken)
			doubtStranded(rendered.Workspace, stranded)
			doubtVacatedFolder(rendered.Workspace, gone)
		}
		f.wanted = append(f.wanted, rendered)
	}
	return problems
}

// oneForEachRoot is for a sync that was cut off after it gave a folder a new member, and before it moved the old one
// out. The folder is the member's that is most like what it holds now.
func oneForEachRoot(
	members []*api.Workspace, wanted []rendering.Rendered,
) (byRoot map[string]*api.Workspace, displaced []*api.Workspace) {
	holds := map[string]resemblance.Likeness{}
	for _, rendered := range wanted {
		holds[rootOf(rendered.Workspace)] = rootLikeness(rendered.Workspace)
	}
	byRoot = map[string]*api.Workspace{}
	for _, member := range members {
		root := rootOf(member)
		if rival := byRoot[root]; rival != nil {
			if rootLikeness(rival).Score(holds[root]) > rootLikeness(member).Score(holds[root]) {
				member, rival = rival, member
			}
			displaced = append(displaced, rival)
		}
		byRoot[root] = member
	}
	return byRoot, displaced
}

// keepNames gives each root that has stayed its member's name, and returns the other members and roots. A root has
// not stayed if its folder holds something unlike it, while a new folder holds something like it.
func keepNames(byRoot map[string]*api.Workspace, wanted []rendering.Rendered) (gone, newcomers []*api.Workspace) {
	var inNewFolders []*api.Workspace
	for _, rendered := range wanted {
		if byRoot[rootOf(rendered.Workspace)] == nil {
			inNewFolders = append(inNewFolders, rendered.Workspace)
		}
	}
	index := indexOf(inNewFolders)
	hasMovedOut := func(member, now *api.Workspace) bool {
		mayBeThere := func(fresh int) bool { return moveScore(member, inNewFolders[fresh]) > 0 }
		return rootLikeness(member).Score(rootLikeness(now)) == 0 &&
			slices.ContainsFunc(index.Candidates(rootLikeness(member)), mayBeThere)
	}
	for _, rendered := range wanted {
		workspace := rendered.Workspace
		if member := byRoot[rootOf(workspace)]; member == nil || hasMovedOut(member, workspace) {
			newcomers = append(newcomers, workspace)
		} else {
			workspace.Name = member.Name
			rememberAppliedRoot(member, workspace)
			delete(byRoot, rootOf(workspace))
		}
	}
	return sortedByName(byRoot), newcomers
}

func sortedByName(byRoot map[string]*api.Workspace) []*api.Workspace {
	return slices.SortedFunc(maps.Values(byRoot), func(a, b *api.Workspace) int { return cmp.Compare(a.Name, b.Name) })
}

func indexOf(workspaces []*api.Workspace) resemblance.Index {
	index := resemblance.Index{}
	for i, workspace := range workspaces {
		index.Add(i, rootLikeness(workspace))
	}
	return index
}

func possibleMoves(gone, newcomers []*api.Workspace) pairsByScore {
	index, moves := indexOf(newcomers), pairsByScore{}
	for _, old := range gone {
		for _, fresh := range index.Candidates(rootLikeness(old)) {
			moves.add(old, newcomers[fresh], moveScore(old, newcomers[fresh]))
		}
	}
	return moves
}

// rememberAppliedRoot lets a later commit bring back, in any folder, the root that the member's state belongs to.
func rememberAppliedRoot(member, now *api.Workspace) {
	applied, runID := rootLikeness(member), member.Status.LastApplyRunID
	if runID != "" && applied.Score(rootLikeness(now)) == 0 {
		now.Annotations[api.AnnotationSetFormerLikeness] = runID + "/" + string(applied)
	}
}

// doubtVacatedFolder makes a new root ask before it builds, if a member is only now leaving its folder. That member
// follows git by itself, so it may have been allowed to apply the new root before this sync came. If it ran
// another workspace or backend file of the folder, the new root may be a second copy of what it built.
func doubtVacatedFolder(fresh *api.Workspace, gone []*api.Workspace) {
	for _, member := range gone {
		isUnmarked := fresh.Annotations[api.AnnotationRenamedFrom] == "" // A closer likeness has the better advice.
		if rootOf(member) == rootOf(fresh) || (isUnmarked && member.Spec.Source.Path == fresh.Spec.Source.Path) {
			markRenamedFrom(fresh, member.Name, cmp.Or(member.Spec.StateKey, member.Name))
		}
	}
}

// doubtRefilledFolders makes a member ask before its first build, if its folder now holds a root that has left
// another member's, as when two folders are swapped.
func doubtRefilledFolders(byRoot map[string]*api.Workspace, wanted []rendering.Rendered) {
	left := maps.Clone(byRoot)
	var refilled []*api.Workspace
	for _, rendered := range wanted {
		switch member := byRoot[rootOf(rendered.Workspace)]; {
		case member == nil:
		case rootLikeness(member).Score(rootLikeness(rendered.Workspace)) > 0:
			delete(left, rootOf(member))
		case member.Status.AppliedSource == "":
			refilled = append(refilled, rendered.Workspace)
		}
	}
	_, predecessors := likeliestPairs(possibleMoves(sortedByName(left), refilled))
	for now, from := range predecessors {
		markRenamedFrom(now, from[0].Name, cmp.Or(from[0].Spec.StateKey, from[0].Name))
	}
}

// moveScore is above zero when a new root may be the old one moved. Among like ones, it favours the folder that
// shares most of its path.
func moveScore(old, fresh *api.Workspace) int {
	variant := func(w *api.Workspace) string { return rootOf(w)[strings.LastIndex(rootOf(w), "#")+1:] }
	if old.Spec.Terraform.NamedWorkspace() != fresh.Spec.Terraform.NamedWorkspace() ||
		(variant(old) != variant(fresh) && variant(old) != "" && variant(fresh) != "") {
		return 0
	}
	score := rootLikeness(old).Score(rootLikeness(fresh))
	if score == 0 {
		return 0
	}
	split := func(w *api.Workspace) []string {
		return strings.FieldsFunc(rootOf(w), func(c rune) bool { return strings.ContainsRune("/#-_", c) })
	}
	before := split(old)
	for _, word := range split(fresh) {
		if slices.Contains(before, word) {
			score += 2
		}
	}
	return score
}
