package standalone

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

// Metrics serves the gauges of this process's latest tick and sweep to Prometheus. A scrape asks the API server
// nothing.
func Metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(gauges{})
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	return mux
}

type gauges struct{}

// Describe names nothing, since no gauge exists before the first ping.
func (gauges) Describe(chan<- *prometheus.Desc) {}

// Collect names each gauge as a collector does that takes it by OTLP, so that one set of rules serves both.
func (gauges) Collect(metrics chan<- prometheus.Metric) {
	for _, gauge := range telemetry.Readings() {
		name := strings.ReplaceAll(gauge.Name, ".", "_")
		if gauge.Unit == "s" {
			name += "_seconds"
		}
		for _, point := range gauge.Points {
			metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, gauge.Description, nil, point.Labels),
				prometheus.GaugeValue, point.Value)
		}
	}
}
