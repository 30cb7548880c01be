package host_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/platform/host"
)

func TestAHandlerFinishesWithinItsOwnLimitWhenItsSenderGoes(t *testing.T) {
	sender, goAway := context.WithCancel(t.Context())
	request := httptest.NewRequestWithContext(sender, http.MethodPost, "/", nil)
	request.Header = http.Header{"Ce-Id": {"1"}, "Ce-Type": {"t"}, "Ce-Source": {"/s"}, "Ce-Specversion": {"1.0"}}
	answer := httptest.NewRecorder()
	host.Receive("test", func(ctx context.Context, _ event.Event) error {
		goAway()
		_, isLimited := ctx.Deadline()
		assert.True(t, isLimited)
		return ctx.Err()
	}).ServeHTTP(answer, request)
	assert.Equal(t, http.StatusNoContent, answer.Code)
}
