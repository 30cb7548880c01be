package advance

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherStateReads resolves the inputs again, with the states that the plan turned out to read.
func gatherStateReads(ctx context.Context, reader *kube.Memo, f *facts) (err error) {
	reading := *f.ws
	reading.Status.StateReads = api.KeepSeen(f.foundStateReads(), f.desired.States.Reads)
	reading.Status.StateReadsChange = f.desired.States.Change
	resolved, err := inputs.Resolve(ctx, reader, &reading, f.desired.project)
	f.desired.States, f.desired.Index = resolved.States, append(f.desired.Index, resolved.Index...)
	f.desired.Inputs.Dependencies = resolved.Inputs.Dependencies
	return err
}

// foundStateReads keeps the earlier ones when the plan may not have come to all of them.
func (f *facts) foundStateReads() []api.StateRead {
	reads := f.run.Status.StateReads
	if f.run.Status.DefersStateReads || f.report().Verdict != api.VerdictSucceeded {
		reads = slices.Concat(reads, f.ws.Status.StateReads)
	}
	return api.MergeStateReads(reads...)
}
