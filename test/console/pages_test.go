package console_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

var screenshots = flag.String("screenshots", "", "folder to save a picture of each page in")

// look opens a page, checks that it fits a phone and a laptop, and saves its pictures if they are wanted.
func (b *browser) look(name, path string) {
	b.t.Helper()
	b.open(path)
	b.photograph(name)
}

// badlyLabelledFields names those without a label in sight, or whose placeholder is cut off.
const badlyLabelledFields = `[...document.querySelectorAll("select, input:not([type=checkbox])")].filter((field) => {
	const pen = Object.assign(document.createElement("canvas").getContext("2d"),
		{ font: getComputedStyle(field).font });
	return field.checkVisibility() && (!field.labels[0]?.checkVisibility() ||
		pen.measureText(field.placeholder ?? "").width > field.clientWidth - 24);
}).map((field) => field.name)`

func (b *browser) photograph(name string) {
	b.t.Helper()
	for _, width := range []int64{360, 1280} {
		b.do(chromedp.EmulateViewport(width, 900))
		assert.Equal(b.t, "true", b.eval("document.documentElement.scrollWidth <= innerWidth"),
			"%s is wider than %d pixels", name, width)
		assert.Empty(b.t, b.eval(`[...document.querySelectorAll(".bar *, td, .members a, main button")].filter(
			(e) => e.getBoundingClientRect().right > innerWidth).map((e) => e.textContent)`),
			"on %s these lie beyond %d pixels", name, width)
		assert.Empty(b.t, b.eval(badlyLabelledFields), "on %s at %d pixels", name, width)
		for _, scheme := range []string{"dark", "light"} {
			if *screenshots != "" {
				b.savePicture(fmt.Sprintf("%s-%d-%s.png", name, width, scheme), scheme)
			}
		}
	}
}

func (b *browser) savePicture(file, scheme string) {
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	require.NoError(b.t, err)
	require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, file), picture, 0o600))
}

// seedFleet writes the samples, and a Rollout with the status that follows from them.
func (f *fixture) seedFleet(samples []sample) {
	require.NoError(f.t, parallel.ForEach(f.t.Context(), samples, func(s *sample) error {
		_, err := f.trySeed(f.t.Context(), *s)
		return err
	}))
	order := &api.Rollout{ObjectMeta: f.Meta("shop"), Spec: api.RolloutSpec{ProjectRef: "shop"}}
	for _, step := range []string{"canary", "staging", "production"} {
		order.Spec.Strategy.Steps = append(order.Spec.Strategy.Steps,
			api.RolloutStep{Name: step, Selector: metav1.LabelSelector{MatchLabels: map[string]string{"step": step}}})
	}
	f.Create(order)
	var members api.WorkspaceList
	f.List(api.LabelInRollout, &members)
	for i := range members.Items {
		members.Items[i].Status.LastSuccess = cmp.Or(members.Items[i].Status.LastSuccess, &api.Success{})
	}
	order.Status, _ = rollout.Progress(order, members.Items)
	require.NoError(f.t, f.Client.UpdateStatus(f.t.Context(), order))
}

const (
	engineError = "Error: Unsupported argument\n\n  on main.tf line 12, " +
		"in resource \"aws_route53_record\" \"www\":\nAn argument named \"tll\" is not expected here."
	heldBack = "Waiting for the earlier steps of Rollout shop."
)

