package decide

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

// statesDue words each status that is due as its commit, its subject and its state.
func statesDue(pr *api.PullRequest, previews []*api.Preview, s Situation) (states []string) {
	due, _ := ReportOn(pr, previews, s).checksDue(&pr.Status)
	for _, check := range due {
		states = append(states, fmt.Sprintf("%s/%s %s", check.Commit, check.Subject, check.State))
	}
	return states
}

func TestWhichStatusACommitGetsOfItsPreviews(t *testing.T) {
	type status = api.PullRequestStatus
	other := func(verdict api.CheckState, closed bool) []api.PullRequest {
		view := api.ForgeView{Head: "head", Closed: closed}
		return []api.PullRequest{{Status: status{ForgeView: view, Verdict: verdict}}}
	}
	closed := func(s *status) { s.Closed = true }
	for name, test := range map[string]struct {
		edit      func(*status)
		situation Situation
		wanted    []string
	}{
		"nothing new":         {},
		"another passes too":  {nil, Situation{Others: other(api.CheckSuccess, false)}, nil},
		"another has failed":  {nil, Situation{Others: other(api.CheckFailure, false)}, []string{"head/ failure"}},
		"another is new":      {nil, Situation{Others: other("", false)}, []string{"head/ pending"}},
		"it has been closed":  {nil, Situation{Others: other(api.CheckFailure, true)}, nil},
		"it has no say":       {nil, Situation{Others: other(api.CheckCancelled, false)}, nil},
		"another pipeline":    {func(s *status) { s.Pipeline = 2 }, Situation{}, []string{"head/ success"}},
		"an unfollowed base":  {nil, Situation{Ended: true}, []string{"head/ cancelled"}},
		"closed when green":   {closed, Situation{Ended: true}, nil},
		"closed beside a new": {closed, Situation{Ended: true, Others: other("", false)}, nil},
		"closed, and another has failed": {
			closed, Situation{Ended: true, Others: other(api.CheckFailure, false)}, []string{"head/ failure"},
		},
		"a push that leaves another behind": {
			func(s *status) { s.Head = "next" }, Situation{Others: other(api.CheckFailure, false)},
			[]string{"next/ success", "head/ failure"},
		},
	} {
		pr := &api.PullRequest{Status: status{ForgeView: api.ForgeView{Head: "head"}}}
		pr.Status.Told.Checks = ReportOn(pr, nil, Situation{}).checks
		if test.edit != nil {
			test.edit(&pr.Status)
		}
		assert.Equal(t, test.wanted, statesDue(pr, nil, test.situation), name)
	}
}

func TestAWithdrawalGivesWayToAPullRequestThatCameMeanwhile(t *testing.T) {
	pr := &api.PullRequest{Status: api.PullRequestStatus{ForgeView: api.ForgeView{Head: "head", Closed: true}}}
	assert.NoError(t, NoteCheck(&pr.Status.Told, api.Check{Commit: "old", State: api.CheckCancelled}, nil))
	assert.Empty(t, statesDue(pr, nil, Situation{Ended: true}))
	came := api.PullRequestStatus{ForgeView: api.ForgeView{Head: "old"}, Verdict: api.CheckFailure}
	assert.Equal(t, []string{"old/ failure"},
		statesDue(pr, nil, Situation{Ended: true, Others: []api.PullRequest{{Status: came}}}))
}

func TestWhoWritesAgainWhenAPullRequestIsForgotten(t *testing.T) {
	told := func(state api.CheckState, writer *api.Writer) api.Told {
		return api.Told{Checks: []api.Check{{Commit: "head", State: state}}, Writer: writer}
	}
	for name, test := range map[string]struct {
		theirs                  api.Told
		closed, doubts, isEarly bool
	}{
		"the other agrees":          {theirs: told(api.CheckFailure, nil)},
		"it believes otherwise":     {theirs: told(api.CheckSuccess, nil), doubts: true},
		"but it is closed":          {theirs: told(api.CheckSuccess, nil), closed: true},
		"it has written nothing":    {},
		"it is in doubt already":    {theirs: told("", nil)},
		"it is writing that status": {theirs: told("", &api.Writer{}), isEarly: true},
		"it is writing its comment": {theirs: told(api.CheckSuccess, &api.Writer{}), isEarly: true},
	} {
		view := api.ForgeView{Head: "head", Closed: test.closed}
		others := []api.PullRequest{{Status: api.PullRequestStatus{ForgeView: view, Told: test.theirs, AtRest: true}}}
		doubting, isEarly := HandOver(new(told(api.CheckFailure, nil)), others)
		assert.Equal(t, test.isEarly, isEarly, name)
		assert.Equal(t, test.doubts, len(doubting) > 0, name)
		for _, other := range doubting {
			assert.False(t, other.Status.AtRest, name)
			assert.Equal(t, []string{"head/ success"}, statesDue(other, nil, Situation{}), name)
		}
	}
}

func TestWhatTheForgeIsToldOfTheApplies(t *testing.T) {
	failures := []api.RunFailure{{Result: api.ResultFailed, Message: "no"}}
	retry := api.MergedRun{RunID: "r2", Waiting: true, Failures: failures}
	mended := api.MergedRun{RunID: "r2", Result: api.ResultApplied, Final: true, Failures: failures, Mended: true}
	for name, test := range map[string]struct {
		merged     api.MergedRun
		ended      bool
		told, news int32
		state      string
	}{
		"no run yet":           {api.MergedRun{}, false, 0, 0, "pending"},
		"none ever":            {api.MergedRun{}, true, 0, 0, "cancelled"},
		"applied":              {api.MergedRun{RunID: "r1", Final: true}, true, 0, 0, "success"},
		"rejected":             {api.MergedRun{Result: api.ResultRejected, Final: true}, true, 0, 0, "failure"},
		"a retry waits":        {retry, false, 0, 1, "failure"},
		"and that was told":    {retry, false, 1, 0, "failure"},
		"it is mended":         {mended, true, 1, 2, "success"},
		"and that too":         {mended, true, 2, 0, "success"},
		"before anyone knew":   {mended, true, 0, 0, "success"},
		"it fails once more":   {retry, false, 2, 3, "failure"},
		"it is never followed": {retry, true, 1, 0, "failure"},
	} {
		pr := &api.PullRequest{Status: api.PullRequestStatus{Merge: &api.Merge{Commit: "merge"}}}
		pr.Status.Told = api.Told{News: test.told, Checks: []api.Check{{Commit: "merge", Subject: api.OfApplies}}}
		previews := []*api.Preview{{Status: api.PreviewStatus{Found: &api.PreviewFindings{}, Merged: &test.merged}}}
		situation := Situation{Ended: test.ended}
		assert.Equal(t, []string{"merge/apply " + test.state}, statesDue(pr, previews, situation), name)
		assert.Equal(t, test.news, ReportOn(pr, previews, situation).newsDue(&pr.Status.Told), name)
	}
}

func TestOnlyTheStatusOfTheAppliesMayBeRefused(t *testing.T) {
	for _, subject := range []api.CheckSubject{api.OfPreviews, api.OfApplies} {
		var told api.Told
		fault := NoteCheck(&told, api.Check{Subject: subject, State: api.CheckPending},
			&forgeapi.StatusError{Status: http.StatusForbidden})
		assert.Equal(t, subject == api.OfPreviews, fault != nil)
		assert.Equal(t, subject == api.OfApplies, told.Refusal != "")
	}
}
