package chat

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
)

func TestWhatChatSaysOfDriftAndWarnings(t *testing.T) {
	for name, test := range map[string]struct {
		run  events.Run
		want []string
	}{
		"a drift check names resources, and no author": {
			events.Run{
				Trigger: api.TriggerScheduled, Drift: []string{"a.b", "a.c (deleted)"},
				Summary: &api.PlanSummary{HasChanges: true, Update: 3, Drifted: 3},
			},
			[]string{
				"A drift check, at commit 4be1c07d.", "3 to update.",
				"Changed outside the engine: a.b, a.c (deleted) and 1 more.",
			},
		},
		"changes from elsewhere are not called drift": {
			events.Run{
				Trigger: api.TriggerScheduled, Changes: []string{"update a.b"},
				Summary: &api.PlanSummary{HasChanges: true, Update: 1},
			},
			[]string{"A drift check, at commit 4be1c07d.", "1 to update.", "Its plan begins: update a.b."},
		},
		"failed checks and warnings are counted": {
			events.Run{Summary: &api.PlanSummary{HasChanges: true, Create: 1, FailedChecks: 1, Warnings: 2}},
			[]string{"Commit 4be1c07d by alice: Resize", "1 to create. 1 failed check, 2 warnings."},
		},
		"also without changes": {
			events.Run{Summary: &api.PlanSummary{FailedChecks: 2}, Message: "No changes."},
			[]string{"Commit 4be1c07d by alice: Resize", "2 failed checks. No changes."},
		},
	} {
		test.run.Commit, test.run.Author, test.run.Subject = "4be1c07d52aa", "alice", "Resize"
		told := []Event{{Topic: "drift", Run: test.run}}
		_, groups := digest(told, 1)
		assert.Equal(t, test.want, groups[0].lines, name)
		for _, kind := range []api.NotifierType{api.NotifierSlack, api.NotifierTeams} {
			assert.Contains(t, string(Message(kind, told)), test.want[len(test.want)-1], name)
		}
	}
}
