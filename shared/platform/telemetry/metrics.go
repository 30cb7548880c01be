package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
)

var (
	requestBuckets = []float64{0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 300}
	runBuckets     = []float64{5, 15, 30, 60, 120, 300, 900, 1800, 3600, 4 * 3600, 24 * 3600}
)

// RunStarted counts a run.
func RunStarted(ctx context.Context, trigger string) {
	// Only a bad name fails.
	counter, _ := otel.Meter(scope).Int64Counter("magos.runs.started", metric.WithUnit("{run}"))
	counter.Add(ctx, 1, metric.WithAttributes(attribute.String("trigger", trigger)))
}

// RunEnded records how a run ended and how long it took.
func RunEnded(ctx context.Context, trigger, result string, duration time.Duration) {
	recordDuration(ctx, "magos.run.duration", runBuckets, duration, attribute.String("trigger", trigger),
		attribute.String("result", result))
}

// Handled records one event or request that a function has dealt with.
func Handled(ctx context.Context, function string, failed bool, duration time.Duration) {
	outcome := "done"
	if failed {
		outcome = "failed"
	}
	recordDuration(ctx, "magos.function.duration", requestBuckets, duration, attribute.String("function", function),
		attribute.String("outcome", outcome))
}

func recordDuration(
	ctx context.Context, name string, buckets []float64, duration time.Duration, attributes ...attribute.KeyValue,
) {
	// Only a bad name fails.
	histogram, _ := otel.Meter(scope).Float64Histogram(name, metric.WithUnit("s"),
		metric.WithExplicitBucketBoundaries(buckets...))
	histogram.Record(ctx, duration.Seconds(), metric.WithAttributes(attributes...))
}
