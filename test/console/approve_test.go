package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

const oneResource = `resource "terraform_data" "first" {}`

func TestAnApprovedPlanAppliesBeforeYourEyes(t *testing.T) {
	f := newFixture(t)
	const markup, secret = "<img src=x onerror=alert(1)>", "correct-horse-battery"
	gate := filepath.Join(t.TempDir(), "open")
	f.Apply(fmt.Sprintf(`
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: %[1]s, labels: {test: %[1]s}}
spec: {evaluation: {mode: JSON}, validationActions: [Audit], validations: [{expression: "false",
  message: "policy %[2]s"}]}`, f.Namespace, markup))
	f.gated("app", fmt.Sprintf(`
		resource "terraform_data" "first" {
		  for_each         = toset([%[1]q])
		  triggers_replace = sensitive(%[2]q)
		  provisioner "local-exec" { command = "echo 'log %[1]s'; until test -e %[3]s; do sleep 0.1; done" }
		}
		output "plain" { value = "for all to see" }
		output "hidden" {
		  value     = %[2]q
		  sensitive = true
		}`, markup, secret, gate), func(spec *api.WorkspaceSpec) {
		finds := story.Shell("scan", api.AfterPlan, `printf '[{"warnings": [{"msg": "%s", "metadata":
			{"rule": "owner-tag", "resource": "terraform_data.first"}}]}]' "$TEXT"`)
		finds.Report, finds.Env = api.ReportConftest, []corev1.EnvVar{{Name: "TEXT", Value: "check " + markup}}
		price := story.Shell("price", api.AfterPlan,
			`echo '{"version": "0.2", "currency": "USD", "diffTotalMonthlyCost": "12"}'`)
		price.Report = api.ReportInfracost
		spec.Steps = []api.Step{finds, price}
		spec.Validation = &api.Validation{
			PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": f.Namespace}},
		}
	})
	f.grant("approver", "edit")
	b := f.browserOf(f.As("approver"))
	b.open(f.path("app"))
	b.eval("window.neverReloaded = true")

	b.await("#progress", "Needs approval")
	b.await(".resource summary code", markup)
	assert.Equal(t, "policy "+markup+"|check "+markup, b.text(".violations .message"))
	assert.Equal(t, "owner-tag|terraform_data.first|main.tf:2", b.text(".violations code"))
	assert.Contains(t, b.text(".cost"), "+12.00 USD a month")
	assert.Contains(t, b.text(".diff"), "(sensitive value)")

	t.Log("the violation must be acknowledged, in the page and behind it")
	b.click("#approve")
	assert.Equal(t, "false", b.eval("document.querySelector('#verdict form').checkValidity()"))
	unacknowledged := f.clientOf(f.As("approver")).post(f.path("app")+"/approve",
		url.Values{"run": {f.parked("app", 1)}})
	assert.Equal(t, http.StatusConflict, unacknowledged.status)
	require.Empty(t, f.workspace("app").Annotations[api.AnnotationApproved])

	t.Log("the keyboard is enough")
	b.do(chromedp.Focus(chromedp.CSS("[name=acknowledge]")), chromedp.KeyEvent(" "), chromedp.KeyEvent(kb.Tab),
		chromedp.KeyEvent(kb.Enter))
	b.await("#apply-log", "(local-exec): log "+markup)
	b.await("#progress", "Applying")
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	b.await("#progress", "Applied")
	b.await("#apply-log", "Apply complete")
	assert.Contains(t, b.text("#verdict"), "Approved by approver")
	assert.Equal(t, "true", b.eval("window.neverReloaded"))
	b.assertAbsent("main img")
	assert.NotContains(t, b.text("html"), secret)
	f.AwaitOutput("app", "hidden", secret)

	b.open(f.path("app") + "/variables")
	assert.Contains(t, b.text("main"), "for all to see")
	assert.NotContains(t, b.text("html"), secret)
}

func TestAPageLeftOnAnOlderRunCannotApproveTheNewer(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	older := f.parked("app", 1)
	b := f.browserOf(f.Config)
	b.open(f.path("app"))
	b.await("#approve", "Approve")
	// This copy stands for a page that has lost its connection, and so hears of nothing.
	b.eval("document.querySelector('main').append(Object.assign(document.querySelector('#verdict " +
		"form').cloneNode(true), {id: 'left-open'}))")

	ws := f.workspace("app")
	f.Edit(ws, func() { ws.Spec.Source.Inline.Files["more.tf"] = `resource "terraform_data" "second" {}` })
	newer := f.parked("app", 2)

	b.await("#latest", newer)
	b.await("#progress", "Discarded")
	b.assertAbsent("#verdict button")

	b.click("#left-open .primary")
	b.await("#notice", "run "+older+" of app is not waiting for approval")
	assert.Empty(t, f.workspace("app").Annotations[api.AnnotationApproved])

	b.click("#latest")
	b.await(".resource summary code", "terraform_data.second")
	b.click("#reject")
	b.await("#progress", "Rejected")
}

func TestTheQueueApprovesAGroupAndLeavesTheOutlier(t *testing.T) {
	f := newFixture(t)
	f.gated("east", oneResource)
	f.gated("west", oneResource)
	f.gated("odd", `resource "terraform_data" "other" {}`)
	odd := f.parked("odd", 1)
	f.parked("east", 1)
	f.parked("west", 1)
	f.Eventually("the labels", func() bool {
		var list api.WorkspaceList
		f.List(api.LabelAwaitingApproval, &list)
		return len(list.Items) == 3
	})
	b := f.browserOf(f.Config)
	b.open("/approvals?namespace=" + f.Namespace)
	assert.Equal(t, "odd|2 Workspaces with the same changes", b.text(".group h2"))

	b.click(".group + .group .primary")
	b.await("h1", "Approved 2 plans")
	f.AwaitPhase("east", api.PhaseApplied)
	f.AwaitPhase("west", api.PhaseApplied)

	stale := f.clientOf(f.Config).post("/approvals",
		url.Values{"plan": {f.Namespace + "/odd/" + f.workspace("east").Status.CurrentRunID}})
	assert.Equal(t, http.StatusConflict, stale.status)
	assert.Contains(t, stale.body, "Not approved")
	assert.Equal(t, odd, f.parked("odd", 1))
}
