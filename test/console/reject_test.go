package console_test

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

var loseAnswersToAsking fault = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	response, err := next.RoundTrip(r)
	if err != nil || r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/operations") {
		return response, err
	}
	return nil, cmp.Or(response.Body.Close(), io.ErrUnexpectedEOF)
}

func TestAHeldPlanIsRejectedAndAQueuedOperationWithdrawn(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	f.parked("app", 1)
	var current atomic.Pointer[fault]
	config := rest.CopyConfig(f.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return faultyTransport{&current, next} })
	b := f.browserOf(config)

	t.Log("approved while it is suspended")
	b.open(f.path("app"))
	b.click("#suspend")
	b.await("#resume", "Resume")
	b.click("#approve")
	b.await("#reject-held", "Reject")
	b.photograph("held")
	b.click("#reject-held")
	b.await("#progress", "Rejected")
	b.await("#heading .actions", "Resume")
	assert.Equal(t, "Resume", b.text("#resume"))

	t.Log("asked for twice, since the first answer is lost")
	b.open(f.path("app") + "/operations")
	b.eval("document.getElementById('type').value = 'Refresh'")
	current.Store(&loseAnswersToAsking)
	b.click("#ask")
	b.await("#notice", "it is not known")
	current.Store(nil)
	b.await("form:not([aria-busy]) #ask", "Plan it")
	b.click("#ask")
	b.await("#notice[hidden]", "it is not known")
	b.await("#heading", "waits for its turn")
	assert.Equal(t, "Withdraw", b.text(".withdraw"))
	b.photograph("queued-operation")
	b.click(".withdraw")
	b.await("#operations", "No Operations")

	t.Log("approved while it is frozen")
	f.Create(&api.Freeze{ObjectMeta: f.Meta("incident"), Spec: api.FreezeSpec{Reason: "incident", By: "admin"}})
	b.click("#resume")
	b.click("#reconcile")
	story.Annotate(f.H, "app", api.AnnotationApproved, f.parked("app", 2))
	story.AwaitReason(f.H, "app", api.ReasonFrozen)
	b.look("frozen", f.path("app"))
	b.click("#reject-held")
	b.await("#progress", "Rejected")
	assert.Nil(t, f.workspace("app").Status.LastSuccess)
}
