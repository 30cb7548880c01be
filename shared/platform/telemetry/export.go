package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// flushTimeout is the most that a slow collector can add to an answer.
var flushTimeout = time.Second

type providers struct {
	metrics *sdkmetric.MeterProvider
	traces  *sdktrace.TracerProvider
	// The gauges go straight to the exporter, as the install's.
	exporter sdkmetric.Exporter
	install  *resource.Resource
}

var exporting atomic.Pointer[providers]

// Start makes JSON on standard error the default log, at MAGOS_LOG_LEVEL, and then calls Export.
func Start(ctx context.Context, service string) error {
	var level slog.Level
	if text := os.Getenv("MAGOS_LOG_LEVEL"); text != "" && level.UnmarshalText([]byte(text)) != nil {
		return fmt.Errorf("MAGOS_LOG_LEVEL is %q: use debug, info, warn or error", text)
	}
	slog.SetDefault(NewLogger(os.Stderr, level))
	return Export(ctx, service)
}

// Export sends metrics and traces to OTEL_EXPORTER_OTLP_ENDPOINT over OTLP/HTTP. With no endpoint, it does nothing.
// Metrics are deltas, so the counts of processes that have come and gone add up.
func Export(ctx context.Context, service string) error {
	if os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") == "" {
		return nil
	}
	self, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "magos-"+service),
			attribute.String("service.instance.id", uuid.NewString())),
		resource.WithFromEnv())
	if err != nil {
		return fmt.Errorf("read OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	install, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "magos")),
		resource.WithFromEnv())
	if err != nil {
		return fmt.Errorf("read OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	metrics, err := otlpmetrichttp.New(ctx,
		otlpmetrichttp.WithTemporalitySelector(sdkmetric.DeltaTemporalitySelector),
		otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{}))
	if err != nil {
		return fmt.Errorf("set up the export of metrics: %w", err)
	}
	traces, err := otlptracehttp.New(ctx, otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}))
	if err != nil {
		return fmt.Errorf("set up the export of traces: %w", err)
	}
	started := &providers{
		exporter: metrics, install: install,
		metrics: sdkmetric.NewMeterProvider(sdkmetric.WithResource(self),
			sdkmetric.WithReader(sdkmetric.NewPeriodicReader(metrics))),
		traces: sdktrace.NewTracerProvider(sdktrace.WithResource(self), sdktrace.WithBatcher(traces)),
	}
	otel.SetMeterProvider(started.metrics)
	otel.SetTracerProvider(started.traces)
	exporting.Store(started)
	return nil
}

// Flush pushes what has been recorded. Call it before answering: afterwards the process may get no CPU, or be gone.
// A collector's failure is logged, and is never the work's failure.
func Flush(ctx context.Context) {
	started := exporting.Load()
	if started == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if err := errors.Join(started.metrics.ForceFlush(ctx), started.traces.ForceFlush(ctx)); err != nil {
		slog.WarnContext(ctx, "telemetry did not reach the collector", "error", err)
	}
}
