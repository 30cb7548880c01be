// Package stateowner records which Workspace owns each place that holds a state, in any backend.
//
// A record is a Lease in the system namespace, named after the place. So of two Workspaces that want one place, only
// one write can succeed, and the record outlives its Workspace and that namespace.
package stateowner

import (
	"cmp"
	"maps"
	"slices"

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
	Lineage    string `json:"lineage,omitempty"`
	// Origin and AppliedBy are empty unless the state tracks resources.
	Origin    string `json:"origin,omitempty"`
	AppliedBy string `json:"appliedBy,omitempty"`
	// Projects are those whose rules bind the owner, with commas between them. They bind its successor too.
	Projects string `json:"projects,omitempty"`

	// Version is the resourceVersion on which a write is conditional. It is empty for a new record.
	Version string `json:"-"`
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

func placeOf(ws *api.Workspace) string { return cmp.Or(ws.Status.State, &api.StateInfo{}).Place }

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
