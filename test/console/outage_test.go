package console_test

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"k8s.io/client-go/rest"
)

// fault stands between the console and the API server.
type fault func(r *http.Request, next http.RoundTripper) (*http.Response, error)

type faultyTransport struct {
	current *atomic.Pointer[fault]
	next    http.RoundTripper
}

func (t faultyTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if current := t.current.Load(); current != nil {
		return (*current)(r, t.next)
	}
	return t.next.RoundTrip(r)
}

var (
	hang fault = func(r *http.Request, _ http.RoundTripper) (*http.Response, error) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	loseAnswersToWrites fault = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		response, err := next.RoundTrip(r)
		if err != nil || r.Method != http.MethodPatch {
			return response, err
		}
		return nil, cmp.Or(response.Body.Close(), io.ErrUnexpectedEOF)
	}
)

func TestAnOutageIsSaidPlainlyAndPassesByItself(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	run := f.parked("app", 1)
	var current atomic.Pointer[fault]
	config := rest.CopyConfig(f.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return faultyTransport{&current, next} })
	b := f.browserOf(config)
	b.open(f.path("app"))

	t.Log("an open page says so before any call has given up")
	current.Store(&hang)
	b.await("#connection", "It is waiting for an answer")
	b.do(chromedp.EmulateViewport(360, 700))
	assert.Equal(t, "true", b.eval(`(scrollTo(0, 0), document.getElementById("connection").getBoundingClientRect()
		.bottom <= document.querySelector("main").getBoundingClientRect().top)`), "the notice covers nothing")
	assert.Equal(t, "300,0",
		b.eval(`(scrollTo(0, 300), [scrollY, document.getElementById("connection").getBoundingClientRect().top])`),
		"and it stays in sight")

	b.click("#reject")
	b.await("#notice", "Waiting for the answer")

	t.Log("a new page offers the way back, and takes it")
	b.look("outage", f.path("app"))
	assert.Equal(t, "The Kubernetes API server cannot be reached, or is failing.", b.text("#problem"))
	assert.Contains(t, b.text("main"), "returns by itself")
	assert.Contains(t, b.text(".bar nav"), "Approvals")
	assert.Equal(t, f.path("app"), b.eval("document.getElementById('retry').pathname"))
	current.Store(&loseAnswersToWrites)
	b.await("#approve", "Approve")

	t.Log("an approval whose answer is lost")
	b.eval(`window.said = [], new MutationObserver(() => said.push(document.getElementById("notice").textContent))
		.observe(document.getElementById("notice"), {childList: true})`)
	b.do(chromedp.Focus(chromedp.CSS("#approve")), chromedp.KeyEvent(kb.Enter))
	b.await("#progress", "Applied")
	assert.Contains(t, b.eval("said"), "it is not known whether that was done")
	assert.NotContains(t, b.eval("said"), "Not done")
	b.assertAbsent("#notice:not([hidden])")
	assert.Equal(t, "verdict", b.eval("document.activeElement.id"), "the keyboard stays where it was")

	t.Log("a repeat, as from reloading a group's result, tells the truth")
	again := f.clientOf(f.Config).post("/approvals", url.Values{"plan": {f.Namespace + "/app/" + run}})
	assert.Contains(t, again.body, "Approved 1 plan<")
}
