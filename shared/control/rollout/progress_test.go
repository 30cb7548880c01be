package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestARemovedMemberHoldsNoStepAndMayStillRun(t *testing.T) {
	rollout := &api.Rollout{}
	rollout.Spec.Strategy.Steps = []api.RolloutStep{{Name: "all"}}
	gone := api.Workspace{Status: api.WorkspaceStatus{Removed: &api.Removal{Commit: "B"}}}
	gone.Name = "gone"
	status, granted := Progress(rollout, []api.Workspace{*member("a", "main", "A").Workspace, gone})
	assert.Equal(t, api.ReasonRolloutCompleted, status.Reason)
	assert.Equal(t, map[string]bool{"a": true, "gone": true}, granted)
}
