package direct_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/harness"
)

// begin returns a namespace whose Workspaces, Variable Sets and slots are gone when the test ends.
func begin(t *testing.T, maxRunners int32) *harness.H {
	h := harness.New(t)
	h.Settings.MaxRunners = maxRunners
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(h.Dump())
		}
		ctx := context.Background()
		var list api.WorkspaceList
		require.NoError(t, h.Client.List(ctx, kube.Query{Namespace: h.Namespace}, &list))
		for i := range list.Items {
			ws := &list.Items[i]
			require.NoError(t, h.Client.Patch(ctx, ws, []byte(`{"metadata":{"finalizers":null}}`)))
			require.NoError(t, h.Client.Delete(ctx, ws))
			_, err := pool(h).Release(ctx, ws.Namespace, ws.Name)
			require.NoError(t, err)
		}
		sets := kube.Path(kube.KindOf(&api.VariableSet{}), h.Namespace)
		require.NoError(t, h.Client.Raw().Delete().AbsPath(sets).Do(ctx).Error())
	})
	return h
}

func pool(h *harness.H) *runnerslots.Pool {
	return &runnerslots.Pool{Client: h.Client, Namespace: h.Settings.SystemNamespace, Limit: h.Settings.MaxRunners}
}

func holders(h *harness.H) (names []string) {
	ledger, err := pool(h).Read(h.T.Context())
	require.NoError(h.T, err)
	for _, holder := range ledger.Holders {
		names = append(names, holder.Name)
	}
	return names
}
