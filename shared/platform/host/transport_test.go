package host_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/platform/host"
)

func eventRequest(method, body string) *http.Request {
	request := httptest.NewRequest(method, "/", strings.NewReader(body))
	for name, value := range map[string]string{
		"Ce-Specversion": "1.0", "Ce-Id": "1", "Ce-Source": "test", "Ce-Type": host.TypePing,
		"Content-Type": "application/json",
	} {
		request.Header.Set(name, value)
	}
	return request
}

func TestReceive(t *testing.T) {
	t.Parallel()
	succeed := func() error { return nil }
	untyped := eventRequest(http.MethodPost, "{}")
	untyped.Header.Del("Ce-Type")
	for name, tc := range map[string]struct {
		request *http.Request
		work    func() error
		status  int
		body    string
	}{
		"success is an empty 204": {eventRequest(http.MethodPost, "{}"), succeed, 204, ""},
		"an error is an empty 503": {eventRequest(http.MethodPost, "{}"), func() error {
			return errors.New("no")
		}, 503, ""},
		"a panic is an empty 503": {
			eventRequest(http.MethodPost, "{}"), func() error { panic("no") }, 503, "",
		},
		"an event at the limit is handled": {
			eventRequest(http.MethodPost, strings.Repeat(" ", host.MaxEventBytes)), succeed, 204, "",
		},
		"an event past the limit is refused": {
			eventRequest(http.MethodPost, strings.Repeat(" ", host.MaxEventBytes+1)), nil, 413, "at most",
		},
		"a plain request is refused": {
			httptest.NewRequest(http.MethodPost, "/", strings.NewReader("{}")), nil, 400, "not a CloudEvent",
		},
		"an event with no type is refused": {untyped, nil, 400, "type"},
		"GET is refused":                   {eventRequest(http.MethodGet, ""), nil, 405, "POST"},
	} {
		t.Run(name, func(t *testing.T) {
			called, answer := false, httptest.NewRecorder()
			host.Receive("test", func(context.Context, event.Event) error {
				called = true
				return tc.work()
			}).ServeHTTP(answer, tc.request)
			assert.Equal(t, tc.status, answer.Code)
			assert.Equal(t, tc.work != nil, called)
			assert.Equal(t, tc.body == "", answer.Body.Len() == 0)
			assert.Contains(t, answer.Body.String(), tc.body)
		})
	}
}

func TestAPanicInAPlainHandlerIs503(t *testing.T) {
	t.Parallel()
	answer := httptest.NewRecorder()
	host.ObserveHTTP("test", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("no") })).ServeHTTP(
		answer, eventRequest(http.MethodPost, ""))
	assert.Equal(t, http.StatusServiceUnavailable, answer.Code)
}

func TestASentEventContinuesTheTraceOfItsCause(t *testing.T) {
	t.Parallel()
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	received := make(chan http.Header, 1)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received <- r.Header }))
	defer sink.Close()
	for _, header := range []string{"Traceparent", "Ce-Traceparent"} {
		request, answer := eventRequest(http.MethodPost, "{}"), httptest.NewRecorder()
		request.Header.Set(header, "00-"+traceID+"-00f067aa0ba902b7-01")
		host.Receive("test", host.SendTo(sink.URL)).ServeHTTP(answer, request)
		require.Equal(t, http.StatusNoContent, answer.Code)
		sent := <-received
		assert.Contains(t, sent.Get("Traceparent"), traceID)
		assert.Contains(t, sent.Get("Ce-Traceparent"), traceID)
	}
}

func TestASinkThatRefusesIsAnError(t *testing.T) {
	t.Parallel()
	sink := httptest.NewServer(http.NotFoundHandler())
	defer sink.Close()
	answer := httptest.NewRecorder()
	host.Receive("test", host.SendTo(sink.URL)).ServeHTTP(answer, eventRequest(http.MethodPost, "{}"))
	assert.Equal(t, http.StatusServiceUnavailable, answer.Code)
}

func TestStoppingFinishesTheRequestInHand(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	entered, release, served, status := make(chan struct{}), make(chan struct{}), make(chan error, 1), make(chan int, 1)
	go func() {
		served <- host.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			close(entered)
			<-release
			assert.NoError(t, r.Context().Err())
			w.WriteHeader(http.StatusNoContent)
		}))
	}()
	go func() {
		defer close(status)
		if response, err := http.Get("http://" + listener.Addr().String()); assert.NoError(t, err) {
			_ = response.Body.Close()
			status <- response.StatusCode
		}
	}()
	<-entered
	stop()
	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", listener.Addr().String())
		if err == nil {
			_ = connection.Close()
		}
		return err != nil
	}, 90*time.Second, 20*time.Millisecond, "the listener closes")
	assert.Empty(t, served, "Serve waits for the request")
	close(release)
	assert.Equal(t, http.StatusNoContent, <-status)
	assert.NoError(t, <-served)
}

func TestASinksRedirectIsNoDelivery(t *testing.T) {
	sink := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	}))
	defer sink.Close()
	answer := httptest.NewRecorder()
	host.Receive("test", host.SendTo(sink.URL)).ServeHTTP(answer, eventRequest(http.MethodPost, "{}"))
	assert.Equal(t, http.StatusServiceUnavailable, answer.Code)
}
