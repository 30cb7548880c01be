package statevault_test

import (
	"fmt"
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
	assert.ErrorContains(t, f.vault.Restore(t.Context(), f.store), "both are left as they are")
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

func TestANewerCopyOutlastsAnOlderVersionAndReplacesIt(t *testing.T) {
	version := func(serial int) []byte {
		return fmt.Appendf(nil, `{"version":4,"serial":%d,"lineage":"one",`+
			`"resources":[{"mode":"managed","instances":[{}]}]}`, serial)
	}
	for name, test := range map[string]struct {
		meanwhile func(fixture)
		restores  bool
	}{
		"before the sweep":  {func(fixture) {}, true},
		"after it":          {fixture.sweep, true},
		"once it has grown": {func(f fixture) { f.sweep(); f.saveAndSweep(version(3)) }, false},
	} {
		for _, inAnotherSecret := range []bool{false, true} {
			f := newFixture(t)
			if f.saveAndSweep(version(5)); inAnotherSecret {
				f.deleteNamespace()
			}
			require.NoError(t, f.head().Save(t.Context(), version(2), ""))
			test.meanwhile(f)
			can, err := f.vault.CanRestore(t.Context(), f.store)
			require.NoError(t, err)
			assert.Equal(t, test.restores, can, name)
			if err := f.vault.Restore(t.Context(), f.store); !test.restores {
				require.ErrorContains(t, err, "import what only it tracks", name)
				assert.NotContains(t, err.Error(), "destroy", name)
				assert.Len(t, f.lost(), 1, name)
				continue
			}
			restored, err := f.head().Read(t.Context())
			require.NoError(t, err)
			assert.Equal(t, version(5), restored, name)
			assert.Empty(t, f.lost(), name)
		}
	}
}
