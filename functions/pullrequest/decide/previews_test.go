package decide

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
)

func subject() Subject {
	ws, project := &api.Workspace{}, &api.Project{Spec: api.ProjectSpec{PullRequests: &api.PullRequests{}}}
	ws.Name, ws.Spec.ProjectRef.Name = "app", "platform"
	return Subject{
		Namespace: &Namespace{Projects: map[string]*api.Project{"platform": project}}, Workspace: ws,
		PullRequest: &api.PullRequest{Status: api.PullRequestStatus{BaseCommit: "base"}},
	}
}

func TestWhatASurveyWants(t *testing.T) {
	effects := func(count int) (all []workspacesync.Effect) {
		for i := range count {
			all = append(all, workspacesync.Effect{Workspace: &api.Workspace{}})
			all[i].Workspace.Name = fmt.Sprint(i)
		}
		return all
	}
	for name, test := range map[string]struct {
		fork   bool
		facts  SurveyFacts
		reason string
		wanted int
	}{
		"two Workspaces": {false, SurveyFacts{Effects: effects(2)}, "", 2},
		"a conflict":     {false, SurveyFacts{Conflict: "main.tf"}, api.ReasonMergeConflict, 0},
		"a bad commit":   {false, SurveyFacts{Unreadable: "unsafe"}, api.ReasonFetchFailed, 0},
		"a broken claim": {false, SurveyFacts{Effects: effects(1), Problems: []string{"x"}}, api.ReasonInvalidFiles, 1},
		"too many":       {false, SurveyFacts{Effects: effects(maxPreviews + 1)}, api.ReasonInvalidFiles, 0},
		"a fork":         {true, SurveyFacts{Effects: effects(1)}, api.ReasonAwaitingCommand, 0},
		"an idle fork":   {true, SurveyFacts{}, "", 0},
	} {
		pr := &api.PullRequest{}
		pr.Status.Fork = test.fork
		found, wanted := Survey(pr, test.facts)
		assert.Equal(t, test.reason, found.Reason, name)
		assert.Len(t, wanted, test.wanted, name)
	}
}

func TestWhatKeepsAPreviewFromRunning(t *testing.T) {
	for wanted, edit := range map[string]func(*Subject, *InputFacts){
		"":                  func(*Subject, *InputFacts) {},
		"removes this":      func(s *Subject, _ *InputFacts) { s.Spec.Cause = api.CauseRemoved },
		"no pullRequests":   func(s *Subject, _ *InputFacts) { s.Namespace.Projects = nil },
		"suspended":         func(s *Subject, _ *InputFacts) { s.Workspace.Spec.Suspend = true },
		"previews upstream": func(s *Subject, _ *InputFacts) { s.Upstream.awaited = "net" },
		"after the apply":   func(s *Subject, _ *InputFacts) { s.Upstream.unknown = []string{"net.id"} },
		"a block":           func(_ *Subject, f *InputFacts) { f.Resolved.Block = &inputs.Block{Message: "a block"} },
		"a bad policy":      func(_ *Subject, f *InputFacts) { f.PolicyFault = "a bad policy" },
		"which the merge removes": func(s *Subject, f *InputFacts) {
			s.Upstream.removed, f.Resolved.Block = []string{"net.id"}, &inputs.Block{}
		},
		"a state that exists": func(s *Subject, f *InputFacts) {
			s.Spec.Proposed, f.StateExists = &api.ProposedWorkspace{}, true
		},
		"Secret git, which no claim": func(s *Subject, f *InputFacts) {
			s.Spec.Proposed, f.Resolved.Config.RepositorySecret = &api.ProposedWorkspace{ClaimSource: "claims"}, "git"
		},
	} {
		s, facts := subject(), InputFacts{}
		edit(&s, &facts)
		if why := s.Intend(facts).instead; assert.Equal(t, wanted != "", why != nil, wanted) && why != nil {
			assert.Contains(t, why.message, wanted)
		}
	}
}

