package operate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhenFollowingGivesUpOnAHeldWorkspace(t *testing.T) {
	const holder = "r1-a"
	for name, c := range map[string]struct {
		request, runID, reason string
		blocked                bool
	}{
		"nobody has asked to lift the hold": {"", "", api.ReasonStateRescued, true},
		"a request names another run":       {api.AnnotationRestoreState, "r0-b", api.ReasonStateRescued, true},
		"no function has seen the restore":  {api.AnnotationRestoreState, holder, api.ReasonStateRescued, false},
		"the restore waits for a slot":      {api.AnnotationRestoreState, holder, api.ReasonQueued, false},
		"the acceptance waits for its step": {api.AnnotationAcceptState, holder, api.ReasonAwaitingRollout, false},
		"a fault keeps the restore back":    {api.AnnotationRestoreState, holder, api.ReasonUnresolvedVariables, true},
	} {
		var ws api.Workspace
		ws.Annotations = map[string]string{c.request: c.runID}
		ws.Status.Reason, ws.Status.Run = c.reason, &api.RunProgress{Number: 1, Stage: api.StageEnded}
		ws.Status.Recovery.Hold = &api.Hold{RunID: holder, Rescued: &api.Artifact{}}
		outOfPatience := follower{blockedSince: time.Now().Add(-2 * patience)}
		assert.Equal(t, c.blocked, outOfPatience.blocked(&ws), name)
	}
}
