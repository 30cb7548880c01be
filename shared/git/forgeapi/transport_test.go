package forgeapi

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
)

func TestHowLongAForgeIsLeftAlone(t *testing.T) {
	now := time.Unix(1000, 0)
	for name, test := range map[string]struct {
		status int
		header http.Header
		body   string
		pause  time.Duration
	}{
		"as long as it says": {429, http.Header{"Retry-After": {"7"}}, "", 7 * time.Second},
		"but not for ever":   {403, http.Header{"Retry-After": {"999999"}}, "", time.Hour},
		"until the hour's reset": {
			403, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1300"}}, "", 5 * time.Minute,
		},
		"a minute without a word": {429, nil, "", time.Minute},
		"a secondary limit": {
			403, http.Header{"X-Ratelimit-Remaining": {"9"}}, "a secondary rate limit", time.Minute,
		},
		"a missing right": {403, http.Header{"X-Ratelimit-Remaining": {"9"}}, "not accessible", 0},
		"an outage":       {502, nil, "", 0},
	} {
		assert.Equal(t, test.pause, pauseOf(test.status, test.header, test.body, now), name)
	}
}

func TestARefusalIsNotFollowedRepeatedOrShown(t *testing.T) {
	for _, forgeType := range []string{"github", "gitlab", "gitea"} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(map[int32]int{1: 307, 2: 503, 3: 429}[calls.Add(1)])
			_, _ = io.WriteString(w, `{"message": "marker"}`)
		}))
		client, err := Open(t.Context(), address.Forge{
			Type: forgeType, APIURL: server.URL, Repository: "acme/infra",
			Credentials: address.Credentials{Password: "token"},
		})
		require.NoError(t, err)
		for _, status := range []string{"307", "503", "429", "429"} {
			_, err = client.Get(t.Context(), 1)
			assert.ErrorContains(t, err, "the forge answered "+status, forgeType)
			assert.NotContains(t, err.Error(), "marker")
		}
		assert.Positive(t, PauseAfter(err))
		assert.EqualValues(t, 3, calls.Load(), forgeType)
		server.Close()
	}
}