func TestPagesOfAFewWorkspaces(t *testing.T) {
	f := newFixture(t).seeded("payments")
	f.grant("operator", "edit")
	b := f.browserOf(f.As("operator"))
	for path, help := range map[string]string{
		"": "No Workspaces", "approvals": "Nothing waits", "rollouts": "No Rollouts", "graph": "No Workspace depends",
		"history": "No records", "secrets": "No Workspace", "freezes": "No Freeze", "pulls": "No pull requests",
	} {
		b.look("empty-"+path, "/"+path)
		assert.Contains(t, b.text(".empty h2"), help)
	}

	f.seedFleet([]sample{
		{name: "network", project: "platform", runs: 3},
		{name: "cluster", project: "platform", uses: "network", reason: api.ReasonPlanStarted},
		{name: "dns", project: "platform", reason: api.ReasonPlanFailed, message: engineError, runs: 2},
		{
			name: "bucket", project: "platform", reason: api.ReasonDriftObserved,
			message: "The plan has 1 to update. Policy observe applies nothing.",
		},
		{name: "bucket-eu", project: "platform", variantOf: "bucket", uses: "bucket"},
		{
			name: "bucket-us", project: "platform", variantOf: "bucket", reason: api.ReasonSuspended,
			message: "Suspended.",
		},
		{
			name: "reports", project: "platform", uses: "warehouse", reason: api.ReasonAwaitingDependency,
			message: "Waiting for output id of warehouse.",
		},
		{name: "web-canary", step: "canary", uses: "cluster"},
		{
			name: "web-eu", step: "staging", uses: "cluster network", reason: api.ReasonPlanSucceeded,
			changes: smallPlan, runs: 1,
		},
		{
			name: "web-us", step: "staging", uses: "cluster", reason: api.ReasonPlanSucceeded,
			changes: smallPlan, runs: 1,
		},
		{name: "orders", step: "staging", uses: "network", reason: api.ReasonPlanSucceeded, changes: riskyPlan,
			runs: 5, violations: []api.Finding{
				{
					Policy: "keep-databases", Action: api.ActionAudit,
					Message: "Replacing a database loses its data. Take a snapshot first.",
				},
			}},
		{name: "web-production", step: "production", reason: api.ReasonAwaitingRollout, message: heldBack},
	})

	b.look("overview", "/?namespace=payments")
	assert.True(t, strings.HasPrefix(b.text(".fleet .name"), "dns|orders|web-eu|web-us|cluster|"),
		"the most urgent come first")
	b.do(chromedp.KeyEvent("/"))
	assert.Equal(t, "search", b.eval("document.activeElement.id"))
	b.eval("document.activeElement.select()") // chromedp types a key's character even when the page has taken the key.
	b.do(chromedp.KeyEvent("BUCKET-\r"))
	b.await("#tile-failed", "0")
	assert.Equal(t, "bucket-us|bucket-eu", b.text(".fleet .name"))

	t.Log("after Back the boxes say what the rows are")
	b.eval("history.back()")
	b.await("#tile-failed", "1")
	b.Eventually("the search to be empty",
		func() bool { return b.eval("document.getElementById('search').value") == "" })
	b.open("/?namespace=payments&project=elsewhere")
	assert.Contains(t, b.text("#absent"), "so all Projects are shown")
	assert.Contains(t, b.text(".fleet .name"), "orders")
	for search, found := range map[string]string{
		"%22tll%22+argument": "dns", "payments+canary": "web-canary", "payments+needs+approval": "orders|web-eu|web-us",
		"payments+running": "cluster",
	} {
		b.open("/?q=" + search)
		assert.Equal(t, found, b.text(".fleet .name"))
	}
	b.open("/?project=platform&state=ready")
	assert.Equal(t, "bucket-eu|network", b.text(".fleet .name"))

	b.look("waiting", f.path("orders"))
	assert.Equal(t, "replace|update|create", b.text(".resource .action"), "the destructive change comes first")
	assert.Equal(t, "5", b.eval("document.querySelectorAll('.history a').length"))
	assert.Contains(t, b.text(".history .approver"), "Approved by on-call")
	assert.Equal(t, "Commit 4be1c07d Encrypt the orders database by platform-team", b.text("#commit"))
	assert.Equal(t, "https://git.example.com/acme/infra/commit/"+seededCommit,
		b.eval("document.querySelector('#commit a').href"))
	b.look("failed", f.path("dns"))
	assert.Contains(t, b.text("#why"), "magos logs dns -n payments")
	assert.Contains(t, b.text("#plan-log .delete"), "Unsupported argument")
	b.look("applied", f.path("network"))
	b.look("variables", f.path("web-eu")+"/variables")
	assert.Contains(t, b.text("tbody"), "tfworkspace:cluster:outputs.id")
	b.look("approvals", "/approvals?namespace=payments")
	assert.Equal(t, "Outlier|Destructive|1 finding", b.text(".group header .pill"))
	b.look("rollouts", "/rollouts?namespace=payments")
	assert.Equal(t, "1 of 1|0 of 3|0 of 1", b.text(".step h3 + span"))
	assert.Equal(t, "Needs approval", b.text(".rollout header .pill"))
	assert.Equal(t, "It is rolling out commit 4be1c07d.", b.text(".change"))
	b.open(f.path("web-production"))
	assert.Contains(t, b.text("#why"), "It waits for its turn")
	assert.NotContains(t, b.text("#why"), "Create")
	b.look("empty-operations", f.path("network")+"/operations")
	b.look("empty-state", f.path("network")+"/state")
	b.look("graph", "/graph?namespace=payments")
	assert.Contains(t, b.text(".edge:not(.variant)"), "web-eu uses id of network")
	assert.Equal(t, "bucket-eu is a variant of bucket|bucket-us is a variant of bucket", b.text(".edge.variant"))
	assert.Contains(t, b.text(".absent"), "warehouse")
	assert.Contains(t, b.text(".uses li"), "id of network is used by cluster, orders, web-eu")
	assert.Equal(t, "true", b.eval(`((paths) => new Set(paths).size === paths.length)(
		[...document.querySelectorAll(".picture:has(.variant) .edge")].map((e) => e.getAttribute("d")))`),
		"no line hides another")
	b.look("error", f.path("missing"))
	assert.NotContains(t, b.text("main"), "returns by itself")

	t.Log("the queue says that it has changed, and stays as it was")
	b.open("/approvals?namespace=payments")
	f.seed(waitingPlan("web-late", smallPlan))
	b.await("#stale", "The queue has changed")
	assert.NotContains(t, b.text(".members"), "web-late")
}

