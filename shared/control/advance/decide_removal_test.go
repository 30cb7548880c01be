package advance

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/due"
)

func setAside(f *facts) {
	inSet(f)
	f.ws.Annotations[api.AnnotationClaimRemoved] = "B"
}

func TestWhatARemovedRootStarts(t *testing.T) {
	folderGone := func(f *facts) { f.ws.Status.Removed = &api.Removal{Commit: "B"} }
	muchLater := func(f *facts) { f.now = f.now.Add(time.Hour) }
	withoutRuns := func(f *facts) { f.ws.Status = api.WorkspaceStatus{} }
	named := annotated(api.AnnotationAppliedCommit, strings.Repeat("a", 40))
	for name, test := range map[string]struct {
		edits []edit
		want  api.Trigger
	}{
		"no drift check":                     {[]edit{folderGone, muchLater}, ""},
		"no rotation":                        {[]edit{folderGone, rotated}, ""},
		"a commit may bring the folder back": {[]edit{folderGone, pushed("C")}, api.TriggerRevision},
		"and so may an edit":                 {[]edit{folderGone, edited}, api.TriggerConfiguration},
		"a member waits for its set":         {[]edit{setAside, pushed("C"), edited, muchLater}, ""},
		"a restored one plans its commit":    {[]edit{setAside, withoutRuns, named}, api.TriggerRestore},
		"and never the branch":               {[]edit{setAside, withoutRuns}, ""},
	} {
		status := decide(atRestAfter(test.edits...)).status
		if test.want == "" {
			assert.Equal(t, api.ReasonRemoved, status.Reason, name)
			assert.Equal(t, status.Outbox.Pending(), status.Due != due.Never, name)
		} else if assert.True(t, status.Run.HasJob(), name) {
			assert.Equal(t, test.want, status.CurrentRunTrigger, name)
			assert.Equal(t, test.want == api.TriggerRestore, status.Run.Policy.Observes(), name)
		}
	}
}

func TestARemovalDiscardsAnApprovedPlan(t *testing.T) {
	status := decide(atRestAfter(finishedPlan, parked, approved, setAside)).status
	assert.Equal(t, api.ResultDiscarded, status.Run.Result())
	assert.Contains(t, status.Message, "its root was removed")
}
