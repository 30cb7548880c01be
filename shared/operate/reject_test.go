package operate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func runAt(stage api.Stage, result api.Result) *api.Workspace {
	ws := &api.Workspace{Status: api.WorkspaceStatus{CurrentRunID: "r2", Run: &api.RunProgress{Stage: stage}}}
	if result != "" {
		ws.Status.Run.Outcome = &api.Outcome{Result: result}
	}
	return ws
}

func runWith(result api.Result, apply *api.Report) *api.Run {
	return &api.Run{Status: api.RunStatus{Outcome: api.Outcome{Result: result}, Apply: apply}}
}

func TestWhatARejectionWrites(t *testing.T) {
	held, released := runAt(api.StagePlanned, ""), runAt(api.StageApplying, "")
	told := held.DeepCopy()
	told.Annotations = map[string]string{api.AnnotationRejected: "r2"}
	for name, test := range map[string]struct {
		ws      *api.Workspace
		run     *api.Run
		runID   string
		writes  bool
		refusal string
	}{
		"planning":            {runAt(api.StagePlanning, ""), nil, "r2", true, ""},
		"held":                {held, nil, "r2", true, ""},
		"released":            {released, runWith("", nil), "r2", true, ""},
		"applying":            {released, runWith("", &api.Report{Pod: "p"}), "r2", false, "too late"},
		"applied":             {runAt(api.StageEnded, api.ResultApplied), nil, "r2", false, "has ended as Applied"},
		"a repeat":            {told, nil, "r2", false, ""},
		"a later repeat":      {runAt(api.StageEnded, api.ResultRejected), nil, "r2", false, ""},
		"a much later repeat": {held, runWith(api.ResultRejected, nil), "r1", false, ""},
		"another run":         {held, nil, "r9", false, "not the latest"},
	} {
		annotations, err := rejection(test.ws, test.run, test.runID)
		assert.Equal(t, test.writes, annotations != nil, name)
		if test.refusal == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, test.refusal, name)
		}
	}
}

func TestOnlyTheReservationSaysWhetherARejectionCameInTime(t *testing.T) {
	for name, test := range map[string]struct {
		run             *api.Run
		settled, isLate bool
	}{
		"the Run cannot be read": {nil, false, false},
		"nobody has reserved":    {runWith("", nil), false, false},
		"a function has":         {runWith("", &api.Report{Verdict: api.VerdictCancelled}), true, false},
		"a runner has":           {runWith("", &api.Report{Pod: "p"}), true, true},
		"it has applied":         {runWith(api.ResultApplied, &api.Report{Pod: "p"}), true, true},
		"it ended without":       {runWith(api.ResultFailed, nil), true, false},
	} {
		settled, err := raceForApply(test.run, explain.WaitingPlan{})
		assert.Equal(t, []bool{test.settled, test.isLate}, []bool{settled, err != nil}, name)
	}
}

func TestWhichOperationARequestRepeats(t *testing.T) {
	operation := func(request, runID string, result api.Result) []api.Operation {
		return []api.Operation{{
			ObjectMeta: metav1.ObjectMeta{UID: "uid", Annotations: map[string]string{api.AnnotationRequest: request}},
			Status:     api.OperationStatus{RunID: runID, Result: result},
		}}
	}
	open, ended := runAt(api.StagePlanned, ""), runAt(api.StageEnded, api.ResultRejected)
	assert.NotNil(t, openRequest(open, operation("same", "", ""), "same"), "a queued one")
	assert.NotNil(t, openRequest(open, operation("same", "r2", ""), "same"), "a planned one")
	assert.Nil(t, openRequest(open, operation("other", "", ""), "same"))
	assert.Nil(t, openRequest(open, operation("same", "r1", api.ResultApplied), "same"))
	assert.Nil(t, openRequest(ended, operation("same", "r2", ""), "same"), "one that is yet to hear of its end")

	assert.Equal(t, nameOfRequest(nil, "same"), nameOfRequest(operation("other", "", ""), "same"))
	assert.NotEqual(t, nameOfRequest(nil, "same"), nameOfRequest(operation("same", "r1", api.ResultApplied), "same"))
}

func TestWhichFreezeARequestRepeats(t *testing.T) {
	now := time.Now()
	until := func(span time.Duration) api.FreezeSpec {
		return api.FreezeSpec{Reason: "r", Until: new(metav1.NewTime(now.Add(span)))}
	}
	assert.True(t, repeats(api.FreezeSpec{Reason: "r"}, api.FreezeSpec{Reason: "r"}))
	assert.True(t, repeats(until(time.Hour+20*time.Second), until(time.Hour)))
	assert.False(t, repeats(until(2*time.Hour), until(time.Hour)))
	assert.False(t, repeats(api.FreezeSpec{Reason: "r"}, until(time.Hour)))
	assert.False(t, repeats(api.FreezeSpec{Reason: "r", Project: "p"}, api.FreezeSpec{Reason: "r"}))
}
