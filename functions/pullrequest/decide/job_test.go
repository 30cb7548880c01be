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