func TestPagesOf500Workspaces(t *testing.T) {
	f := newFixture(t).seeded("fleet")
	name := func(i int) string {
		return fmt.Sprintf("tenant-%03d%s", i,
			map[bool]string{true: "-with-a-very-long-name-that-somebody-generated-eu-central-1"}[i%37 == 1])
	}
	var samples []sample
	for i := range 500 {
		s := sample{name: name(i), step: "production", reason: api.ReasonAwaitingRollout, message: heldBack}
		switch {
		case i < 20:
			s.step, s.reason, s.message = "canary", "", ""
		case i < 23:
			s.step, s.reason, s.message = "staging", api.ReasonPlanFailed, engineError
		case i < 25:
			s.step, s.reason, s.changes, s.runs = "staging", api.ReasonPlanSucceeded, riskyPlan, 1
		case i < 105:
			// A group's plan is read from its first member.
			s.step, s.reason, s.changes, s.runs = "staging", api.ReasonPlanSucceeded, smallPlan, map[int]int64{25: 1}[i]
		case i < 140:
			s.step, s.reason, s.message = "staging", "", ""
		}
		if i >= 20 && i%4 == 0 {
			s.uses = name(i % 7 * (i % 3))
		}
		samples = append(samples, s)
	}
	f.seedFleet(samples)
	b := f.browserOf(f.Config)

	b.look("fleet-overview", "/?namespace=fleet")
	assert.Equal(t, "3|82|0|360|0|0|0|55", b.text(".tile b"))
	b.click("#next")
	b.await(".pager", "51–100 of 500")
	b.look("fleet-approvals", "/approvals?namespace=fleet")
	assert.Equal(t, "2 Workspaces with the same changes|80 Workspaces with the same changes", b.text(".group h2"))
	b.look("fleet-rollouts", "/rollouts?namespace=fleet")
	assert.Equal(t, "20 of 20|35 of 120, 3 failed|0 of 360", b.text(".step h3 + span"))
	b.look("fleet-graph", "/graph?namespace=fleet")
	assert.Equal(t, "120", b.eval("document.querySelectorAll('.edge').length"))
	b.look("fleet-workspace", f.path(name(1)))

	b.open("/approvals?namespace=fleet")
	b.click(".group + .group .members input")
	b.click(".group + .group .primary")
	b.await("h1", "Approved 79 plans")
	b.photograph("fleet-verdicts")
	assert.Empty(t, f.workspace(name(25)).Annotations[api.AnnotationApproved], "it was not ticked")
	last := f.workspace(name(104))
	assert.Equal(t, last.Status.CurrentRunID, last.Annotations[api.AnnotationApproved])
}
