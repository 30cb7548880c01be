package telemetry_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metricsv1 "go.opentelemetry.io/proto/otlp/metrics/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

func TestRecordsCarryTheContextsAttributesOnce(t *testing.T) {
	var out bytes.Buffer
	parent := telemetry.With(t.Context(), "workspace", "network", "runID", "r1", "step", "plan")
	ctx := telemetry.FromHeaders(telemetry.With(parent, "runID", "r2"),
		http.Header{"Traceparent": {"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"}})
	logger := telemetry.NewLogger(&out, slog.LevelInfo).With("function", "test")

	logger.InfoContext(ctx, "started", "step", "apply")
	assert.Contains(t, out.String(),
		`"msg":"started","function":"test","step":"apply","workspace":"network","runID":"r2",`+
			`"traceID":"4bf92f3577b34da6a3ce929d0e0e4736"}`)
	logger.InfoContext(parent, "again")
	assert.Contains(t, out.String(),
		`"msg":"again","function":"test","workspace":"network","runID":"r1","step":"plan"}`)
}

func TestAnUnknownLogLevelIsRefused(t *testing.T) {
	t.Setenv("MAGOS_LOG_LEVEL", "loud")
	assert.ErrorContains(t, telemetry.Start(t.Context(), "test"), "use debug, info, warn or error")
}

// collector adds up deltas, as a real one does.
type collector struct {
	t      *testing.T
	broken atomic.Bool
	mutex  sync.Mutex
	totals map[string]int
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if c.broken.Load() {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	body, _ := io.ReadAll(r.Body)
	if strings.HasSuffix(r.URL.Path, "/traces") {
		var traces tracev1.TracesData
		assert.NoError(c.t, proto.Unmarshal(body, &traces))
		c.totals["spans"] += len(traces.ResourceSpans[0].ScopeSpans[0].Spans)
		return
	}
	var metrics metricsv1.MetricsData
	assert.NoError(c.t, proto.Unmarshal(body, &metrics))
	for _, scope := range metrics.ResourceMetrics[0].ScopeMetrics {
		for _, metric := range scope.Metrics {
			temporality := max(metric.GetSum().GetAggregationTemporality(),
				metric.GetHistogram().GetAggregationTemporality())
			assert.Equal(c.t, metricsv1.AggregationTemporality_AGGREGATION_TEMPORALITY_DELTA, temporality)
			for _, point := range metric.GetSum().GetDataPoints() {
				c.totals[metric.Name] += int(point.GetAsInt())
			}
			for _, point := range metric.GetHistogram().GetDataPoints() {
				c.totals[metric.Name] += int(point.Count)
			}
		}
	}
}

func TestTelemetryArrivesBeforeTheAnswerAndAddsUpAcrossStarts(t *testing.T) {
	sum := &collector{t: t, totals: map[string]int{}}
	endpoint := httptest.NewServer(sum)
	defer endpoint.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint.URL)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() {
		_ = host.Serve(t.Context(), listener, host.Receive("test", func(ctx context.Context, _ event.Event) error {
			telemetry.RunStarted(ctx, "push")
			telemetry.RunEnded(ctx, "push", "applied", time.Minute)
			return nil
		}))
	}()
	send, e := relay.Post(nil, "http://"+listener.Addr().String()), event.New()
	e.SetID("1")
	e.SetSource("test")
	e.SetType(host.TypePing)

	sent := 0
	for range 2 {
		require.NoError(t, telemetry.Export(t.Context(), "test"))
		for range 2 {
			require.NoError(t, send(t.Context(), e))
			sent++
			sum.mutex.Lock()
			assert.Equal(t, map[string]int{
				"magos.runs.started": sent, "magos.run.duration": sent, "magos.function.duration": sent, "spans": sent,
			}, sum.totals)
			sum.mutex.Unlock()
		}
	}

	sum.broken.Store(true)
	assert.NoError(t, send(t.Context(), e), "a broken collector does not fail the work")
}
