package inventory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// MaxDrift is how many drifted resources an Inventory lists.
const MaxDrift = 1000

const (
	driftDetailBytes = 128 << 10
	maxPackedDrift   = 200 << 10
	maxDriftText     = 512 << 10
)

// Drift is one resource that was changed or deleted outside the engine.
type Drift struct {
	planview.Resource
	// Since is when a plan first found it so.
	Since time.Time `json:"since"`
}

// DriftAfter is the drift that stands after a redacted plan of the whole module.
func DriftAfter(plan *planview.Plan, earlier []Drift, now time.Time) (drift []Drift) {
	known := map[string]Drift{}
	for _, one := range earlier {
		known[one.Address] = one
	}
	for _, change := range plan.OutsideChanges() {
		found := Drift{change, now.UTC().Truncate(time.Second)}
		if before, wasKnown := known[change.Address]; wasKnown {
			found.Since = before.Since
		}
		drift = append(drift, found)
		delete(known, change.Address)
	}
	for _, planned := range plan.Resources {
		if before, wasKnown := known[planned.Address]; wasKnown {
			if standing, stands := planned.StillUndoes(before.Resource); stands {
				drift = append(drift, Drift{standing, before.Since})
				delete(known, planned.Address)
			}
		}
	}
	slices.SortStableFunc(drift, func(a, b Drift) int { return strings.Compare(a.Address, b.Address) })
	return drift
}

// PackDrift keeps as many of the first as fit, and as many of their attributes.
func PackDrift(drift []Drift) api.PackedList {
	return pack(drift, MaxDrift, maxDriftText, maxPackedDrift, func(drift []Drift) []byte {
		changes, bounded := make([]planview.Resource, len(drift)), make([]Drift, len(drift))
		for i := range drift {
			changes[i] = drift[i].Resource
		}
		for i, change := range planview.Bound(changes, driftDetailBytes) {
			bounded[i] = Drift{change, drift[i].Since}
		}
		text, _ := json.Marshal(bounded) // Strings and the times of our day always encode.
		return text
	})
}

// UnpackDrift undoes PackDrift.
func UnpackDrift(list api.PackedList) (drift []Drift, _ error) {
	const what = "the list of drifted resources"
	text, err := unpack(what, list, maxDriftText)
	if len(text) == 0 {
		return nil, err
	}
	if json.Unmarshal(text, &drift) != nil || len(drift) > MaxDrift {
		return nil, fmt.Errorf("%s is %w: it is not in the stored form", what, artifact.ErrDamaged)
	}
	return drift, nil
}
