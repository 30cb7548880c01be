//go:build e2e && timing

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// TestTimingOfACheck measures, in turns, runs whose one check does nothing.
func TestTimingOfACheck(t *testing.T) {
	const repeats = 7
	c := connectForSteps(t)
	checks := map[string][]api.Step{
		"no step":            nil,
		"the runner's image": {{Name: "check", When: api.AfterPlan, Command: []string{"true"}}},
		"its own image": {
			{Name: "check", When: api.AfterPlan, Command: []string{"inspector"}, Image: inspectorImage},
		},
	}
	for _, repository := range []string{"public", "private"} {
		s := c.newStory(t, repository)
		if repository == "private" {
			s.useSSH(t)
		}
		s.begin(t, moduleOf(`"one"`))
		s.awaitApplied(t, "one")
		times := map[string][]time.Duration{}
		for range repeats {
			for name, steps := range checks {
				s.setProjectSteps(t, steps...)
				times[name] = append(times[name], s.timeOneRun(t))
			}
		}
		for name, all := range times {
			slices.Sort(all)
			t.Logf("%s repository, %s: median %s of %v", repository, name, all[repeats/2], all)
		}
	}
}

func (s *story) timeOneRun(t *testing.T) time.Duration {
	ws, began := s.workspace(t), time.Now()
	number := ws.Status.Run.Number + 1
	require.NoError(t, s.client.Patch(background, ws,
		fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"%d"}}}`, api.AnnotationReconcileRequest, number)))
	require.Eventually(t, func() bool {
		run := s.workspace(t).Status.Run
		return run.Number == number && run.Result() == api.ResultNoChanges
	}, patience, 50*time.Millisecond)
	return time.Since(began).Round(10 * time.Millisecond)
}
