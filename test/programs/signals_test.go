package programs_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	"google.golang.org/protobuf/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/story"
)

// series are values by their names and labels, as Prometheus writes them.
type series map[string]float64

// gaugeCollector takes OTLP, and names each gauge by OpenTelemetry's rules for Prometheus.
type gaugeCollector struct {
	sync.Mutex
	latest    series
	resources map[string]bool
}

func (c *gaugeCollector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request collector.ExportMetricsServiceRequest
	if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/metrics" && proto.Unmarshal(body, &request) != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	c.Lock()
	defer c.Unlock()
	for _, from := range request.ResourceMetrics {
		for _, scope := range from.ScopeMetrics {
			for _, metric := range scope.Metrics {
				for _, point := range metric.GetGauge().GetDataPoints() {
					c.latest[seriesName(metric, point)], c.resources[from.Resource.String()] = point.GetAsDouble(), true
				}
			}
		}
	}
}

func seriesName(metric *metrics.Metric, point *metrics.NumberDataPoint) string {
	var labels []string
	for _, label := range point.Attributes {
		labels = append(labels, fmt.Sprintf("%s=%q", label.Key, label.Value.GetStringValue()))
	}
	slices.Sort(labels)
	return strings.ReplaceAll(metric.Name, ".", "_") + map[string]string{"s": "_seconds"}[metric.Unit] +
		"{" + strings.Join(labels, ",") + "}"
}

func scrape(t *testing.T, url string) series {
	response, err := http.Get(url)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", body)
	found := series{}
	for line := range strings.Lines(string(body)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			found[name], err = strconv.ParseFloat(value, 64)
			require.NoError(t, err)
		}
	}
	return found
}

// counts are the Workspaces by "project state", without the zeros.
func (s series) counts() map[string]float64 {
	counts := map[string]float64{}
	for name, value := range s {
		if parts := strings.Split(name, `"`); strings.HasPrefix(name, "magos_workspaces{") && value > 0 {
			counts[parts[3]+" "+parts[5]] = value
		}
	}
	return counts
}

// troubleEveryProject leaves each Project's Workspace in the state that the Project is named after.
func troubleEveryProject(h *harness.H, journal story.Journal) {
	const change = `resource "terraform_data" "a" {}`
	for _, name := range []string{"failed", "drifted", "approval", "frozen", "queued"} {
		h.Create(&api.Project{ObjectMeta: h.Meta(name), Spec: api.ProjectSpec{MaxRunners: 1}})
	}
	h.Create(&api.Freeze{
		ObjectMeta: h.Meta("f"), Spec: api.FreezeSpec{Project: "frozen", Reason: "an incident", By: "admin"},
	})
	drifted, approval := inline(h, "drifted", "drifted", change), inline(h, "approval", "approval", change)
	drifted.Spec.Policy, approval.Spec.AutoApply = api.PolicyObserve, new(false)
	h.Create(drifted, approval, inline(h, "failed", "failed", "not HCL"), inline(h, "frozen", "frozen", change),
		inline(h, "waiting", "waiting", change), inline(h, "busy", "queued", journal.Resource(`"busy"`)))
	journal.Await("busy")
	h.Create(inline(h, "queued", "queued", change))
	harness.Await(h, "queued", "its label", func(ws *api.Workspace) bool { return ws.Labels[api.LabelQueued] != "" })
	story.AwaitReason(h, "failed", api.ReasonPlanFailed)
	story.AwaitReason(h, "drifted", api.ReasonDriftObserved)
	story.AwaitGate(h, "approval")
	harness.Await(h, "frozen", "the freeze", func(ws *api.Workspace) bool { return ws.Status.Frozen != nil })
}

