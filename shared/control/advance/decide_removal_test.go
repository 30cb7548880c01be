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
	aboutToGo := func(f *facts) { f.ws.Annotations[api.AnnotationClaimReleased] = "true" }
	for _, removal := range []edit{setAside, aboutToGo} {
		status := decide(atRestAfter(finishedPlan, parked, approved, inSet, removal)).status
		assert.Equal(t, api.ResultDiscarded, status.Run.Result())
		assert.Contains(t, status.Message, "its root was removed")
	}
}

func TestWhatAFailedPlanSaysOfTheRoot(t *testing.T) {
	failed := func(f *facts) {
		finishedPlan(f)
		f.run.Status.Plan.Verdict, f.run.Spec.WorkspaceSpec = api.VerdictFailed, f.ws.Spec
	}
	lacking := func(f *facts) { f.run.Status.LacksRoot = true }
	wasRemoved := func(f *facts) { f.ws.Status.Removed = &api.Removal{Commit: "A"} }
	onAnotherBranch := func(f *facts) { f.ws.Status.LastSuccess.Inputs.Ref, f.ws.Status.Run.Inputs.Ref = "main", "old" }
	unfetched := func(f *facts) { f.ws.Status.Run.Commit, f.run.Status.Commit = "", "" }
	for name, test := range map[string]struct {
		edits     []edit
		isRemoved bool
	}{
		"its folder has gone":         {[]edit{failed, lacking}, true},
		"another branch never had it": {[]edit{failed, lacking, onAnotherBranch}, false},
		"it is back, with a fault":    {[]edit{failed, wasRemoved}, false},
		"git did not answer":          {[]edit{failed, wasRemoved, unfetched}, true},
	} {
		assert.Equal(t, test.isRemoved, decide(atRestAfter(test.edits...)).status.Removed != nil, name)
	}

	f := atRestAfter(failed, wasRemoved, unfetched)
	f.ws.Status = decide(f).status
	f.now = f.now.Add(time.Hour)
	assert.Equal(t, api.TriggerRetry, decide(f).status.CurrentRunTrigger)
}

func TestADestroyThatWasAskedForAndNeverCameStillNeedsApproval(t *testing.T) {
	f := atRestAfter(annotated(api.AnnotationRemoval, api.RemovalDestroy))
	f.ws.Spec.DeletionPolicy = api.DeletionDestroy
	f.tidyRemoval(f.ws.Annotations)
	assert.Contains(t, f.ws.Annotations, api.AnnotationRemoval)
}
