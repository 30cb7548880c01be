package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"

	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const (
	// MaxEventBytes is well above the largest object that an API server stores.
	MaxEventBytes = 4 << 20
	// sendTimeout leaves the webhook time to tell a forge of a failure before the forge gives up.
	sendTimeout = 4 * time.Second
	// HandlerTimeout is as long as Knative waits for an answer by default.
	HandlerTimeout = 5 * time.Minute
)

// Receive serves a handler, observed, to Knative. Success has no body, which a Broker would take for a reply.
// Failure is 503, since an ApiServerSource does not retry a 500.
func Receive(name string, handle Handler) http.Handler {
	handle = Observe(name, handle)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e, status, err := readEvent(w, r)
		// A sender that goes away must not stop a handler between its commit and the Job that follows from it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), HandlerTimeout)
		defer cancel()
		switch {
		case err != nil:
			http.Error(w, err.Error(), status)
		case handle(telemetry.FromHeaders(ctx, r.Header), *e) != nil:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	})
}

func readEvent(w http.ResponseWriter, r *http.Request) (_ *event.Event, status int, _ error) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, http.StatusMethodNotAllowed, errors.New("send a CloudEvent with POST")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxEventBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge, fmt.Errorf("an event may hold at most %d bytes", MaxEventBytes)
	} else if err != nil {
		return nil, http.StatusServiceUnavailable, fmt.Errorf("read the event: %w", err)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	e, err := cehttp.NewEventFromHTTPRequest(r)
	if err == nil {
		err = e.Validate()
	}
	if err != nil {
		return nil, http.StatusBadRequest, fmt.Errorf("not a CloudEvent: %w", err)
	}
	return e, 0, nil
}

// SendTo returns an Env.Send that posts to a sink, passing the trace along.
func SendTo(sink string) func(context.Context, event.Event) error {
	// A redirected POST may lose its body, and still be answered with a success.
	client := &http.Client{
		Timeout: sendTimeout, CheckRedirect: func(*http.Request, []*http.Request) error {
			return http.ErrUseLastResponse
		},
	}
	return func(ctx context.Context, e event.Event) error {
		request, err := cehttp.NewHTTPRequestFromEvent(ctx, sink, telemetry.ToEvent(ctx, e))
		if err != nil {
			return fmt.Errorf("encode a %s event: %w", e.Type(), err)
		}
		telemetry.ToHeaders(ctx, request.Header)
		response, err := client.Do(request)
		if err != nil {
			return fmt.Errorf("send a %s event: %w", e.Type(), err)
		}
		_ = response.Body.Close()
		if response.StatusCode >= http.StatusMultipleChoices {
			return fmt.Errorf("send a %s event: the sink %w", e.Type(), ResponseErrorOf(response))
		}
		return nil
	}
}

// ResponseError is an answer that is no success. It has nothing of the answer's own text.
type ResponseError struct {
	Status int
	// RetryAfter is zero when the answer names no time.
	RetryAfter time.Duration
}

func (r ResponseError) Error() string {
	return fmt.Sprintf("answered %d %s", r.Status, http.StatusText(r.Status))
}

// ResponseErrorOf reads an answer.
func ResponseErrorOf(response *http.Response) ResponseError {
	refusal, after := ResponseError{Status: response.StatusCode}, response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		refusal.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		refusal.RetryAfter = time.Until(at)
	}
	return refusal
}
