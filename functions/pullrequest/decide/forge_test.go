package decide

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

func TestWhatTheForgesAnswerDoesToAStatus(t *testing.T) {
	type status = api.PullRequestStatus
	known := func() *status {
		return &status{
			ForgeView: api.ForgeView{Head: "head", Base: "main"}, BaseCommit: "base", Command: 3, LastComment: 5,
			Told: api.Told{Comment: 5, Report: "report", Body: shorthash.Of("ours")}, Shown: &api.Shown{},
		}
	}
	for name, test := range map[string]struct {
		said   func(*ForgeFacts)
		wanted func(*status)
	}{
		"nothing new": {func(*ForgeFacts) {}, func(*status) {}},
		"a push": {
			func(f *ForgeFacts) { f.Found.Head = "next" },
			func(s *status) { s.Head, s.BaseCommit, s.Command, s.Shown = "next", "", 0, nil },
		},
		"an edited comment": {
			func(f *ForgeFacts) { f.Comments[0].Body = "theirs" },
			func(s *status) { s.Told.Report, s.Shown = "", nil },
		},
		"a deleted comment": {
			func(f *ForgeFacts) { f.Comments = nil },
			func(s *status) { s.Told.Comment, s.Told.Report, s.Shown = 0, "", nil },
		},
		"a command": {
			func(f *ForgeFacts) { f.Comments, f.Command = append(f.Comments, forgeapi.Comment{ID: 7}), 7 },
			func(s *status) { s.Command, s.LastComment = 7, 7 },
		},
		"a command that cannot be checked": {
			func(f *ForgeFacts) { f.RightsFault = errors.New("forbidden") },
			func(s *status) { s.CommandFault = "forbidden" },
		},
		"a merge whose reviewers cannot be checked": {
			func(f *ForgeFacts) { f.Found.MergedAt, f.ReadReviews, f.RightsFault = noon, true, errors.New("no") },
			func(s *status) {
				s.Merge = &api.Merge{Time: stored(noon), Unreviewed: "The reviewers' rights cannot be checked: no."}
			},
		},
	} {
		found, wanted := known(), known()
		facts := ForgeFacts{
			Comments: []forgeapi.Comment{{ID: 5, Body: "ours"}},
			Found:    &forgeapi.PullRequest{ForgeView: found.ForgeView},
		}
		test.said(&facts)
		test.wanted(wanted)
		FollowForge(found, facts, noon)
		assert.Equal(t, wanted, found, name)
	}
}

func TestABaseThatHoldsTheChangesIsOnlyBelievedAfterAWhile(t *testing.T) {
	pr := &api.PullRequest{Status: api.PullRequestStatus{ForgeView: api.ForgeView{Base: "main"}, BaseCommit: "old"}}
	for _, test := range []struct {
		after time.Duration
		base  string
	}{{0, "old"}, {absorbedPatience, "old"}, {absorbedPatience + time.Second, "new"}} {
		facts, now := GitFacts{Refs: address.Refs{"refs/heads/main": "new"}}, noon.Add(test.after)
		facts.ChangesNothing = MayBeAbsorbed(&pr.Status, facts, now)
		FollowGit(pr, facts, now)
		assert.Equal(t, test.base, pr.Status.BaseCommit, test.after)
		assert.Equal(t, test.base == "old", pr.Status.Absorbed != nil, test.after)
	}
}

func TestWhenTheForgeIsWrittenTo(t *testing.T) {
	type status = api.PullRequestStatus
	working := &api.Preview{}
	for name, test := range map[string]struct {
		edit    func(*status)
		contact Contact
		comment bool
		checks  []api.CheckState
	}{
		"nothing new":       {edit: func(*status) {}},
		"too soon":          {edit: func(s *status) { s.Told.Report = "older" }},
		"after the quiet":   {edit: func(s *status) { s.Told.Report, s.Told.QuietUntil = "older", nil }, comment: true},
		"during an outage":  {edit: func(s *status) { s.Told = api.Told{} }, contact: Away},
		"in another's turn": {edit: func(s *status) { s.Told = api.Told{Writer: &api.Writer{}} }},
		"after a push": {
			edit: func(s *status) { s.Head = "next" }, comment: true,
			checks: []api.CheckState{api.CheckCancelled, api.CheckPending},
		},
	} {
		pr := &api.PullRequest{Status: status{ForgeView: api.ForgeView{Head: "head"}}}
		due := func(contact Contact) *Telling {
			return ReportOn(pr, []*api.Preview{working}, Situation{}).Due(&pr.Status, contact, noon)
		}
		first := due(Confirmed)
		first.NoteComment(&pr.Status, forgeapi.Comment{}, nil, noon)
		assert.NoError(t, NoteCheck(&pr.Status.Told, first.Checks[0], nil))

		test.edit(&pr.Status)
		next := due(test.contact)
		if assert.Equal(t, test.comment, next != nil, name) && next != nil {
			var checks []api.CheckState
			for _, check := range next.Checks {
				checks = append(checks, check.State)
			}
			assert.Equal(t, test.checks, checks, name)
		}
	}
}
