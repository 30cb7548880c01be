package advance

import (
	"context"
	"log/slog"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/packaging"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (f *facts) dropUnusablePackages(ctx context.Context, client kube.Client) error {
	if !f.ws.Status.Run.HasJob() {
		return nil
	}
	job := f.currentJob()
	err := job.DropUnusablePackages(ctx, client, f.now)
	f.job = job
	return err
}

// requestPackages follows a plan that has just reported. A failure only costs the next run a download.
func (a *Advancer) requestPackages(ctx context.Context, f *facts, before *api.WorkspaceStatus) {
	if f.run == nil || before.Run == nil || before.Run.Stage != api.StagePlanning {
		return
	}
	if err := packaging.Request(ctx, a.env, f.run.Status.Footprint.Tools); err != nil {
		slog.WarnContext(ctx, "cannot have tool packages made", "error", err)
	}
}
