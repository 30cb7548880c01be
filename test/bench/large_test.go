//go:build bench

package bench_test

import (
	"context"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/require"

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

// cost is what one thing took, in a fleet of one size.
type cost struct {
	times            []time.Duration
	memory           []float64
	requests, writes int
}

const (
	eventNew    = "a new Workspace"
	eventAtRest = "a Workspace at rest"
	eventSecret = "an unrelated Secret"
	bareList    = "A bare list of Workspaces by label that finds none"
	tick        = "An idle tick"
	sweep       = "A full sweep"
)

// large keeps everything in one namespace, Project and repository, which is the worst case for selectors.
func large(t *testing.T) {
	h := withProject(harness.Alone(t))
	repo := fleet.NewRepository(h, 500)
	grow := func(name string, more int) map[string]*cost {
		t.Log("seeding took", timeOf(func() {
			repo.Seed(h, repo.Workspaces(h, name, more))
			fleet.SeedSecrets(h, name, more)
		}))
		costs := pingCosts(h)
		maps.Copy(costs, eventCosts(h, repo, name))
		return costs
	}
	small, big := grow("small", 1000), grow("big", 9000)

	for _, about := range []string{eventNew, eventAtRest, eventSecret} {
		reportRatio(t, "One event among 10,000: "+about, big[about].times, "among 1,000", small[about].times, 1.5)
		here, there := big[about].requests, small[about].requests
		report(t, line{"Its requests", fmt.Sprint(here), fmt.Sprint("among 1,000: ", there), "the same", here == there})
	}
	report(t, line{
		measure: bareList + ", among 10,000", result: show(big[bareList].times),
		baseline: "among 1,000: " + show(small[bareList].times),
	})
	for _, ping := range []string{tick, sweep} {
		reportRatio(t, ping+" at 10,000", big[ping].times, "at 1,000", small[ping].times,
			map[string]float64{tick: 1.5, sweep: 10}[ping])
		describe := func(c *cost) string {
			return fmt.Sprintf("%.0f MiB, %d requests, %d writes", median(c.memory), c.requests, c.writes)
		}
		report(t, line{"Its memory and requests", describe(big[ping]), "at 1,000: " + describe(small[ping]),
			"100 MiB, no writes", median(big[ping].memory) < 100 && big[ping].writes == 0})
	}
}

// pingCosts counts requests in this process, and takes time and memory from a fresh process of the real binary.
func pingCosts(h *harness.H) map[string]*cost {
	const pings = 5
	costs, schedule := map[string]*cost{tick: {}, sweep: {}}, programOf(h, routes.Schedule)
	functions := fleet.Serve(h)
	defer functions.Stop()
	functions.Send(routes.Schedule, fleet.Ping(h, true)) // It tidies up after the Workspaces of the round before.
	functions.Settle()
	for name, c := range costs {
		ping := fleet.Ping(h, name == sweep)
		functions.Send(routes.Schedule, ping)
		requests := functions.Settle()
		c.requests, c.writes = len(requests), requests.Writes()
		for range pings {
			_, memory := schedule.ask(h.T, func(url string) (err error) {
				c.times = append(c.times, timeOf(func() { err = relay.Post(nil, url)(h.T.Context(), ping) }))
				return err
			})
			c.memory = append(c.memory, memory)
		}
	}
	return costs
}

// eventCosts times a warm handler from an event to its answer.
func eventCosts(h *harness.H, repo fleet.Repository, prefix string) map[string]*cost {
	const events = 21
	workspaces, sets := workspace.New(h.Env(routes.Workspace)), variableset.New(h.Env(routes.VariableSet))
	costs := map[string]*cost{eventNew: {}, eventAtRest: {}, eventSecret: {}, bareList: {}}
	handle := func(c *cost, handler host.Handler, e event.Event) {
		// The API server renews its list cache at most ten times a second. Waiting for that would hide what size costs.
		time.Sleep(150 * time.Millisecond)
		before := len(h.AllRequests())
		c.times = append(c.times, timeOf(func() { require.NoError(h.T, handler(h.T.Context(), e)) }))
		c.requests = len(h.AllRequests()) - before
	}
	for i, ws := range repo.Workspaces(h, prefix+"-new", events) {
		seeded := fmt.Sprint(prefix, "-", i+1)
		handle(costs[eventAtRest], workspaces, h.Event("objects", kube.VerbUpdate, story.Current(h, seeded)))
		handle(costs[eventSecret], sets, h.Event("references", kube.VerbUpdate, story.Secret(h, seeded, "", "")))
		handle(costs[bareList], func(context.Context, event.Event) error {
			h.List("absent", &api.WorkspaceList{})
			return nil
		}, event.New())
		h.Create(ws)
		handle(costs[eventNew], workspaces, h.Event("objects", kube.VerbAdd, ws))
		require.Len(h.T, story.Jobs(h, ws.Name, names.JobPlan), 1)
		require.NoError(h.T, h.Client.Patch(h.T.Context(), ws, []byte(`{"metadata":{"finalizers":null}}`)))
		story.Delete(h, ws)
	}
	var runs api.RunList
	h.Eventually("the garbage collector", func() bool {
		require.NoError(h.T, h.Client.List(h.T.Context(), kube.Query{Fields: "status.result="}, &runs))
		return len(runs.Items) == 0
	})
	return costs
}
