package decide

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAConsumerThatRanOnlyForItsOwnFilesHasMoreToApply(t *testing.T) {
	for name, test := range map[string]struct {
		held         string
		final, ended bool
		after        time.Duration
		outstanding  int
	}{
		"it is held":             {held: "Suspended.", after: time.Hour, outstanding: 1},
		"it is held for good":    {held: "Suspended.", after: followFor + time.Hour, ended: true, outstanding: 1},
		"no second run comes":    {after: time.Hour, ended: true, outstanding: 1},
		"it has all the outputs": {final: true, ended: true},
	} {
		previews := []*api.Preview{{Status: api.PreviewStatus{Upstream: []string{"vpc.id"}, Merged: &api.MergedRun{
			RunID: "r1", Stage: api.StageEnded, Result: api.ResultApplied, Held: test.held, Final: test.final,
		}}}}
		ended := MergeHasEnded(&api.Merge{Time: stored(noon), QuietSince: new(stored(noon))}, previews,
			noon.Add(test.after))
		assert.Equal(t, test.ended, ended, name)
		assert.Equal(t, test.outstanding, appliesOf(previews, ended).outstanding, name)
	}
}
