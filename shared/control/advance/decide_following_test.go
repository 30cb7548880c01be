package advance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/following"
)

const pullURL = "https://git.example.com/a/b/pull/7"

func filesOf(command int64) *api.Unmerged {
	return &api.Unmerged{URL: pullURL, Commit: "H", Command: command, Files: &api.Artifact{}, BaseCommit: "A"}
}

// follows has both the record and the status say so.
func follows(change func(*api.Following)) edit {
	return func(f *facts) {
		entry := &following.Entry{Following: api.Following{URL: pullURL, Number: 7, Since: metav1.NewTime(noon)}}
		change(&entry.Following)
		f.desired.followed, f.ws.Status.Follows = entry, entry.DeepCopy()
	}
}

var (
	held      = follows(func(*api.Following) {})
	askedTo   = follows(func(f *api.Following) { f.Asked = filesOf(2) })
	inLine    = follows(func(f *api.Following) { f.Asked, f.Waits = filesOf(2), true })
	mayBeLost = doubting(api.Doubt{Reason: api.ReasonUndoesUnmerged, PullRequest: pullURL})
)

// appliedEarly is a Workspace whose latest run is of the first command's files, as its last success was.
func appliedEarly(f *facts) {
	follows(func(f *api.Following) { f.Applied = filesOf(1) })(f)
	mayBeLost(f)
	status := &f.ws.Status
	status.Run.Unmerged, status.Run.Commit = filesOf(1), "H"
	status.LastSuccess = &api.Success{Inputs: applied, Commit: "H", CheckedCommit: "A", Unmerged: filesOf(1)}
}

func followingCases() []gateCase {
	planOf := func(unmerged *api.Unmerged) edit { return func(f *facts) { f.ws.Status.Run.Unmerged = unmerged } }
	another := filesOf(2)
	another.URL = "another"
	halfApplied := func(f *facts) { f.ws.Status.Follows.Applied = filesOf(2) }
	afterMerge := func(f *facts) { f.ws.Status.Run.AfterMerge = true }
	return []gateCase{
		{"a turn that has not come", startPlan, []edit{inLine}, "pull-request", "before it have"},
		{"files that are new", startApply, []edit{appliedEarly, planOf(filesOf(2))}, "unmerged", "not merged"},
		{"files that were applied", startApply, []edit{appliedEarly}, "", ""},
		{"unless later ones were begun", startApply, []edit{appliedEarly, halfApplied}, "unmerged", "not merged"},
		{"a plan back to the base", startApply, []edit{mayBeLost}, "undoes-unmerged", pullURL},
		{"another pull request's", startApply, []edit{mayBeLost, planOf(another)}, "undoes-unmerged", pullURL},
		{"a base that has merged it", startApply, []edit{mayBeLost, afterMerge}, "", ""},
	}
}

func TestWhatRunsWhileAWorkspaceFollowsAPullRequest(t *testing.T) {
	closed := func(f *facts) { f.desired.followed = nil }
	merged := func(f *facts) { f.desired.followed.MergeCommit = "M" }
	pinnedTo := func(commit string) edit { return func(f *facts) { f.checks.order.Commit = commit } }
	halfApplied := func(f *facts) { f.ws.Status.LastApplyRunID = "r9" + f.ws.Status.CurrentRunID[2:] }
	type run struct {
		trigger    api.Trigger
		commit     string
		command    int64
		afterMerge bool
	}
	for name, test := range map[string]struct {
		edits  []edit
		run    run
		reason string
	}{
		"a command": {edits: []edit{askedTo}, run: run{api.TriggerPullRequest, "H", 2, false}},
		"a rotation uses what was applied": {
			edits: []edit{appliedEarly, rotated, pushed("B")}, run: run{api.TriggerVariables, "H", 1, false},
		},
		"which may still be the base": {
			edits: []edit{held, overdue, pushed("B")}, run: run{api.TriggerScheduled, "A", 0, false},
		},
		"unless a later apply has failed": {
			edits: []edit{held, halfApplied, rotated}, reason: api.ReasonAwaitingPullRequest,
		},
		"a push waits":         {edits: []edit{appliedEarly, pushed("B")}, reason: api.ReasonAwaitingPullRequest},
		"the base it was on":   {edits: []edit{appliedEarly, pushed("A")}, reason: api.ReasonApplySucceeded},
		"closing plans back":   {edits: []edit{appliedEarly, closed}, run: run{trigger: api.TriggerRevision}},
		"the merge is trusted": {edits: []edit{appliedEarly, merged}, run: run{api.TriggerRevision, "", 0, true}},
		"but not a commit that a Rollout pins": {
			edits: []edit{appliedEarly, merged, pinnedTo("A")}, run: run{api.TriggerRevision, "A", 0, false},
		},
	} {
		t.Run(name, func(t *testing.T) {
			status := decide(atRestAfter(test.edits...)).status
			if test.reason != "" {
				assert.False(t, status.Run.Open())
				assert.Equal(t, test.reason, status.Reason)
				return
			}
			require.True(t, status.Run.Open(), status.Message)
			assert.Equal(t, test.run, run{
				status.CurrentRunTrigger, status.Run.Commit, status.Run.Unmerged.GetCommand(), status.Run.AfterMerge,
			})
		})
	}
}

func TestAHoldThatHasGrownOldNotifiesOnceAndRevertsNothing(t *testing.T) {
	f := atRestAfter(appliedEarly, func(f *facts) { f.ws.Status.NextReconcileTime = nil })
	for _, step := range []struct {
		age     time.Duration
		notices int
	}{{remindAfter - time.Second, 0}, {remindAfter, 1}, {10 * remindAfter, 1}} {
		f.now = noon.Add(step.age)
		f.ws.Status = decide(f).status
		require.Len(t, f.ws.Status.Outbox.Notices, step.notices)
		assert.False(t, f.ws.Status.Run.Open())
	}
	assert.Equal(t, events.TypeStillFollowing, f.ws.Status.Outbox.Notices[0].Type)
}

func TestAMergeDuringADriftCheckIsNotForgotten(t *testing.T) {
	f := atRestAfter(appliedEarly, finishedPlan, func(f *facts) {
		f.run.Status.Summary, f.run.Status.SavedPlan, f.desired.followed.MergeCommit = &api.PlanSummary{}, nil, "M"
	})
	f.ws.Status = decide(f).status
	require.Equal(t, api.ResultNoChanges, f.ws.Status.Run.Result())
	f.desired.followed = nil // Its status shows that it has heard of the merge.
	status := decide(f).status
	require.True(t, status.Run.Open(), status.Message)
	assert.True(t, status.Run.AfterMerge)
}
