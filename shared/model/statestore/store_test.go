package statestore_test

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

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func noise(seed byte, mebibytes int) []byte {
	data := make([]byte, mebibytes<<20)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func opened(t *testing.T, store statestore.Store) *statestore.Head {
	head, err := store.Open(t.Context())
	require.NoError(t, err)
	return head
}

func newStore() (statestore.Store, *memapi.Server) {
	server := memapi.New(time.Now)
	return statestore.For(server, "team", "app"), server
}

func TestTheLastTenVersionsAreKeptAsTheyWere(t *testing.T) {
	store, server := newStore()
	state := func(serial int) []byte { return fmt.Appendf(nil, "{\"serial\":  %d}\n", serial) }
	for serial := 1; serial <= 13; serial++ {
		require.NoError(t, opened(t, store).Save(t.Context(), state(serial), fmt.Sprint("r", serial)))
	}
	head := opened(t, store)
	require.Len(t, head.Versions, 10)
	for index, version := range head.Versions {
		raw, err := head.ReadVersion(t.Context(), version.Number)
		require.NoError(t, err)
		assert.Equal(t, state(12-index), raw)
		assert.EqualValues(t, 12-index, version.Serial)
		assert.Equal(t, fmt.Sprint("r", 13-index), version.ReplacedBy)
	}
	assert.Len(t, server.All("Secret"), 11)
	_, err := head.ReadVersion(t.Context(), 2)
	assert.ErrorContains(t, err, "version 2 is not kept")
}

func TestTheLargestStatesReplaceEachOtherAndVersionsMakeWay(t *testing.T) {
	store, server := newStore()
	for seed, size := range []int{64, 95, 95} {
		state := noise(byte(seed), size)
		require.NoError(t, opened(t, store).Save(t.Context(), state, "run"))
		head := opened(t, store)
		raw, err := head.Read(t.Context())
		require.NoError(t, err)
		require.True(t, slices.Equal(state, raw))
		require.Len(t, head.Versions, min(seed, 1))
	}
	assert.Len(t, server.All("Secret"), 1+2*96)
	assert.ErrorContains(t, opened(t, store).Save(t.Context(), noise(9, 97), "run"), "the limit is 96 MiB")
}

func TestASaveNeverReplacesAStateThatItHasNotSeen(t *testing.T) {
	store, server := newStore()
	require.NoError(t, opened(t, store).Save(t.Context(), []byte("first"), ""))
	slow, relabelled := opened(t, store), opened(t, store)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: store.HeadName()}}
	require.NoError(t, server.Patch(t.Context(), secret, []byte(`{"metadata": {"labels": {"backup": "daily"}}}`)))

	require.NoError(t, relabelled.Save(t.Context(), []byte("second"), ""))
	assert.ErrorIs(t, slow.Save(t.Context(), []byte("third"), ""), statestore.ErrChanged)
	assert.Equal(t, "daily", server.Peek("Secret", "team", store.HeadName()).GetLabels()["backup"])
}

func TestAMissingPartIsAnErrorAndNotAnEmptyState(t *testing.T) {
	store, server := newStore()
	require.NoError(t, opened(t, store).Save(t.Context(), noise(1, 2), ""))
	require.NoError(t, server.Delete(t.Context(), server.Peek("Secret", "team", store.SlotNames()[1])))
	_, err := opened(t, store).Read(t.Context())
	assert.ErrorIs(t, err, artifact.ErrDamaged)
}

func TestOnlyAStateThatIsKnownToBeEmptyTracksNothing(t *testing.T) {
	for state, empty := range map[string]bool{
		`{"version": 4, "resources": []}`:                                       true,
		`{"version": 4, "resources": [{"mode": "data", "instances": [{}]}]}`:    true,
		`{"version": 4, "resources": [{"mode": "managed", "instances": [{}]}]}`: false,
		`{"encrypted_data": "AAAA", "encryption_version": "v0"}`:                false,
		`not JSON`: false,
	} {
		store, _ := newStore()
		require.NoError(t, opened(t, store).Save(t.Context(), []byte(state), ""))
		assert.Equal(t, empty, opened(t, store).TracksNothing(), state)

		require.NoError(t, opened(t, store).MarkEmpty(t.Context()))
		assert.True(t, opened(t, store).TracksNothing())
		require.NoError(t, opened(t, store).Save(t.Context(), []byte("the mark was for another"), ""))
		assert.False(t, opened(t, store).TracksNothing())
	}
}
