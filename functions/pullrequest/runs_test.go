package pullrequest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestAPreviewsPodsSayWhatItsJobDoesNot(t *testing.T) {
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	killed := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137}}
	noImage := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}
	for name, test := range map[string]struct {
		report *api.Report
		age    time.Duration
		runner *corev1.ContainerState
		ended  bool
		stuck  string
	}{
		"at work":                 {&api.Report{}, time.Hour, &corev1.ContainerState{}, false, ""},
		"killed beside a sidecar": {&api.Report{}, 0, &killed, true, ""},
		"not yet slow":            {nil, 0, &noImage, false, ""},
		"with no image":           {nil, time.Hour, &noImage, false, api.ReasonImagePullFailed},
		"with no pod":             {nil, time.Hour, nil, false, api.ReasonPodRejected},
	} {
		client, now := memapi.New(time.Now), noon.Add(test.age)
		if test.runner != nil {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "pod", Labels: map[string]string{
				api.LabelRunID: "p1", api.LabelJobType: names.JobPreview,
			}}}
			require.NoError(t, client.Create(t.Context(), pod))
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{
				{Name: "proxy"}, {Name: names.JobPreview, State: *test.runner},
			}
			require.NoError(t, client.UpdateStatus(t.Context(), pod))
		}
		run := &api.Run{
			ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: names.Run("app", "p1")},
			Spec:       api.RunSpec{Workspace: "app", ID: "p1"},
		}
		require.NoError(t, client.Create(t.Context(), run))
		run.Status.Plan = test.report
		require.NoError(t, client.UpdateStatus(t.Context(), run))
		job := execution.Facts{Kind: decide.PreviewJob, Run: run, Job: &batchv1.Job{
			Status: batchv1.JobStatus{StartTime: new(metav1.NewTime(noon)), Active: 1, Ready: new(int32(0))},
		}}
		require.NoError(t, completeJob(t.Context(), client, &job, now))
		assert.Equal(t, test.ended, job.Observe(now).State == execution.Lost, name)
		assert.Equal(t, test.stuck, job.Observe(now).Reason, name)
	}
}
