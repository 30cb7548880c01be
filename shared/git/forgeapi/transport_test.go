package forgeapi

import (
	"crypto/rand"
	"crypto/rsa"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/keyutil"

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
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a redirect to another server was followed")
	}))
	defer elsewhere.Close()
	for _, forgeType := range []string{"github", "gitlab", "gitea"} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere.URL)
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

func TestARenamedRepositoryIsFollowedWithinItsForge(t *testing.T) {
	var posted atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rest, isOld := strings.CutPrefix(r.URL.Path, "/api/v3/repos/acme/infra"); isOld {
			status := map[bool]int{true: http.StatusMovedPermanently, false: http.StatusTemporaryRedirect}
			http.Redirect(w, r, "/api/v3/repositories/1"+rest, status[r.Method == http.MethodGet])
			return
		}
		body, _ := io.ReadAll(r.Body)
		posted.Store(r.Method + " " + r.Header.Get("Authorization") + " " + string(body))
		_, _ = io.WriteString(w, `{"id": 42, "number": 1, "token": "minted"}`)
	}))
	defer server.Close()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	pem, err := keyutil.MarshalPrivateKeyToPEM(key)
	require.NoError(t, err)
	repository, err := address.ParseURL(server.URL + "/acme/infra")
	require.NoError(t, err)
	apiURL := server.URL + "/api/v3"
	client, err := Open(t.Context(), address.Forge{
		Type: "github", APIURL: apiURL, Repository: "acme/infra", Credentials: address.Credentials{
			URL: repository, App: address.GitHubApp{ID: "7", PrivateKey: string(pem), APIURL: apiURL},
		},
	})
	require.NoError(t, err)
	found, err := client.Get(t.Context(), 1)
	require.NoError(t, err)
	assert.EqualValues(t, 1, found.Number)
	_, err = client.PutComment(t.Context(), 1, 0, "text")
	require.NoError(t, err)
	assert.Equal(t, "POST Bearer minted {\"body\":\"text\"}\n", posted.Load())
}
