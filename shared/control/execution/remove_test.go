package execution

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestWhichJobsGoWhenRunsArePruned(t *testing.T) {
	failed := []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	succeeded := &api.Report{Verdict: api.VerdictSucceeded}
	for name, test := range map[string]struct {
		runID           string
		conditions      []batchv1.JobCondition
		apply           *api.Report
		isSurplus, goes bool
	}{
		"it has ended": {"r1", failed, nil, false, true},
		"its runner succeeded, and it has yet to say so": {"r1", nil, succeeded, false, true},
		"its runner may still be at work":                {"r1", nil, &api.Report{}, false, false},
		"it has not ended, and its Run goes":             {"r1", nil, nil, true, true},
		"it is another run's":                            {"r2", failed, succeeded, true, false},
	} {
		client := memapi.New(time.Now)
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "job", Labels: map[string]string{
			api.LabelRunID: test.runID, api.LabelJobType: names.JobApply,
		}}}
		run := &api.Run{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "run"}, Spec: api.RunSpec{ID: "r1"}}
		require.NoError(t, client.Create(t.Context(), job))
		require.NoError(t, client.Create(t.Context(), run))
		job.Status.Conditions, run.Status = test.conditions, api.RunStatus{Plan: succeeded, Apply: test.apply}
		var surplus []api.Run
		if test.isSurplus {
			surplus = []api.Run{*run}
		}
		require.NoError(t, Prune(t.Context(), client, []batchv1.Job{*job}, []api.Run{*run}, surplus))
		assert.Equal(t, test.goes, len(client.All("Job")) == 0, name)
		assert.Equal(t, test.isSurplus, len(client.All("Run")) == 0, name)
	}
}
