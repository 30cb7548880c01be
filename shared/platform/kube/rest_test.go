package kube

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/test/support/roundtrip"
)

// Readers who come and go, ask for other forms and give up must each get an answer that is fresh, whole and their own.
func TestSharedReadsAreFreshAndOfTheFormAskedFor(t *testing.T) {
	const readers, rounds = 12, 100
	var sent atomic.Int64
	client, err := New(&rest.Config{
		Host: "http://127.0.0.1", Transport: roundtrip.Func(func(request *http.Request) (*http.Response, error) {
			body := fmt.Sprintf(`{"metadata":{"generation":%d,"labels":{"accept":%q}}}`, sent.Add(1),
				request.Header.Get("Accept"))
			runtime.Gosched()
			return &http.Response{
				StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body)),
			}, request.Context().Err()
		})})
	require.NoError(t, err)
	gaveUp, cancel := context.WithCancel(t.Context())
	cancel()

	var running sync.WaitGroup
	for range readers {
		running.Go(func() {
			for range rounds {
				_, _ = Find[corev1.Secret](gaveUp, client, "ns", "name")
				before := sent.Load()
				whole, err := Find[corev1.Secret](t.Context(), client, "ns", "name")
				partial, partialErr := FindMetadata(t.Context(), client, "Secret", "ns", "name")
				if assert.NoError(t, err) && assert.NoError(t, partialErr) {
					assert.Greater(t, whole.Generation, before)
					assert.NotContains(t, whole.Labels["accept"], "PartialObjectMetadata")
					assert.Contains(t, partial.Labels["accept"], "PartialObjectMetadata")
					clear(partial.Labels)
				}
			}
		})
	}
	running.Wait()
}
