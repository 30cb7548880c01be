package workspacesync

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/resemblance"
)

// leftBehind are the records of the states whose Workspaces have gone, or have gone on to other states.
type leftBehind struct {
	// byRoot has the newest of each of the set's roots, and byKey all that may track resources.
	byRoot map[string]*stateowner.Record
	byKey  map[string][]*stateowner.Record
	// members are those of the set that may track resources.
	members []*stateowner.Record
	// unclaimed has those that stand for removed members, whose names are taken, until their roots come back.
	unclaimed map[*stateowner.Record]bool
}

func (f facts) leftBehind() leftBehind {
	staying, leaving := map[types.UID]*api.Workspace{}, map[types.UID]*api.Workspace{}
	for i := range f.existing {
		if workspace := &f.existing[i]; isLeaving(workspace) {
			leaving[workspace.UID] = workspace
		} else {
			staying[workspace.UID] = workspace
		}
	}
	left := leftBehind{byRoot: map[string]*stateowner.Record{}, byKey: map[string][]*stateowner.Record{}}
	for _, record := range slices.SortedStableFunc(slices.Values(f.records), byAge) {
		// The record of an adopted member learns of the set only at its next run, or as its deletion ends.
		if adopted := leaving[record.UID]; adopted != nil && record.Member.Set == "" {
			record = new(*record)
			record.Member = stateowner.MemberOf(adopted)
		}
		owner, isMember := staying[record.UID], record.Member.Set == f.owner
		if owner != nil && record.IsUsedBy(owner) {
			continue
		}
		if isMember && owner == nil && (record.Origin != "" || record.HoldsAnything()) {
			left.byRoot[record.Member.Root] = record
		}
		if key := names.WrittenStateKey(record.StateKey); record.Origin != "" {
			if left.byKey[key] = append(left.byKey[key], record); isMember {
				left.members = append(left.members, record)
			}
		}
	}
	left.unclaimed = map[*stateowner.Record]bool{}
	for i := range f.existing {
		if workspace := &f.existing[i]; f.owns(workspace) && workspace.IsRemoved() && !isLeaving(workspace) {
			record := recordOf(workspace)
			left.members, left.unclaimed[record] = append(left.members, record), true
		}
	}
	return left
}

// lastIn is the state that a folder's root last had. Of several removed members, it is the likest one's.
func (l leftBehind) lastIn(workspace *api.Workspace) *stateowner.Record {
	record, best := l.byRoot[rootOf(workspace)], 0
	for _, removed := range l.members {
		if !l.unclaimed[removed] || removed.Member.Root != rootOf(workspace) {
			continue
		}
		if score := resemblance.Likeness(removed.Member.Likeness).Score(rootLikeness(workspace)); score > best {
			record, best = removed, score
		}
	}
	return record
}

func byAge(a, b *stateowner.Record) int {
	return cmp.Or(a.Written.Compare(b.Written), cmp.Compare(a.Generation, b.Generation))
}

// giveBack gives a root that has come back the name and the state key that it last had. The folder alone does not
// show that, since another root may have been written there, or one of those that have gone may have moved there.
func (l leftBehind) giveBack(workspace *api.Workspace, gone []*api.Workspace, taken map[string]bool) bool {
	record := l.lastIn(workspace)
	if record == nil {
		return false
	}
	key, fresh := names.WrittenStateKey(record.StateKey), rootLikeness(workspace)
	score := resemblance.Likeness(record.Member.Likeness).Score(fresh)
	mayHaveMovedHere := func(old *api.Workspace) bool {
		return moveScore(old, workspace) > 0 && rootLikeness(old).Score(fresh) >= score
	}
	if (taken[key] && !l.unclaimed[record]) || score == 0 || slices.ContainsFunc(gone, mayHaveMovedHere) {
		return false
	}
	if taken[record.Workspace] && !l.unclaimed[record] {
		workspace.Name = discovery.Distinct(workspace)
	} else {
		workspace.Name = record.Workspace
	}
	if key != workspace.Name {
		workspace.Spec.StateKey = key
	}
	taken[workspace.Name], taken[key] = true, true
	delete(l.unclaimed, record)
	return true
}

// admit names a new root, and notes the states that it may be about to build again.
func (l leftBehind) admit(workspace *api.Workspace, taken map[string]bool) {
	origin := stateowner.Origin(workspace.Namespace, workspace.Spec.Source)
	// A record without a root is known by its folder alone.
	isAnothers := func(record *stateowner.Record) bool { return record.Member.Root != "" || record.Origin != origin }
	for taken[workspace.Name] || slices.ContainsFunc(l.byKey[workspace.Name], isAnothers) {
		workspace.Name = discovery.Distinct(workspace)
	}
	taken[workspace.Name] = true
	likeness := rootLikeness(workspace)
	for _, record := range slices.Backward(l.members) {
		key := names.WrittenStateKey(record.StateKey)
		isFree := !taken[key] || l.unclaimed[record]
		if isFree && resemblance.Likeness(record.Member.Likeness).Score(likeness) > 0 {
			markRenamedFrom(workspace, record.Workspace, key)
			return
		}
	}
}

// wentSuspended reports that the last Workspace with this one's state key was deleted while it was suspended.
func (f facts) wentSuspended(workspace *api.Workspace) bool {
	place := stateowner.NoteFor(workspace).Place
	return slices.ContainsFunc(f.records, func(record *stateowner.Record) bool {
		return record.Suspended && record.Place == place
	})
}
