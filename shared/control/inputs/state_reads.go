package inputs

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// StateSources is what is known of the Workspaces whose states a module reads with terraform_remote_state.
type StateSources struct {
	// LastChange is the latest time at which the outputs of any of them changed.
	LastChange metav1.Time
	// Expected describes an output that the module reads, and that an open run may be about to publish.
	Expected string
}

func stateAlias(place string) string { return valueref.KindState + ":" + place }

// stateNeeds leaves out a module's own state, which some read for their earlier values.
func stateNeeds(ws *api.Workspace) (needs []Need) {
	for i, read := range ws.Status.StateReads {
		if alias := stateAlias(read.Place); read.Place != ws.Status.State.GetPlace() {
			needs = append(needs, Need{Written: alias, StateRead: &ws.Status.StateReads[i], names: []string{alias}})
		}
	}
	return needs
}

// stateReads holds no run back, since the engine reads the states itself. It only has a changed output start one.
func (r *resolver) stateReads(ctx context.Context) error {
	for _, need := range stateNeeds(r.ws) {
		r.index(names.UsesOutputsOf, need.names[0])
		producers, err := need.Producers(ctx, r.reader, r.ws.Namespace)
		if err != nil {
			return err
		}
		for i := range producers {
			// Two modules that read each other's timestamps would start each other's runs for ever.
			cycle, err := r.findCycle(ctx, &producers[i], Needs, map[string]bool{})
			if err != nil {
				return err
			}
			if cycle == nil {
				r.followState(*need.StateRead, &producers[i])
			}
		}
	}
	return nil
}

func (r *resolver) followState(read api.StateRead, producer *api.Workspace) {
	status := &producer.Status
	for _, output := range status.Outputs {
		if read.Uses(output.Name) && !output.Null {
			r.dependencies = append(r.dependencies, stateAlias(read.Place), fingerprint.Encode(output))
		}
	}
	if changed := status.OutputsChangeTime; changed != nil && r.States.LastChange.Before(changed) {
		r.States.LastChange = *changed
	}
	if isAtWork := status.Run.Open() && !status.Run.IsProbe(); !isAtWork {
		return
	}
	for _, name := range read.Outputs {
		isPublished := slices.ContainsFunc(status.Outputs, func(output api.Output) bool { return output.Name == name })
		if name != api.AllOutputs && !isPublished {
			r.States.Expected = fmt.Sprintf("output %s in the state of %s", name, producer.Name)
		}
	}
}
