package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (s *scope) merged(ctx context.Context) *merge {
	return s.origin.merged(ctx, s.contact, s.pr.Status.BaseCommit)
}

// survey gives a Preview to each Workspace that the merge itself would change.
func survey(ctx context.Context, s *scope) (decide.Wait, error) {
	status, candidates := &s.pr.Status, s.ns.Candidates(s.pr, s.ns.env.Settings.PathFilter)
	switch {
	case status.BaseCommit == "":
		return decide.ForGit, nil
	case status.Survey.Key == candidates.SurveyKey(status, s.sorted()):
		return decide.NoWait, nil
	case s.contact != decide.Confirmed:
		return decide.ForForge, nil
	}
	facts, err := gatherSurvey(ctx, s, candidates)
	if facts == nil {
		return decide.ForGit, err
	}
	found, wanted := decide.Survey(s.pr, *facts)

	surplus := slices.DeleteFunc(s.sorted(), func(p *api.Preview) bool { return decide.OutlivesSurvey(p, wanted) })
	if err := s.runs.discard(ctx, s.record, surplus); err != nil {
		return decide.NoWait, err
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if err := s.putPreview(ctx, wanted[name]); kube.IsRefusal(err) {
			decide.NoteRefusal(&found, name, err)
			break
		} else if err != nil {
			return decide.NoWait, err
		}
	}
	found.Key = candidates.SurveyKey(status, s.sorted())
	status.Survey = found
	return decide.NoWait, s.commit(ctx)
}

// gatherSurvey returns nil when git has not answered.
func gatherSurvey(ctx context.Context, s *scope, candidates decide.Candidates) (_ *decide.SurveyFacts, err error) {
	m := s.merged(ctx)
	switch {
	case errors.Is(m.err, remote.ErrConflict):
		_, conflict, _ := strings.Cut(m.err.Error(), ": ") // The address says nothing new on the forge's own page.
		return &decide.SurveyFacts{Conflict: cmp.Or(conflict, m.err.Error())}, nil
	case isFaultOfCommits(m.err):
		return &decide.SurveyFacts{Unreadable: m.err.Error()}, nil
	case m.err != nil:
		return nil, nil
	}
	f := &decide.SurveyFacts{}
	for _, ws := range candidates.Workspaces {
		// One that follows the pull request may have applied what a later push has taken back.
		if !m.changes(candidates.Paths[ws.Name]) && !slices.Contains(s.pr.Status.Followers, ws.Name) {
			continue
		}
		lacksRoot := tfconfig.LacksRoot(m.after, ws.Spec.Source.Path)
		lackedRoot := tfconfig.LacksRoot(m.before, ws.Spec.Source.Path)
		if cause := decide.CauseOfChange(ws, lackedRoot, lacksRoot); cause != "" {
			f.Effects = append(f.Effects, workspacesync.Effect{Cause: cause, Workspace: ws})
		}
	}
	around := workspacesync.Namespace{
		Workspaces: s.ns.Workspaces, Sources: s.ns.Sources, DefaultRef: decide.DefaultBase(s.pr),
	}
	if len(candidates.Sources) > 0 { // The records tell a WorkspaceSet which state a root would get.
		registry := stateowner.Registry{Client: s.client, Namespace: s.ns.env.Settings.SystemNamespace}
		if around.Records, err = registry.In(ctx, s.ns.Name); err != nil {
			return nil, err
		}
	}
	for _, source := range candidates.Sources {
		effects, problems := source.Effects(m.before, m.after, around)
		f.Effects, f.Problems = append(f.Effects, effects...), append(f.Problems, problems...)
	}
	return f, nil
}
