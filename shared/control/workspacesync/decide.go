package workspacesync

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// facts are all that decides what happens to a source's Workspaces.
type facts struct {
	// kind is the source's, and owner its value of label.
	kind, label, owner string
	// origin is a ClaimSource's value of AnnotationClaimOrigin.
	origin string
	// commit is the one that wanted was rendered from.
	commit string
	// defaultRef is the ref that the repository's HEAD names, if that is known.
	defaultRef string
	// files are the commit's.
	files  fs.FS
	wanted []rendering.Rendered
	// adopted names the wanted Workspaces that exist and are yet to become members. notAdopted says why others cannot.
	adopted    map[string]bool
	notAdopted []rendering.Problem
	// existing is every Workspace of the namespace.
	existing []api.Workspace
	// records are those of the namespace's states. They are read after the Workspaces, which write them as they go.
	records []*stateowner.Record
	// hold is true when wanted may be incomplete, so that absence from it proves nothing.
	hold bool
	// undecided are the folders of which the same is true.
	undecided []string
	// wantedElsewhere holds the state keys that other ClaimSources render from the same commit.
	wantedElsewhere map[string]bool
}

type verb string

const (
	create verb = "create"
	update verb = "update"
	// adopt is an update that makes a member of a Workspace.
	adopt verb = "adopt"
	// mark is an update that notes a suspected rename.
	mark verb = "mark"
	// setAside is an update that has a Workspace listed as removed.
	setAside verb = "set aside"
	// remove deletes a Workspace, whose own deletion policy then applies.
	remove verb = "remove"
	// release deletes a Workspace and keeps its infrastructure.
	release verb = "release"
)

type step struct {
	verb      verb
	workspace *api.Workspace
	at        yamltree.Position
}

type decision struct {
	steps     []step
	conflicts []rendering.Problem
	// leaving and unpruned name the Workspaces that are on their way out, and those that are kept although unwanted.
	leaving, unpruned []string
	// removed names those that wait for a person to destroy their infrastructure, or let it go.
	removed []string
}

func stateKey(workspace *api.Workspace) string {
	return strings.ToLower(names.StateKey(workspace.Name, &workspace.Spec))
}

// identities are what no two Workspaces of a namespace may share.
func identities(workspace *api.Workspace) []string {
	all := []string{"the name " + workspace.Name, keyIdentity(workspace)}
	if logical := workspace.Annotations[api.AnnotationExternalName]; logical != "" {
		all = append(all, "the logical name "+logical)
	}
	return all
}

func keyIdentity(workspace *api.Workspace) string { return "the state key " + stateKey(workspace) }

func isLeaving(workspace *api.Workspace) bool {
	return workspace.DeletionTimestamp != nil || workspace.Annotations[api.AnnotationClaimReleased] != ""
}

func (f facts) owns(workspace *api.Workspace) bool {
	return workspace.Labels[f.label] == f.owner
}

func (f facts) isUndecided(workspace *api.Workspace) bool {
	return slices.ContainsFunc(f.undecided, func(dir string) bool {
		folder := workspace.Spec.Source.Path
		return folder == dir || (path.Base(dir) == tfconfig.StackDir && strings.HasPrefix(folder, dir+"/"))
	})
}

func decide(f facts) decision {
	holders := map[string][]*api.Workspace{}
	for i := range f.existing {
		for _, identity := range identities(&f.existing[i]) {
			holders[identity] = append(holders[identity], &f.existing[i])
		}
	}

	var d decision
	// successors says, of each identity that is wanted, whether its Workspace can be made.
	successors, current := map[string]bool{}, map[string]bool{}
	for _, wanted := range f.wanted {
		possible := true
		if same := holders[identities(wanted.Workspace)[0]]; len(same) > 0 && f.owns(same[0]) && !isLeaving(same[0]) {
			current[same[0].Name] = true
			if updated, changed := overlay(same[0], wanted.Workspace); changed {
				d.steps = append(d.steps, step{update, updated, wanted.At})
			}
		} else if f.adopted[wanted.Workspace.Name] {
			member, _ := overlay(same[0], wanted.Workspace)
			d.steps = append(d.steps, step{adopt, member, wanted.At})
		} else {
			possible = d.add(f, wanted, holders)
		}
		for _, identity := range identities(wanted.Workspace) {
			successors[identity] = possible
		}
	}
	var orphans []*api.Workspace
	for i := range f.existing {
		if workspace := &f.existing[i]; f.owns(workspace) && !current[workspace.Name] {
			d.retire(f, workspace, successors)
			if f.kind == KindClaimSource && f.leavesInfrastructureUnclaimed(workspace, successors) {
				orphans = append(orphans, workspace)
			}
		}
	}
	d.holdRenames(orphans)
	return d
}

