package functions_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/harness"
)

// dying is the client of a runner that is killed after some writes: none of its later ones arrives.
type dying struct {
	kube.Client
	writesLeft int
}

func (d *dying) write(ctx context.Context, obj kube.Object, send func(context.Context, kube.Object) error) error {
	if d.writesLeft--; d.writesLeft < 0 {
		return errors.New("killed")
	}
	return send(ctx, obj)
}

func (d *dying) Create(ctx context.Context, obj kube.Object) error {
	return d.write(ctx, obj, d.Client.Create)
}

func (d *dying) Update(ctx context.Context, obj kube.Object) error {
	return d.write(ctx, obj, d.Client.Update)
}

func (d *dying) Delete(ctx context.Context, obj kube.Object) error {
	return d.write(ctx, obj, d.Client.Delete)
}

func TestASaveThatIsKilledBetweenAnyTwoWritesLeavesOneStateWhole(t *testing.T) {
	t.Parallel()
	h, seed := harness.New(t), byte(0)
	open := func(client kube.Client) *statestore.Head {
		head, err := statestore.For(client, h.Namespace, "app").Open(t.Context())
		require.NoError(t, err)
		return head
	}
	const small, large = 1 << 10, 1<<20 + 1<<10
	var before []byte
	for _, save := range []struct {
		size int
		by   string
	}{{small, "r1"}, {small, "r2"}, {large, "r3"}, {large, ""}, {large, "r4"}, {small, ""}} {
		for writes := 0; ; writes++ {
			seed++
			next := make([]byte, save.size)
			_, _ = rand.NewChaCha8([32]byte{seed}).Read(next)
			client := &dying{h.Client, writes}
			failure := open(client).Save(t.Context(), next, save.by)

			head := open(h.Client)
			found, err := head.Read(t.Context())
			require.NoError(t, err)
			if failure == nil {
				before = next
			}
			require.True(t, slices.Equal(before, found), "%+v, killed after %d writes", save, writes)
			if len(head.Versions) > 0 {
				_, err := head.ReadVersion(t.Context(), head.Versions[0].Number)
				require.NoError(t, err)
			}
			if client.writesLeft >= 0 {
				break
			}
		}
	}
}

func TestVersionsGiveTheirSecretsToTheStateAtAQuota(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	store := statestore.For(h.Client, h.Namespace, "app")
	open := func() *statestore.Head {
		head, err := store.Open(t.Context())
		require.NoError(t, err)
		return head
	}
	for serial := range 6 {
		require.NoError(t, open().Save(t.Context(), []byte{byte(serial)}, "run"))
	}
	h.Kubectl("create", "quota", "secrets", "--hard=secrets=0")
	harness.Await(h, "secrets", "the quota to count",
		func(quota *corev1.ResourceQuota) bool { return len(quota.Status.Used) > 0 })

	store.Room = &statestore.Room{}
	require.ErrorContains(t, open().Reserve(t.Context(), 3<<20), "exceeded quota")
	require.Len(t, open().Versions, 5, "none goes when that would not be enough")
	require.NoError(t, open().Reserve(t.Context(), 1<<20+1<<10))
	require.Len(t, open().Versions, 1)

	large := make([]byte, 1<<20+1<<10)
	for seed := range byte(4) {
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(large)
		require.NoError(t, open().Save(t.Context(), large, "run"))
		found, err := open().Read(t.Context())
		require.NoError(t, err)
		require.True(t, slices.Equal(large, found))
	}
}
