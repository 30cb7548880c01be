package workspace

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestOnlyAJobThatIsWaitedForLeadsToAPass(t *testing.T) {
	for name, test := range map[string]struct {
		stage                api.Stage
		runID                string
		gone, deleting, over bool
	}{
		"the current Job changes":           {stage: api.StagePlanning, runID: "r2"},
		"the current Job is deleted":        {stage: api.StageApplying, runID: "r2", gone: true},
		"an earlier Job's event is retried": {stage: api.StagePlanning, runID: "r1"},
		"a deletion waits for any Job":      {stage: api.StageEnded, runID: "r1", gone: true, deleting: true},
		"an earlier Job is pruned":          {stage: api.StagePlanning, runID: "r1", gone: true, over: true},
		"the plan waits":                    {stage: api.StagePlanned, runID: "r2", over: true},
		"the run has ended":                 {stage: api.StageEnded, runID: "r2", over: true},
	} {
		ws := &api.Workspace{Status: api.WorkspaceStatus{CurrentRunID: "r2", Run: &api.RunProgress{Stage: test.stage}}}
		if test.deleting {
			ws.DeletionTimestamp = new(metav1.Unix(1, 0))
		}
		job := &metav1.ObjectMeta{Labels: map[string]string{api.LabelRunID: test.runID}}
		assert.Equal(t, test.over, isOver(ws, job, test.gone), name)
	}
}
