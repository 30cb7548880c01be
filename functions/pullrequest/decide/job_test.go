package decide

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// queuedForAnHour is a preview whose Run is older than its patience.
func queuedForAnHour() *Step {
	run := &api.Run{Spec: api.RunSpec{Preview: &api.PreviewOrder{}}}
	run.CreationTimestamp = metav1.NewTime(noon.Add(-time.Hour))
	status := api.PreviewStatus{RunID: "p1", Summary: api.Summary{Phase: api.PhasePending}}
	return NewStep(&api.Preview{Status: status},
		execution.Facts{Kind: runprotocol.KindOf(run, runprotocol.Plan), Run: run})
}

func TestAPreviewThatQueuedOutlastsASetbackThatMayPass(t *testing.T) {
	for lasts, want := range map[bool]api.Phase{false: api.PhasePending, true: api.PhaseFailed} {
		step := queuedForAnHour()
		step.Job.Setback = execution.Setback{Message: "No token.", Lasts: lasts}
		step.Launched(noon)
		assert.Equal(t, want, step.Status.Phase)
	}
}

func TestAPreviewSaysWhyItsPodWaitsUntilItStarts(t *testing.T) {
	step := queuedForAnHour()
	step.Job.Job, step.Job.Pods = &batchv1.Job{}, make([]corev1.Pod, 1)
	step.Job.Pods[0].Status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable},
	}
	step.Observe(noon)
	assert.Contains(t, step.Status.Message, "No node can run")
	step.Job.Run.Status.Plan = &api.Report{}
	step.Observe(noon)
	assert.Equal(t, "Planning.", step.Status.Message)
}

func TestAPreviewEndsAsItsPlanWasJudged(t *testing.T) {
	deletes := &api.PlanSummary{HasChanges: true, Delete: 1}
	for name, test := range map[string]struct {
		summary *api.PlanSummary
		policy  api.ChangePolicy
		action  api.PolicyAction
		result  api.Result
		applies bool
	}{
		"no changes":      {&api.PlanSummary{}, api.PolicyFullControl, "", api.ResultNoChanges, false},
		"changes":         {deletes, api.PolicyFullControl, "", api.ResultObserved, true},
		"an Audit policy": {deletes, api.PolicyFullControl, "Audit", api.ResultObserved, true},
		"a Deny policy":   {deletes, api.PolicyFullControl, "Deny", api.ResultDenied, false},
		"too much":        {deletes, api.PolicyCreateOnly, "", api.ResultDenied, false},
		"only observed":   {deletes, api.PolicyObserve, "", api.ResultObserved, false},
		"no plan":         {nil, api.PolicyFullControl, "", api.ResultFailed, false},
	} {
		step := queuedForAnHour()
		run := step.Job.Run
		run.Spec.Policy, run.Status.Summary = test.policy, test.summary
		run.Status.Plan = &api.Report{Verdict: api.VerdictSucceeded}
		if test.action != "" {
			run.Status.Violations = []api.Finding{{Action: test.action}}
		}
		step.Observe(noon)
		ofFormat2 := step.Status.DeepCopy()
		if ofFormat2.Found != nil {
			ofFormat2.Found.Result = ""
		}
		migrate.Preview(ofFormat2)
		for _, status := range []*api.PreviewStatus{&step.Status, ofFormat2} {
			assert.Equal(t, test.result, OutcomeOf(status, noon).Result, name)
			assert.Equal(t, test.applies, WouldApply(status), name)
		}
	}
}
