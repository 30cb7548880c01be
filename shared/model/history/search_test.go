package history

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
)

func TestWhichRecordsMayHideAResource(t *testing.T) {
	one, two := &api.PlanSummary{Create: 1}, &api.PlanSummary{Create: 1, Delete: 1}
	listed := []string{"create a.b"}
	for name, test := range map[string]struct {
		record api.Record
		want   bool
	}{
		"all are listed":  {api.Record{Action: api.ActionApply, Summary: one, Changes: listed}, false},
		"some are listed": {api.Record{Action: api.ActionApply, Summary: two, Changes: listed}, true},
		"none is listed":  {api.Record{Action: api.ActionDestroy, Summary: one}, true},
		"a list was cut":  {api.Record{Action: api.ActionDenial, Changes: listed, MoreChanges: 1}, true},
		"an approval":     {api.Record{Action: api.ActionApproval, Summary: one}, false},
	} {
		_, isWhole := ChangesOf(test.record)
		assert.Equal(t, test.want, !isWhole, name)
	}
}

func TestWhatASearchCreditsARecordWith(t *testing.T) {
	var changes []string
	for i := range 200 {
		changes = append(changes, fmt.Sprintf("update x.db_replica[%d]", i))
	}
	long, short := changelist.Pack(append(changes, "update x.db")), []string{"update x.db"}
	for name, test := range map[string]struct {
		record  api.Record
		matched []string
		what    string
	}{
		"another resource": {api.Record{Result: api.ResultApplied, Changes: changes[:1]}, nil, ""},
		"past the 50th": {api.Record{
			Result: api.ResultApplied, Changes: long.First, MoreChanges: long.More, PackedChanges: long.Packed,
		}, short, "1 to update"},
		"it failed after that change": {
			api.Record{Result: api.ResultFailed, Changes: short, ChangesMade: true}, short,
			"made or began 1; the plan had 1 to update",
		},
		"it failed before any": {api.Record{Result: api.ResultFailed, ChangesMade: true}, nil, ""},
		"it was cut off": {
			api.Record{Result: api.ResultFailed, Changes: short}, []string{"update x.db (not confirmed)"},
			"not known; the plan had 1 to update",
		},
		"a freeze stopped it": {api.Record{Result: api.ResultDiscarded, Changes: short}, nil, ""},
	} {
		test.record.Action, test.record.Summary = api.ActionApply, &api.PlanSummary{HasChanges: true, Update: 1}
		var found Found
		Search{Resource: "x.db"}.take(api.History{Records: []api.Record{test.record}}, &found)
		assert.Zero(t, found.Unsearchable, name)
		if test.matched == nil {
			assert.Empty(t, found.Entries, name)
		} else if assert.Len(t, found.Entries, 1, name) {
			entry := found.Entries[0]
			assert.Equal(t, []any{test.matched, test.what}, []any{entry.Matched, entry.What()}, name)
			assert.Nil(t, entry.PackedChanges, name)
		}
	}
}
