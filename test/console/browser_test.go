package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/test/support/harness"
)

// browser is a headless Chromium that has signed in to a console of its own.
type browser struct {
	*fixture
	ctx     context.Context
	address string
}

func (f *fixture) browserOf(config *rest.Config) *browser {
	program, err := exec.LookPath("chromium")
	require.NoError(f.t, err, "the console's tests need Chromium on PATH: install Debian's package chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox",
			os.Geteuid() == 0),
		chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(harness.Timeout))
	address, link := f.serve(config)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	f.t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	f.t.Cleanup(closeTab)
	require.NoError(f.t, chromedp.Do(ctx))
	b := &browser{f, ctx, address}
	b.do(chromedp.Navigate(link))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Timeout)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

func (b *browser) open(path string) { b.do(chromedp.Navigate(b.address + path)) }

// clickIfReachable looks and clicks in one step. A mouse would miss an element that a live update moves in between.
const clickIfReachable = `(element) => {
	element?.scrollIntoView({ block: "center" });
	const box = element?.getClientRects()[0];
	const onTop = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
	if (document.readyState !== "complete" || !element?.contains(onTop)) return false;
	element.focus();
	element.click();
	return true;
}`

// click waits until a person could click on what the selector picks, and does.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.Eventually(selector+" to be within reach", func() bool {
		// It fails between two pages.
		clicked, _ := chromedp.Run(b.ctx,
			chromedp.Evaluate[bool](fmt.Sprintf("(%s)(document.querySelector(%q))", clickIfReachable, selector)))
		return clicked
	})
}

// eval gives an expression's value as text.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	require.NoError(b.t, err)
	return value
}

func textOf(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent).join('|')", selector)
}

// text joins the texts of what the selector picks with bars.
func (b *browser) text(selector string) string { return b.eval(textOf(selector)) }

func (b *browser) await(selector, text string) {
	b.t.Helper()
	b.Eventually(selector+" to show "+text, func() bool {
		// It fails between two pages.
		shown, _ := chromedp.Run(b.ctx,
			chromedp.Evaluate[string]("document.readyState === 'complete' ? "+textOf(selector)+" : ''"))
		return strings.Contains(shown, text)
	})
}

func (b *browser) assertAbsent(selector string) {
	b.t.Helper()
	assert.Equal(b.t, "0", b.eval(fmt.Sprintf("document.querySelectorAll(%q).length", selector)), selector)
}