func TestWhenAFinishedPreviewBeginsAgain(t *testing.T) {
	for name, test := range map[string]struct {
		key, base string
		facts     BaseFacts
		contact   Contact
		wait      Wait
		number    int64
	}{
		"nothing has changed":            {"key", "base", BaseFacts{}, Unasked, NoWait, 1},
		"its inputs have":                {"other", "base", BaseFacts{}, Confirmed, NoWait, 2},
		"they have, perhaps by a merge":  {"other", "base", BaseFacts{}, Unasked, ForForge, 1},
		"they have, during an outage":    {"other", "base", BaseFacts{}, Away, ForForge, 1},
		"the base moved under its files": {"key", "older", BaseFacts{Digest: "other"}, Confirmed, NoWait, 2},
		"the base moved elsewhere":       {"key", "older", BaseFacts{Digest: "files"}, Confirmed, NoWait, 1},
		"git does not say where":         {"key", "older", BaseFacts{Unknown: true}, Confirmed, ForGit, 1},
	} {
		step := NewStep(&api.Preview{Status: api.PreviewStatus{
			Summary: api.Summary{Phase: api.PhasePlanned}, Key: test.key, BaseCommit: test.base, Number: 1,
			Found: &api.PreviewFindings{Watch: &api.Watch{Digest: "files"}},
		}}, execution.Facts{})
		step.Intent = Intent{Key: "key", Files: Revision{RepoURL: "repository"}}
		assert.Equal(t, test.wait, step.Reconcile(subject(), test.facts, test.contact), name)
		assert.Equal(t, test.number, step.Status.Number, name)
		grounds := Grounds{PullRequest: subject().PullRequest}
		step.NoteGrounds(grounds, noon)
		assert.Equal(t, test.number == 2, step.MayStart(grounds, noon), name)
	}
}

func TestWhichJobsEndAlone(t *testing.T) {
	for name, test := range map[string]struct {
		verdict     api.Verdict
		noConsumers bool
		alone       bool
	}{
		"a plan that nothing uses":      {api.VerdictSucceeded, true, true},
		"a failure that nothing awaits": {api.VerdictFailed, true, true},
		"a producer's plan":             {api.VerdictSucceeded, false, false},
		"a unit that found its needs":   {api.VerdictAwaiting, true, false},
		"a lost runner":                 {"", true, false},
	} {
		run := &api.Run{Spec: api.RunSpec{Preview: &api.PreviewOrder{}}, Status: api.RunStatus{
			Plan: &api.Report{Verdict: test.verdict}, Summary: &api.PlanSummary{}, Dependencies: &api.Dependencies{},
		}}
		step := NewStep(&api.Preview{Status: api.PreviewStatus{RunID: "p1", NoConsumers: test.noConsumers}},
			execution.Facts{Run: run})
		step.Observe(noon)
		assert.Equal(t, test.alone, step.EndsAlone(), name)
	}
}

func TestAQueuedRunOnlyStartsOnTheGroundsThatItWasMadeOn(t *testing.T) {
	for name, edit := range map[string]func(*Grounds, *Step){
		"":                    func(*Grounds, *Step) {},
		"an edited Project":   func(g *Grounds, _ *Step) { g.Project.Generation++ },
		"a deleted Project":   func(g *Grounds, _ *Step) { g.Project = nil },
		"a suspension":        func(g *Grounds, _ *Step) { g.Workspace.Spec.Suspend, g.Workspace.Generation = true, 2 },
		"a deleted Workspace": func(g *Grounds, _ *Step) { g.Workspace = nil },
		"an apply":            func(g *Grounds, _ *Step) { g.Workspace.Status.LastApplyRunID = "r2" },
		"a later head":        func(g *Grounds, _ *Step) { g.PullRequest.Status.Head = "next" },
		"another base":        func(g *Grounds, _ *Step) { g.PullRequest.Status.BaseCommit = "next" },
		"a closed one":        func(g *Grounds, _ *Step) { g.PullRequest.Status.Closed = true },
		"a deleted Run":       func(_ *Grounds, s *Step) { s.Job.Run = nil },
		"unknown grounds":     func(_ *Grounds, s *Step) { s.Status.Grounds = "" },
	} {
		s, step := subject(), queuedForAnHour()
		grounds := Grounds{s.PullRequest, s.Project(), s.Workspace}
		step.Status.Key, step.Intent.Key = "key", "key"
		step.NoteGrounds(grounds, noon)
		stored := NewStep(&api.Preview{Status: step.Status}, step.Job)
		edit(&grounds, stored)
		assert.Equal(t, name == "", stored.MayStart(grounds, noon), name)
	}
}

