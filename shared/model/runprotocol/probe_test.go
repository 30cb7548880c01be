package runprotocol

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestOnlyAWholeAnswerToTheOrderCountsAsNothingFound(t *testing.T) {
	order := &api.Run{Spec: api.RunSpec{ID: "r2-a", Footprint: api.Footprint{Tools: []api.UsedTool{{}}}}}
	read := func(code int32, message string) Finding {
		return ReadAnswer(order, &corev1.ContainerStateTerminated{ExitCode: code, Message: message}).Finding
	}
	const whole = `{"runID":"r2-a","finding":"nothing","sources":["Package"]}`
	assert.Equal(t, FoundNothing, read(0, whole))
	assert.Equal(t, FoundNoAnswer, read(137, whole))
	for _, message := range []string{
		"", "{}", "null", whole[:len(whole)-1], strings.Replace(whole, "r2", "r1", 1),
		strings.Replace(whole, "nothing", "hunter2", 1), strings.Replace(whole, "Package", "hunter2", 1),
		strings.Replace(whole, `"Package"`, "", 1),
	} {
		assert.Equal(t, FoundNoAnswer, read(0, message), message)
	}
}

func TestWhateverDiffersFromTheBasisIsAFinding(t *testing.T) {
	summary := &api.PlanSummary{}
	for _, test := range []struct {
		found api.RunStatus
		want  Finding
	}{
		{api.RunStatus{Summary: summary}, FoundNothing},
		{api.RunStatus{}, FoundFault},
		{api.RunStatus{Summary: &api.PlanSummary{HasChanges: true}}, FoundChanges},
		{api.RunStatus{Summary: summary, Commit: "B"}, FoundNewSource},
		{api.RunStatus{Summary: summary, Watch: &api.Watch{}}, FoundNewSource},
		{api.RunStatus{Summary: summary, Dependencies: &api.Dependencies{}}, FoundNewSource},
		{api.RunStatus{Summary: summary, State: &api.StateInfo{}}, FoundNewState},
		{api.RunStatus{Summary: summary, Violations: []api.Finding{{}}}, FoundNewVerdicts},
		{api.RunStatus{Summary: summary, Footprint: api.Footprint{Tools: []api.UsedTool{{}}}}, FoundNewTools},
		{api.RunStatus{Summary: summary, Outputs: []api.Output{{}}}, FoundWork},
		{api.RunStatus{Summary: summary, Secrets: []api.SecretEvidence{{}}}, FoundWork},
	} {
		assert.Equal(t, test.want, AnswerOf(&api.Run{Status: test.found}, &api.Run{}, nil).Finding)
	}
}