func TestTheAlertsAndTheDashboardReadWhatTheProgramsExport(t *testing.T) {
	t.Parallel()
	h, unselected := harness.New(t), harness.New(t)
	h.Kubectl("label", "namespace", h.Namespace, "gauged=true")
	unselected.Create(inline(unselected, "w", "unselected", ""))
	env := []string{
		"MAGOS_NAMESPACE_SELECTOR=gauged=true", "MAGOS_TOOL_DIR=" + h.Settings.ToolDir, "MAGOS_RETRY_BASE=1h",
		program.NoDriftChecks,
	}
	serve := func() *program.Program {
		return start(t, "./cmd/magos", env, "serve", "--kubeconfig", h.KubeconfigFor(h.AsFunction("serve")),
			"--webhook-addr", "127.0.0.1:0", "--metrics-addr", "127.0.0.1:0")
	}
	gauges := &gaugeCollector{latest: series{}, resources: map[string]bool{}}
	endpoint := httptest.NewServer(gauges)
	t.Cleanup(endpoint.Close)
	// Each ping wakes a new process, as it does from zero.
	pushed := func() series {
		for _, ping := range routes.Pings {
			schedule := start(t, "./cmd/functions/schedule", slices.Concat(env, []string{
				"PORT=0", "MAGOS_BIND_ADDRESS=127.0.0.1", "OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint.URL,
				"KUBECONFIG=" + h.KubeconfigFor(h.AsFunction(routes.Schedule)),
			}))
			e := relay.PingEvent(h.Settings.SystemNamespace, ping)
			require.NoError(t, relay.Post(nil, schedule.URL())(t.Context(), e))
			schedule.StopWith(syscall.SIGKILL)
		}
		gauges.Lock()
		defer gauges.Unlock()
		return maps.Clone(gauges.latest)
	}

	journal := story.NewJournal(h)
	resume := journal.Pause()
	serve().URL()
	troubleEveryProject(h, journal)
	troubled := pushed()
	require.Equal(t, map[string]float64{
		"failed failed": 1, "drifted drifted": 1, "approval approval": 1, "waiting waiting": 1, "frozen frozen": 1,
		"queued queued": 1, "queued running": 1,
	}, troubled.counts())
	waited := troubled[fmt.Sprintf(
		`magos_workspaces_oldest_wait_seconds{namespace=%q,project="approval",state="approval"}`, h.Namespace)]
	assert.Positive(t, waited)
	assert.Less(t, waited, time.Since(story.Current(h, "approval").Status.AwaitingApproval.Since.Time).Seconds())
	const tick = `magos_ping_last_timestamp_seconds{ping="tick"}`
	assert.InDelta(t, time.Now().Unix(), troubled[tick], harness.Timeout.Seconds())

	t.Log("a replica serves the same series once it has swept")
	url := serve().Await(`"serving metrics".*"url":"([^"]+)"`)
	var scraped series
	h.Eventually("its sweep", func() bool { scraped = scrape(t, url); return len(scraped.counts()) > 0 })
	assert.Equal(t, troubled.counts(), scraped.counts())
	scraped[tick] = troubled[tick] // Its first tick is a minute away.
	assert.ElementsMatch(t, slices.Collect(maps.Keys(troubled)), slices.Collect(maps.Keys(scraped)))

	t.Log("each count returns to zero, in the same series")
	resume()
	story.Delete(h, &api.Freeze{ObjectMeta: h.Meta("f")})
	h.Create(&api.Project{ObjectMeta: h.Meta("waiting")})
	story.Annotate(h, "approval", api.AnnotationApproved, story.AwaitGate(h, "approval"))
	failed, drifted := story.Current(h, "failed"), story.Current(h, "drifted")
	h.Edit(failed, func() { failed.Spec.Source = drifted.Spec.Source })
	h.Edit(drifted, func() { drifted.Spec.Policy = failed.Spec.Policy })
	story.Annotate(h, "drifted", api.AnnotationApproved, story.AwaitGate(h, "drifted"))
	for _, name := range []string{"failed", "drifted", "approval", "waiting", "frozen", "queued", "busy"} {
		h.AwaitPhase(name, api.PhaseApplied)
	}
	mended := pushed()
	require.Equal(t, map[string]float64{
		"failed ready": 1, "drifted ready": 1, "approval ready": 1, "waiting ready": 1, "frozen ready": 1,
		"queued ready": 2,
	}, mended.counts())
	assert.Len(t, gauges.resources, 1, "four processes must report as one")

	testAlerts(t, h.Namespace, troubled, mended)
	testDashboard(t, h.Namespace, scraped)
}

// No function runs here, which is how a Broker without its dispatcher looks from outside.
func TestCheckFailsWhenNoPingArrives(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	check := func(exit int, want string) {
		t.Helper()
		cli := magos(t, "check", "--kubeconfig", h.KubeconfigFor(h.Config), "-n", h.Namespace)
		assert.Equal(t, exit, cli.AwaitExit(), cli.Output())
		assert.Regexp(t, want, cli.Output())
	}
	check(0, `Events +unknown`)

	ws := inline(h, "app", "p", "")
	ws.Annotations = map[string]string{api.AnnotationExecutionAllowed: "true"}
	h.Create(ws)
	ws.Status.MarkReady(api.PhasePlanned, api.ReasonNoChanges, "")
	ws.Status.Run = &api.RunProgress{
		Stage: api.StageEnded, Outcome: &api.Outcome{Result: api.ResultNoChanges, Reason: api.ReasonNoChanges},
	}
	ws.Status.NextReconcileTime = new(metav1.NewTime(time.Now().Add(-10 * time.Minute)))
	require.NoError(t, h.Client.UpdateStatus(t.Context(), ws))
	check(2, `Events +fail .*app was due`)
	story.Delete(h, ws)

	// Only what the check reads of Knative's kind.
	h.Apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: revisions.serving.knative.dev},
  spec: {group: serving.knative.dev, scope: Namespaced, names: {kind: Revision, plural: revisions}, versions: [{
    name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	h.Kubectl("wait", "--for=condition=Established", "crd/revisions.serving.knative.dev")
	sleep := func(name string, since time.Duration) {
		h.Eventually("the kind to be served", func() bool {
			_, err := h.TryKubectl(fmt.Sprintf(`{"apiVersion": "serving.knative.dev/v1", "kind": "Revision",
  "metadata": {"name": %q, "namespace": %q, "labels": {"serving.knative.dev/service": "schedule"}},
  "status": {"conditions": [{"type": "Active", "status": "False", "reason": "NoTraffic", "lastTransitionTime": %q}]}}`,
				name, h.Settings.SystemNamespace, time.Now().Add(-since).UTC().Format(time.RFC3339)),
				"create", "-n", h.Settings.SystemNamespace, "-f", "-")
			return err == nil
		})
	}
	sleep("schedule-00001", 4*time.Minute)
	check(2, `Events +fail +Events have stopped`)
	sleep("schedule-00002", time.Second)
	check(0, `Events +pass`)
}
