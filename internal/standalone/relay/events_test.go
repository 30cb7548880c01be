package relay

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// The files in testdata were recorded from Knative's own ApiServerSource adapter.
func TestEventsAreThoseThatKnativeSends(t *testing.T) {
	files, err := filepath.Glob("testdata/apiserver-*.json")
	require.NoError(t, err)
	require.Len(t, files, 24)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var recorded struct {
				Headers map[string]string
				Body    json.RawMessage
			}
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(content, &recorded))

			words := strings.Split(strings.TrimSuffix(filepath.Base(file), ".json"), "-")
			source := routes.Source{Name: "test", Mode: routes.Resource}
			change := kube.Change{
				Verb: words[3], Namespace: recorded.Headers["Ce-Namespace"], Name: recorded.Headers["Ce-Name"],
				Object: recorded.Body,
			}
			if words[1] == "reference" {
				source.Mode, change.Object = routes.Reference, []byte(`{"data":"must not be sent"}`)
			}
			kind := schema.FromAPIVersionAndKind(recorded.Headers["Ce-Apiversion"], recorded.Headers["Ce-Kind"])

			var headers http.Header
			var body []byte
			sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				headers = r.Header
				body, _ = io.ReadAll(r.Body)
			}))
			require.NoError(t, Post(nil, sink.URL)(t.Context(),
				ObjectEvent("https://127.0.0.1:6443", source, kind, change)))
			sink.Close()

			assert.JSONEq(t, string(recorded.Body), string(body))
			for name, want := range recorded.Headers {
				if name == "Ce-Id" || name == "Ce-Time" {
					assert.NotEmpty(t, headers.Get(name), name)
				} else if strings.HasPrefix(name, "Ce-") || name == "Content-Type" {
					assert.Equal(t, want, headers.Get(name), name)
				}
			}
		})
	}
}
