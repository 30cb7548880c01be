package decide

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhenALocalPlanIsAbandoned(t *testing.T) {
	made, plan := time.Unix(1e9, 0), &api.LocalPlan{}
	plan.CreationTimestamp.Time = made
	queued, ended := &api.Preview{}, &api.Preview{}
	queued.Status.MarkWaiting(api.PhasePending, api.ReasonQueued, "")
	ended.Status.MarkReady(api.PhasePlanned, api.ReasonNoChanges, "")
	ended.Status.Conditions[0].LastTransitionTime.Inner.Time = made.Add(time.Hour)
	for limit, preview := range map[time.Duration]*api.Preview{
		10 * time.Minute: nil, 2 * time.Hour: queued, 70 * time.Minute: ended,
	} {
		assert.False(t, IsAbandoned(plan, preview, made.Add(limit)), limit)
		assert.True(t, IsAbandoned(plan, preview, made.Add(limit+time.Second)), limit)
	}
}
