package telemetry

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/instrumentation"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// Gauge is a reading of the whole install, and not of the process that took it.
type Gauge struct {
	Name, Unit, Description string
	Points                  []Point
}

// Point is one series of a Gauge.
type Point struct {
	Labels map[string]string
	Value  float64
}

// readings holds the latest gauges under the name of what took them.
var readings struct {
	sync.Mutex
	latest map[string][]Gauge
}

// Report pushes gauges at once, and keeps them for Readings in place of that reporter's last. The SDK's own gauges
// would cap the series, and tie each to one process, so that a later zero would not replace an earlier count.
func Report(ctx context.Context, reporter string, gauges ...Gauge) {
	readings.Lock()
	if readings.latest == nil {
		readings.latest = map[string][]Gauge{}
	}
	readings.latest[reporter] = gauges
	readings.Unlock()

	started := exporting.Load()
	if started == nil {
		return
	}
	// Only pings report, and nobody waits for their answers.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*flushTimeout)
	defer cancel()
	if err := started.exporter.Export(ctx, &metricdata.ResourceMetrics{
		Resource: started.install,
		ScopeMetrics: []metricdata.ScopeMetrics{
			{Scope: instrumentation.Scope{Name: scope}, Metrics: asMetrics(gauges, time.Now())},
		},
	}); err != nil {
		slog.WarnContext(ctx, "the gauges did not reach the collector", "error", err)
	}
}

// Readings returns the latest of all that this process has reported. Several may have one name.
func Readings() []Gauge {
	readings.Lock()
	defer readings.Unlock()
	return slices.Concat(slices.Collect(maps.Values(readings.latest))...)
}

func asMetrics(gauges []Gauge, now time.Time) (metrics []metricdata.Metrics) {
	for _, gauge := range gauges {
		var data metricdata.Gauge[float64]
		for _, point := range gauge.Points {
			var labels []attribute.KeyValue
			for name, value := range point.Labels {
				labels = append(labels, attribute.String(name, value))
			}
			data.DataPoints = append(data.DataPoints,
				metricdata.DataPoint[float64]{Attributes: attribute.NewSet(labels...), Time: now, Value: point.Value})
		}
		if len(data.DataPoints) > 0 {
			metrics = append(metrics,
				metricdata.Metrics{Name: gauge.Name, Unit: gauge.Unit, Description: gauge.Description, Data: data})
		}
	}
	return metrics
}
