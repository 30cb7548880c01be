// Package stateowner records which Workspace owns each place that holds a state, in any backend, and all that is known
// of that state.
//
// A record is a Lease in the system namespace, named after the place. So of two Workspaces that want one place, only
// one write can succeed, and the record outlives its Workspace and that namespace. What is known of a state whose
// place is not, as after a restore, waits in a note: a record that is named after the state key.
package stateowner

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Record says who has a place, and what is there.
type Record struct {
	Place     string    `json:"place"`
	Namespace string    `json:"namespace"`
	Workspace string    `json:"workspace"`
	UID       types.UID `json:"uid"`
	// Generation makes an owner write again after an edit, so that a takeover that relied on the old spec conflicts.
	Generation int64  `json:"generation"`
	StateKey   string `json:"stateKey"`
	Backend    string `json:"backend,omitempty"`
	// Lineage, Serial and Resources describe the newest version of the state that is known.
	Lineage   string `json:"lineage,omitempty"`
	Serial    int64  `json:"serial,omitempty"`
	Resources int32  `json:"resources,omitempty"`
	// Origin and AppliedBy are empty unless resources may exist.
	Origin    string `json:"origin,omitempty"`
	AppliedBy string `json:"appliedBy,omitempty"`
	// Projects are those whose rules bind the owner, with commas between them. They bind its successor too.
	Projects string `json:"projects,omitempty"`

	// AppliedSource, Hold and Doubts are as in the owner's status.
	AppliedSource string      `json:"appliedSource,omitempty"`
	Hold          *api.Hold   `json:"hold,omitempty"`
	Doubts        []api.Doubt `json:"doubts,omitempty"`
	// Applying is written before an apply starts. It is the doubt that remains if the owner goes before its end.
	Applying *api.Doubt `json:"applying,omitempty"`
	// Member is set when a WorkspaceSet made the owner.
	Member Member `json:"member,omitzero"`
	// Suspended is set in the note of a rendered Workspace that was deleted while it was suspended.
	Suspended bool `json:"suspended,omitempty"`

	// Version is the resourceVersion on which a write is conditional. It is empty for a new record.
	Version string `json:"-"`
	// Written is when it last was.
	Written time.Time `json:"-"`
}

// Member says which root of a WorkspaceSet a state belongs to.
type Member struct {
	Set string `json:"set,omitempty"`
	// Root is empty once a person has refused the set's guess that a root had moved.
	Root     string `json:"root,omitempty"`
	Likeness string `json:"likeness,omitempty"`
}

// NotePlace stands in for the place of the state with this key.
func NotePlace(namespace, stateKey string) string { return shorthash.Of(namespace, stateKey) }

// IsNote reports a record that does not know its state's place.
func (r *Record) IsNote() bool { return r.Place == NotePlace(r.Namespace, r.StateKey) }

// State describes the newest version that is known.
func (r *Record) State() *api.StateInfo {
	return &api.StateInfo{
		Backend: r.Backend, Place: r.Place, Lineage: r.Lineage, Serial: r.Serial, Resources: r.Resources,
	}
}

// HoldsAnything reports a record that would stop its state's next owner.
func (r *Record) HoldsAnything() bool {
	return r.Hold != nil || len(r.Doubts) > 0 || r.Applying != nil || r.Suspended
}

// Same reports whether two records would be stored alike.
func (r *Record) Same(other *Record) bool { return other != nil && r.encode() == other.encode() }

func (r *Record) encode() string {
	text, _ := json.Marshal(r) // Plain data always encodes.
	return string(text)
}

// Holder names the Workspace with its namespace.
func (r *Record) Holder() string { return r.Namespace + "/" + r.Workspace }

// CanBeTrue is false for another namespace's word on a default-backend state that it has not seen. A module can make
// its run report any place, and those of the default backend are easy to guess.
func (r *Record) CanBeTrue(namespace string, state *api.StateInfo) bool {
	return r.Namespace == namespace || state.Backend != api.BackendDefault ||
		(state.Lineage != "" && r.Lineage == state.Lineage)
}

// Origin is a hash of where a namespace's resources come from. Inline files are their own repository and folder.
func Origin(namespace string, source api.Source) string {
	parts := []string{namespace, inputs.Location(source)}
	if inline := source.Inline; inline != nil {
		for _, name := range slices.Sorted(maps.Keys(inline.Files)) {
			parts = append(parts, name, inline.Files[name])
		}
	}
	return shorthash.Of(parts...)
}

// HeldBy reports whether the Workspace of the record's name still has the place. During a run it does, since it may
// have written the record and not yet its status.
func (r *Record) HeldBy(ws *api.Workspace) bool {
	if ws == nil || ws.UID != r.UID {
		return false
	}
	return ws.Status.Run.Open() || (!ws.Spec.Policy.Observes() && cmp.Or(placeOf(ws), r.Place) == r.Place)
}

// IsUsedBy reports a Workspace that stays, and has this state or has taken it to another place.
func (r *Record) IsUsedBy(ws *api.Workspace) bool {
	state := cmp.Or(ws.Status.State, &api.StateInfo{})
	isInItsPlace := ws.UID == r.UID && (r.IsNote() || cmp.Or(state.Place, r.Place) == r.Place)
	hasItsLineage := r.Lineage != "" && state.Lineage == r.Lineage && !ws.Spec.Policy.Observes()
	return ws.DeletionTimestamp == nil && (isInItsPlace || hasItsLineage)
}

func placeOf(ws *api.Workspace) string { return ws.Status.State.GetPlace() }

// Precedes decides between two Workspaces that have seen one lineage, when a place has no record: other may not have
// run since format 1, or the records went with the system namespace.
func Precedes(other, ws *api.Workspace, place string) bool {
	switch at := placeOf(other); {
	case other.UID == ws.UID || other.Spec.Policy.Observes() || cmp.Or(at, place) != place:
		return false
	case other.Status.Run != nil && other.Status.Run.Contested != nil:
		return false
	case at == place && placeOf(ws) != place:
		return true
	default:
		return cmp.Or(other.CreationTimestamp.Compare(ws.CreationTimestamp.Time), cmp.Compare(other.UID, ws.UID)) < 0
	}
}
