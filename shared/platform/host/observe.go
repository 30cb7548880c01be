package host

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

// Observe gives a handler its log attributes, span and metrics, logs its error, and turns its panic into one.
func Observe(name string, handle Handler) Handler {
	return func(ctx context.Context, e event.Event) error {
		ctx = telemetry.With(telemetry.FromEvent(ctx, e), "eventType", e.Type(), "eventID", e.ID())
		return observe(ctx, name, func(ctx context.Context) error { return handle(ctx, e) })
	}
}

// ObserveHTTP is Observe for a function that answers plain requests.
func ObserveHTTP(name string, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := &statusRecorder{ResponseWriter: w}
		err := observe(telemetry.FromHeaders(r.Context(), r.Header), name, func(ctx context.Context) error {
			handler.ServeHTTP(answer, r.WithContext(ctx))
			if answer.status >= http.StatusInternalServerError {
				return fmt.Errorf("answered %d", answer.status)
			}
			return nil
		})
		if err != nil && answer.status == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
}

func observe(ctx context.Context, name string, work func(context.Context) error) (err error) {
	began := time.Now()
	ctx, end := telemetry.StartSpan(telemetry.With(ctx, "function", name), name)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		took := time.Since(began)
		if err != nil {
			slog.WarnContext(ctx, "not handled", "error", err, "seconds", took.Seconds())
		} else {
			slog.DebugContext(ctx, "handled", "seconds", took.Seconds())
		}
		end(err)
		telemetry.Handled(ctx, name, err != nil, took)
	}()
	return work(ctx)
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Write(body []byte) (int, error) {
	if r.status == 0 {
		r.status = http.StatusOK
	}
	return r.ResponseWriter.Write(body)
}

// Flush keeps streamed answers working.
func (r *statusRecorder) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