func TestProducersComeFirstAndACycleEnds(t *testing.T) {
	assert.Equal(t, []string{"net", "db", "app", "y", "x"}, ProducersFirst(map[string][]Link{
		"app": {{Producer: "db"}, {Producer: "untouched"}}, "db": {{Producer: "net"}}, "net": nil,
		"x": {{Producer: "y"}}, "y": {{Producer: "x"}},
	}, nil))
	readEachOther := map[string][]Link{"x": {{Producer: "y"}}, "y": {{Producer: "x"}}}
	assert.Equal(t, []string{"x", "y"}, ProducersFirst(readEachOther, map[string]bool{"x": true}))
	assert.Equal(t, []string{"y", "x"}, ProducersFirst(readEachOther, map[string]bool{"y": true}))
}

func TestWhenAMergeIsFollowedNoLonger(t *testing.T) {
	for name, test := range map[string]struct {
		run   api.MergedRun
		after time.Duration
		ended bool
	}{
		"all is final":          {api.MergedRun{Final: true}, 0, true},
		"no run yet":            {api.MergedRun{}, quietPatience, false},
		"no run for too long":   {api.MergedRun{}, quietPatience + time.Second, true},
		"a plan waits":          {api.MergedRun{Stage: api.StagePlanning}, followFor, false},
		"a plan waits too long": {api.MergedRun{Stage: api.StagePlanning}, followFor + time.Second, true},
	} {
		merge := &api.Merge{Time: stored(noon), QuietSince: new(stored(noon))}
		previews := []*api.Preview{{Status: api.PreviewStatus{Merged: &test.run}}}
		assert.Equal(t, test.ended, MergeHasEnded(merge, previews, noon.Add(test.after)), name)
	}
}

func TestALostOutputFailsAWorkspaceThatCannotBePlannedToo(t *testing.T) {
	suspended := func(s *Subject, _ *InputFacts) { s.Workspace.Spec.Suspend = true }
	for name, test := range map[string]struct {
		edit  func(*Subject, *InputFacts)
		fails bool
	}{
		"it is suspended":             {suspended, true},
		"its Project has no previews": {func(s *Subject, _ *InputFacts) { s.Namespace.Projects = nil }, true},
		"another output is unknown":   {func(s *Subject, _ *InputFacts) { s.Upstream.unknown = []string{"a.b"} }, true},
		"a suspended unit names it": {func(s *Subject, f *InputFacts) {
			suspended(s, f)
			f.Resolved.Block, f.Resolved.Config.Dependencies.Outputs = nil, []string{"id"}
		}, true},
		"it can do without":  {func(s *Subject, f *InputFacts) { suspended(s, f); f.Resolved.Block = nil }, false},
		"it is removed too":  {func(s *Subject, _ *InputFacts) { s.Spec.Cause = api.CauseRemoved }, false},
		"a producer is late": {func(s *Subject, _ *InputFacts) { s.Upstream.awaited = "db" }, false},
	} {
		s, facts := subject(), InputFacts{}
		s.Upstream.removed, facts.Resolved.Block = []string{"net.id"}, &inputs.Block{}
		test.edit(&s, &facts)
		assert.Equal(t, test.fails, s.Intend(facts).instead.phase == api.PhaseFailed, name)
		assert.True(t, s.NeedsInputs() || !test.fails, name)
	}
}

func TestARemovedWorkspaceTakesItsOutputsWithIt(t *testing.T) {
	s := subject()
	s.Workspace.Status.Outputs = []api.Output{{Name: "id"}}
	s.Workspace.Annotations = map[string]string{api.AnnotationExternalName: "network"}
	removed := func() []string {
		step := &Step{Spec: api.PreviewSpec{Cause: api.CauseRemoved}}
		step.Status.Phase = api.PhaseReady
		return UpstreamOf([]Link{{Producer: "app", Uses: func(string) bool { return true }}},
			map[string]*api.PreviewStatus{"app": step.ForConsumers(s)}).removed
	}
	assert.Equal(t, []string{"app.id"}, removed())
	successor := &api.Workspace{}
	successor.Labels = map[string]string{inputs.AliasLabels(s.Workspace)[0]: "true"}
	s.Proposed = map[string]*api.Workspace{"successor": successor}
	assert.Empty(t, removed())
}
