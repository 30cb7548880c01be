package functions_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/harness"
)

// begin returns a namespace whose Workspaces, Variable Sets, accounts and slots are gone when the test ends.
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
		for _, kind := range []kube.Object{&api.VariableSet{}, &corev1.ServiceAccount{}} {
			all := kube.Path(kube.KindOf(kind), h.Namespace)
			require.NoError(t, h.Client.Raw().Delete().AbsPath(all).Do(ctx).Error())
		}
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
