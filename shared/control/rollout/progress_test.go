package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func TestARolloutIsCompleteOnlyWhenEveryStepHasTheCommit(t *testing.T) {
	rollout := &api.Rollout{}
	for _, step := range []string{"dev", "prod"} {
		rollout.Spec.Strategy.Steps = append(rollout.Spec.Strategy.Steps,
			api.RolloutStep{Name: step, Selector: metav1.LabelSelector{MatchLabels: map[string]string{"step": step}}})
	}
	in := func(step, ref, commit string) api.Workspace {
		ws := member(step, ref, commit).Workspace
		ws.Labels = map[string]string{"step": step}
		return *ws
	}
	for want, later := range map[[2]any]api.Workspace{
		{1, "Step prod is waiting for prod. Workspace dev is at commit B, and prod at A."}: in("prod", "main", "A"),
		{2, "Every step has applied."}: in("prod", "main", "B"),
	} {
		status, granted := Progress(rollout, []api.Workspace{in("dev", "main", "B"), later})
		assert.Equal(t, want, [2]any{int(status.CurrentStep), status.Message})
		assert.Equal(t, status.CurrentStep-1, status.Steps[1].Done)
		assert.Len(t, granted, 2)
	}
	status, _ := Progress(rollout, []api.Workspace{in("dev", "main", "B"), in("prod", "release", "A")})
	assert.Equal(t, api.ReasonRolloutCompleted, status.Reason, "another ref has commits of its own")
}
