package decide

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// offerState offers every changed output, since the pull request may read others than the last real plan did. Only
// the runner can tell. A module can claim to read any state, so no sensitive value is given.
func (u *Upstream) offerState(link Link, producer *api.PreviewStatus) {
	if leavesState := producer.RunID == ""; leavesState || len(producer.Found.Outputs) == 0 {
		return
	}
	state := api.PlannedState{Place: link.Place, Workspace: link.Producer}
	secret := corev1.LocalObjectReference{Name: names.PlannedOutputs(names.Run(link.Producer, producer.RunID))}
	for _, output := range producer.Found.Outputs {
		if link.Uses(output.Name) {
			u.inStates = append(u.inStates, link.Producer+"."+output.Name)
		}
		switch {
		case output.Unknown:
			state.Unknown = append(state.Unknown, output.Name)
		case output.Removed || output.Null:
			state.Removed = append(state.Removed, output.Name)
		case output.Sensitive:
			state.Sensitive = append(state.Sensitive, output.Name)
		default:
			state.Given = append(state.Given, output.Name)
			u.references = append(u.references, api.ResolvedReference{
				Reference: valueref.Reference{Kind: valueref.KindState, Name: link.Place, Key: output.Name}.String(),
				Secret:    corev1.SecretKeySelector{LocalObjectReference: secret, Key: output.Name},
				JSON:      output.JSON, Shape: output.Shape,
			})
		}
	}
	u.states, u.runs = append(u.states, state), append(u.runs, producer.RunID)
}

// WithPreviewedReads adds to a Workspace's reads what only its previews have read.
func WithPreviewedReads(reads, previewed []api.StateRead) []api.StateRead {
	return api.KeepSeen(api.MergeStateReads(slices.Concat(reads, previewed)...), reads)
}
