package advance

import (
	"context"
	"log/slog"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/packaging"
)

// requestPackages follows a plan that has just reported. A failure only costs the next run a download.
func (a *Advancer) requestPackages(ctx context.Context, f *facts, before *api.WorkspaceStatus) {
	if f.run == nil || before.Run == nil || before.Run.Stage != api.StagePlanning {
		return
	}
	if err := packaging.Request(ctx, a.env, f.run.Status.Footprint.Tools); err != nil {
		slog.WarnContext(ctx, "cannot have tool packages made", "error", err)
	}
}
