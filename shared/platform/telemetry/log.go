// Package telemetry gives processes that may vanish after any answer their logs, traces and metrics.
package telemetry

import (
	"context"
	"io"
	"log/slog"
	"slices"

	"go.opentelemetry.io/otel/trace"
)

type attributesKey struct{}

// With returns a context whose log records carry the key-value pairs. A key that is set again takes the new value.
func With(ctx context.Context, pairs ...any) context.Context {
	attributes := slices.Clone(attributesOf(ctx))
	for _, added := range slog.Group("", pairs...).Value.Group() {
		attributes = slices.DeleteFunc(attributes, func(a slog.Attr) bool { return a.Key == added.Key })
		attributes = append(attributes, added)
	}
	return context.WithValue(ctx, attributesKey{}, attributes)
}

func attributesOf(ctx context.Context) []slog.Attr {
	attributes, _ := ctx.Value(attributesKey{}).([]slog.Attr)
	return attributes
}

// NewLogger writes JSON lines that carry the context's attributes and trace ID.
func NewLogger(out io.Writer, level slog.Leveler) *slog.Logger {
	return slog.New(contextHandler{slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level})})
}

type contextHandler struct{ slog.Handler }

func (h contextHandler) Handle(ctx context.Context, record slog.Record) error {
	own := map[string]bool{}
	record.Attrs(func(a slog.Attr) bool {
		own[a.Key] = true
		return true
	})
	record = record.Clone()
	for _, attribute := range attributesOf(ctx) {
		if !own[attribute.Key] {
			record.AddAttrs(attribute)
		}
	}
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record.AddAttrs(slog.String("traceID", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h contextHandler) WithAttrs(attributes []slog.Attr) slog.Handler {
	return contextHandler{h.Handler.WithAttrs(attributes)}
}

func (h contextHandler) WithGroup(name string) slog.Handler {
	return contextHandler{h.Handler.WithGroup(name)}
}
