// Package approval is the function that releases approved plans. Its source selects only the Workspaces that
// wait for approval, so it sleeps the rest of the time.
package approval

import (
	"context"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/platform/host"
)

// New returns the function's handler.
func New(env host.Env) host.Handler {
	advancer := advance.New(env)
	return func(ctx context.Context, e event.Event) error {
		if hint, ok := host.HintOf(e); ok && hint.Kind == "Workspace" && !hint.Gone {
			return advancer.Advance(ctx, hint.Namespace, hint.Name)
		}
		return nil
	}
}
