package advance

import (
	"context"

	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherStateReads resolves the inputs again, with the states that the plan turned out to read.
func gatherStateReads(ctx context.Context, reader *kube.Memo, f *facts) (err error) {
	reading := *f.ws
	reading.Status.StateReads = f.run.Status.StateReads
	f.desired.dependenciesAsStarted = f.desired.Inputs.Dependencies
	f.desired.Resolved, err = inputs.Resolve(ctx, reader, &reading, f.desired.project)
	return err
}
