package telemetry

import (
	"context"
	"net/http"

	"github.com/cloudevents/sdk-go/v2/event"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const scope = "github.com/magos-serverless/magos"

var propagator propagation.TraceContext

// FromHeaders continues the trace that a request's W3C headers name.
func FromHeaders(ctx context.Context, headers http.Header) context.Context {
	return propagator.Extract(ctx, propagation.HeaderCarrier(headers))
}

// ToHeaders names the context's trace in W3C headers, which Knative passes on.
func ToHeaders(ctx context.Context, headers http.Header) {
	propagator.Inject(ctx, propagation.HeaderCarrier(headers))
}

// FromEvent continues the trace that an event's distributed tracing extension names.
func FromEvent(ctx context.Context, e event.Event) context.Context {
	carrier := propagation.MapCarrier{}
	for _, field := range propagator.Fields() {
		carrier[field], _ = e.Extensions()[field].(string)
	}
	return propagator.Extract(ctx, carrier)
}

// ToEvent returns a copy of the event that names the context's trace.
func ToEvent(ctx context.Context, e event.Event) event.Event {
	carrier := propagation.MapCarrier{}
	propagator.Inject(ctx, carrier)
	e = e.Clone()
	for field, value := range carrier {
		e.SetExtension(field, value)
	}
	return e
}

// StartSpan begins a span. End it with the work's error, whose text stays out of the trace.
func StartSpan(ctx context.Context, name string) (_ context.Context, end func(error)) {
	ctx, span := otel.Tracer(scope).Start(ctx, name, trace.WithSpanKind(trace.SpanKindServer))
	return ctx, func(err error) {
		if err != nil {
			span.SetStatus(codes.Error, "")
		}
		span.End()
	}
}
