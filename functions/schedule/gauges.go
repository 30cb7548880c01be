package schedule

import (
	"context"
	"maps"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

// census counts the Workspaces that a sweep reads anyway, by namespace and then by Project.
type census map[string]map[string]map[explain.State]tally

type tally struct {
	count  int
	oldest time.Duration
}

func (c census) add(ws *api.Workspace, now time.Time) {
	if c[ws.Namespace] == nil {
		c[ws.Namespace] = map[string]map[explain.State]tally{}
	}
	projects, project := c[ws.Namespace], ws.Spec.ProjectRef.Name
	if projects[project] == nil {
		projects[project] = map[explain.State]tally{}
	}
	for state, since := range explain.Signals(ws) {
		before := projects[project][state]
		projects[project][state] = tally{before.count + 1, max(before.oldest, now.Sub(since))}
	}
}

// gauges gives every state of every Project, so that a count which has fallen is reported as zero.
func (c census) gauges() []telemetry.Gauge {
	counts := telemetry.Gauge{Name: "magos.workspaces", Unit: "{workspace}", Description: "Workspaces in each state"}
	waits := telemetry.Gauge{
		Name: "magos.workspaces.oldest_wait", Unit: "s", Description: "The age of the oldest wait of each kind",
	}
	states := slices.Concat(explain.States, []explain.State{explain.Frozen, explain.Queued})
	for namespace, projects := range c {
		for project, tallies := range projects {
			for _, state := range states {
				labels := map[string]string{"namespace": namespace, "project": project, "state": string(state)}
				counts.Points = append(counts.Points,
					telemetry.Point{Labels: labels, Value: float64(tallies[state].count)})
				if slices.Contains(explain.Waits, state) {
					waits.Points = append(waits.Points,
						telemetry.Point{Labels: labels, Value: tallies[state].oldest.Seconds()})
				}
			}
		}
	}
	return []telemetry.Gauge{counts, waits}
}

// pinged is a time and not an age, because an age would stand still once nobody reports.
func pinged(ping string, now time.Time) telemetry.Gauge {
	return telemetry.Gauge{
		Name: "magos.ping.last_timestamp", Unit: "s", Description: "When a tick or a sweep last read the Workspaces",
		Points: []telemetry.Point{{Labels: map[string]string{"ping": ping}, Value: float64(now.Unix())}},
	}
}

// report says nothing after a list that failed: a part of the fleet would pass for all of it, and silence is an alert.
func (r *workspaceRound) report(ctx context.Context) error {
	if !r.listed {
		return nil
	}
	gauges := []telemetry.Gauge{pinged(r.ping, r.env.Now())}
	if r.census != nil {
		for _, namespace := range slices.Sorted(maps.Keys(r.census)) {
			if managed, err := r.env.Manages(ctx, namespace); err != nil {
				return err
			} else if !managed {
				delete(r.census, namespace)
			}
		}
		gauges = append(gauges, r.census.gauges()...)
	}
	telemetry.Report(ctx, r.ping, gauges...)
	return nil
}