// leavesInfrastructureUnclaimed is true of an unwanted Workspace that has applied, and that no claim succeeds.
func (f facts) leavesInfrastructureUnclaimed(workspace *api.Workspace, successors map[string]bool) bool {
	succeeded := slices.ContainsFunc(identities(workspace), func(identity string) bool {
		_, wanted := successors[identity]
		return wanted
	})
	hasApplied := inputs.DestroyBasis(&workspace.Status) != "" || workspace.Status.Run.HasJob()
	alreadyGoing := (isLeaving(workspace) || workspace.IsRemoved()) &&
		workspace.Annotations[api.AnnotationClaimRenamedTo] == ""
	return hasApplied && !succeeded && !alreadyGoing && !f.wantedElsewhere[stateKey(workspace)]
}

// add creates a Workspace once no other has its name or its state. It reports false when somebody else's has.
func (d *decision) add(f facts, wanted rendering.Rendered, holders map[string][]*api.Workspace) bool {
	free := true
	for _, identity := range identities(wanted.Workspace) {
		for _, holder := range holders[identity] {
			if !f.owns(holder) {
				remedy := "delete that Workspace with deletionPolicy Retain"
				if holder.IsRemoved() {
					remedy = "take its state over with: magos forget " + holder.Name
				}
				d.conflicts = append(d.conflicts,
					rendering.Problem{Severity: api.SeverityError, At: wanted.At, Message: fmt.Sprintf(
						"%s belongs to the Workspace %s, which this %s did not create: rename this one, or %s",
						identity, holder.Name, f.kind, remedy)})
				return false
			}
			free = false
		}
	}
	if free {
		created := wanted.Workspace.DeepCopy()
		created.Spec.Suspend = created.Spec.Suspend || f.wentSuspended(created)
		created.Finalizers = []string{api.Finalizer} // Or a suspension would be lost with one that goes at once.
		d.steps = append(d.steps, step{create, created, wanted.At})
	}
	return true
}

// retire lets infrastructure be destroyed only when its claim has plainly gone from the place where it was.
func (d *decision) retire(f facts, workspace *api.Workspace, successors map[string]bool) {
	_, stateWanted := successors[keyIdentity(workspace)]
	stateWanted = stateWanted || f.wantedElsewhere[stateKey(workspace)]
	replaced, blocked := false, false
	for _, identity := range identities(workspace) {
		if possible, wanted := successors[identity]; wanted {
			replaced, blocked = true, blocked || !possible
		}
	}

	isAdopted := workspace.IsRemoved() && f.isAdopted(workspace)
	hasSuccessor := stateWanted || replaced || isAdopted
	hasPlainlyGone := f.kind == KindClaimSource && workspace.Annotations[api.AnnotationClaimOrigin] == f.origin
	isInDoubt := f.hold || blocked || f.isUndecided(workspace)

	var action verb
	switch {
	case workspace.DeletionTimestamp != nil:
		if (stateWanted || isAdopted) && workspace.Spec.DeletionPolicy == api.DeletionDestroy {
			action = release
		}
	case isLeaving(workspace):
		action = release
	case workspace.IsRemoved() && (!hasSuccessor || isInDoubt):
		d.removed = append(d.removed, workspace.Name)
		return
	case isInDoubt:
		d.unpruned = append(d.unpruned, workspace.Name)
		return
	case hasSuccessor:
		action = release
	case hasPlainlyGone && workspace.Spec.DeletionPolicy == api.DeletionDestroy:
		action = remove
	case mayHaveResources(workspace, f.records):
		action, workspace = setAside, f.markedRemoved(workspace)
	default:
		action = release
	}
	d.leaving = append(d.leaving, workspace.Name)
	if action != "" {
		d.steps = append(d.steps, step{verb: action, workspace: workspace})
	}
}
