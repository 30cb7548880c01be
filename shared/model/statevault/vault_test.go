package statevault_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/model/statevault"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

type fixture struct {
	*testing.T
	server *memapi.Server
	vault  statevault.Vault
	store  statestore.Store
}

func newFixture(t *testing.T) fixture {
	server := memapi.New(time.Now)
	return fixture{t, server, statevault.Vault{Client: server, Namespace: "system"}, statestore.For(server, "team",
		"app")}
}

func (f fixture) head() *statestore.Head {
	head, err := f.store.Open(f.Context())
	require.NoError(f, err)
	return head
}

func (f fixture) saveAndSweep(state []byte) {
	require.NoError(f, f.head().Save(f.Context(), state, ""))
	f.sweep()
}

func (f fixture) sweep() {
	require.NoError(f, f.vault.KeepAll(f.Context(), func(string) (bool, error) { return true, nil }))
}

func (f fixture) deleteNamespace() {
	for _, secret := range f.server.All("Secret") {
		if secret.GetNamespace() == "team" {
			require.NoError(f, f.server.Delete(f.Context(), secret))
		}
	}
}

func (f fixture) lost() []*statevault.Copy {
	lost, err := f.vault.Lost(f.Context(), "team")
	require.NoError(f, err)
	return lost
}

func large(seed byte) []byte {
	data := make([]byte, 5<<19)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func TestTheLatestStateComesBackWithItsValuesToMask(t *testing.T) {
	f := newFixture(t)
	masked := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: names.KnownSecrets("app")},
		Data: map[string][]byte{
			runprotocol.KnownSecretsKey: []byte(`["b2xk","a2V5"]`), runprotocol.StateSecretsKey: []byte(`["b2xk"]`),
		},
	}
	require.NoError(t, f.server.Create(t.Context(), masked.DeepCopy()))
	f.saveAndSweep(large(1))
	f.saveAndSweep(large(2))
	assert.Empty(t, f.lost())
	f.deleteNamespace()
	f.sweep()
	require.Len(t, f.server.All("Secret"), 4, "one copy, in three parts")

	require.NoError(t, f.vault.Restore(t.Context(), f.store))
	raw, err := f.head().Read(t.Context())
	require.NoError(t, err)
	assert.True(t, slices.Equal(large(2), raw))
	assert.Equal(t, masked.Data, f.server.Peek("Secret", "team", masked.Name).(*corev1.Secret).Data)
	assert.Empty(t, f.lost())
	assert.Len(t, f.server.All("Secret"), 1+4+4)
}

func TestANewStateInTheSamePlaceLosesNeither(t *testing.T) {
	f := newFixture(t)
	f.saveAndSweep(large(1))
	f.deleteNamespace()
	f.saveAndSweep([]byte(`{"version": 4, "resources": []}`))
	waits, err := f.vault.HoldsLost(t.Context(), f.store)
	require.NoError(t, err)
	assert.True(t, waits, "an empty state is no new one")
	f.saveAndSweep([]byte("built again"))
	f.saveAndSweep([]byte("and changed"))

	require.Len(t, f.lost(), 1)
	raw, _, err := f.vault.Read(t.Context(), f.lost()[0])
	require.NoError(t, err)
	assert.True(t, slices.Equal(large(1), raw))
	assert.ErrorContains(t, f.vault.Restore(t.Context(), f.store), "a new state with resources is in its place")
	holder, err := f.store.Holder(t.Context())
	require.NoError(t, err)
	assert.Nil(t, holder)
}

func TestNothingIsKeptOfADestroyedState(t *testing.T) {
	f := newFixture(t)
	f.saveAndSweep(large(1))
	f.saveAndSweep([]byte(`{"version": 4, "resources": []}`))
	f.deleteNamespace()
	assert.Empty(t, f.lost())
	f.sweep()
	assert.Empty(t, f.server.All("Secret"))
}
