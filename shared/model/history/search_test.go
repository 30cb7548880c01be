package history

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
		assert.Equal(t, test.want, listsOnlySome(test.record), name)
	}
}
