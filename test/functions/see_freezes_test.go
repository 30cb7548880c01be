package functions_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestRunnersAndNoStrangersSeeTheFreezesOfAnotherSystemNamespace(t *testing.T) {
	t.Parallel()
	for _, wasOpenToAll := range []bool{false, true} {
		h, ctx := harness.New(t), t.Context()
		system, stranger := h.Sibling(), h.ClientFor(h.As("stranger"))
		strangerIsRefused := func() bool {
			_, err := freeze.List(ctx, stranger, system.Namespace, system.Namespace)
			return apierrors.IsForbidden(err)
		}
		if wasOpenToAll {
			system.Kubectl("create", "role", "magos-see-freezes", "--verb=list", "--resource=freezes")
			system.Kubectl("create", "rolebinding", "magos-see-freezes", "--role=magos-see-freezes",
				"--group=system:authenticated")
			h.Eventually("the binding to count", func() bool { return !strangerIsRefused() })
		}
		run := &api.Run{ObjectMeta: h.Meta("app-r1-0123456789"), Spec: api.RunSpec{
			Workspace: "app", ID: "r1-0123456789", Kind: api.RunReconcile, Policy: api.PolicyFullControl,
			Freezes: &api.FreezeCheck{SystemNamespace: system.Namespace},
		}}
		require.NoError(t, runjob.EnsureAccess(ctx, h.Env(routes.Workspace).Client, run, runprotocol.Plan))
		config, err := h.Plane.ConfigForAccount(h.Namespace, names.RunAccount(run.Name))
		require.NoError(t, err)
		runner := h.ClientFor(config)
		h.Eventually("only the runner to see Freezes", func() bool {
			return strangerIsRefused() && runprotocol.ConfirmNoFreeze(ctx, runner, run, time.Now()) == nil
		})
		assert.NotContains(t, system.Kubectl("get", "rolebindings", "--output=yaml"), "system:authenticated")
	}
}
