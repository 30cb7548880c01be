package functions_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/functions/variableset"
	"github.com/magos-serverless/magos/functions/workspace"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// The relay merges events about one object and Knative does not, so here each is delivered, and to a process that
// remembers nothing.
func TestNewWorkspaceCostsAtMostNineWritesAndTenReadsWithEveryEcho(t *testing.T) {
	h := begin(t, 0)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 1)
	repo.Seed(h, repo.Workspaces(h, "first", 1))
	before := len(h.AllRequests())

	var mutex sync.Mutex
	var events []event.Event
	latest := map[string]string{}
	for _, kind := range []kube.Object{&api.Workspace{}, &batchv1.Job{}, &corev1.Pod{}} {
		fleet.Watch(h, kind, func(change kube.Change) {
			mutex.Lock()
			defer mutex.Unlock()
			e := relay.ObjectEvent(h.Config.Host, routes.Sources[0], kube.KindOf(kind), change)
			events, latest[kube.KindOf(kind).Kind] = append(events, e), string(change.Object)
		})
	}
	awaitEvent := func(kind, text string) []event.Event {
		var all []event.Event
		h.Eventually("the event of a "+kind+" with "+text, func() bool {
			mutex.Lock()
			defer mutex.Unlock()
			all = events
			return strings.Contains(latest[kind], text)
		})
		return all
	}
	deliver := func(e event.Event) { require.NoError(t, workspace.New(h.Env(routes.Workspace))(t.Context(), e)) }

	ws := repo.Workspaces(h, "new", 1)[0]
	h.Create(ws)
	deliver(awaitEvent("Workspace", ws.Name)[0])
	awaitEvent("Workspace", api.ReasonPlanStarted)
	awaitEvent("Job", `"active":1`)
	echoes := awaitEvent("Pod", ws.Name)[1:]
	for _, e := range echoes {
		deliver(e)
	}

	reads, writes := split(h.AllRequests()[before:])
	assert.GreaterOrEqual(t, len(echoes), 5, "the metadata, the status, the Job twice and the pod")
	assert.Len(t, story.Jobs(h, ws.Name, names.JobPlan), 1)
	assert.LessOrEqual(t, len(writes), 9, "four are for the run's account: %q", writes)
	assert.LessOrEqual(t, len(reads), 10, "%q", reads)
}

func split(requests []harness.Request) (reads, writes []string) {
	for _, request := range requests {
		if request.Method == "GET" {
			reads = append(reads, request.Path)
		} else {
			writes = append(writes, request.Method+" "+request.Path)
		}
	}
	return reads, writes
}

func TestOneEventMakesTheSameRequestsInAFleetOfAnySize(t *testing.T) {
	h := begin(t, 0)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 5)
	costs := func(size string, others int) map[string]int {
		repo.Seed(h, repo.Workspaces(h, size, others))
		fleet.SeedSecrets(h, size, others)
		secret, consumer := story.Secret(h, size, "key", "one"), repo.Workspaces(h, size+"-consumer", 1)
		consumer[0].Spec.VariableSetRef = story.Refs(size)
		h.Create(secret, story.Set(h, size, story.FromSecret("password", size, "key")))
		repo.Seed(h, consumer)

		cost := map[string]int{}
		count := func(what, name string, build func(host.Env) host.Handler, e event.Event) {
			before := len(h.AllRequests())
			require.NoError(t, build(h.Env(name))(t.Context(), e))
			cost[what] = len(h.AllRequests()) - before
			require.NotZero(t, cost[what], what)
		}
		count("a Workspace at rest", routes.Workspace, workspace.New, h.Event("objects", kube.VerbUpdate, consumer[0]))
		all := h.AllRequests()
		for _, request := range all[len(all)-cost["a Workspace at rest"]:] {
			assert.NotContains(t, request.Query, "labelSelector",
				"a list by label takes longer in a large namespace: %s", request.Path)
		}
		count("an unrelated Secret", routes.VariableSet, variableset.New,
			h.Event("references", kube.VerbUpdate, story.Secret(h, size+"-0", "", "")))
		h.Edit(secret, func() { secret.Data["key"] = []byte("two") })
		count("a rotation", routes.VariableSet, variableset.New, h.Event("references", kube.VerbUpdate, secret))
		require.Equal(t, api.TriggerVariables, story.Current(h, consumer[0].Name).Status.CurrentRunTrigger)
		added := repo.Workspaces(h, size+"-new", 1)[0]
		h.Create(added)
		count("a new Workspace", routes.Workspace, workspace.New, h.Event("objects", kube.VerbAdd, added))
		return cost
	}
	assert.Equal(t, costs("small", 2), costs("large", 40))
}

func TestPingsCostAFleetAtRestNoWriteAndNoReadOfItsOwn(t *testing.T) {
	h := begin(t, 20)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 5)
	var costs []map[string]int
	for round, count := range []int{2, 40} {
		repo.Seed(h, repo.Workspaces(h, fmt.Sprint("round", round), count))
		functions := fleet.Start(h, 1)
		functions.Tick()
		functions.Send(routes.Schedule, fleet.Ping(h, true))
		requests := functions.Settle()
		functions.Stop()
		assert.Zero(t, requests.Writes(), "%v", requests.Tally())
		costs = append(costs, requests.Tally())
	}
	assert.Equal(t, costs[0], costs[1])
}
