package reftracker

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestDecide(t *testing.T) {
	type change func(*api.Workspace)
	annotated := func(commit string) change {
		return func(ws *api.Workspace) { ws.Annotations = map[string]string{api.AnnotationDetectedRevision: commit} }
	}
	open := func(stage api.Stage, commit string) change {
		return func(ws *api.Workspace) {
			ws.Status.CurrentRunID, ws.Status.Run = "r2", &api.RunProgress{Stage: stage, Commit: commit}
		}
	}
	ended := func(result api.Result, commit string) change {
		return func(ws *api.Workspace) { ws.Status.Run.Outcome.Result, ws.Status.Run.Commit = result, commit }
	}
	limited := func(first change) change {
		return func(ws *api.Workspace) {
			first(ws)
			ws.Spec.Policy, ws.Status.Run.Policy = api.PolicyFullControl, api.PolicyApply
		}
	}
	// Each case starts from a Workspace that applied A, has checked B, and watches paths whose digest is "same".
	for _, c := range []struct {
		name         string
		change       change
		head, digest string
		filterOff    bool
		want         action
		fetches      bool
	}{
		{name: "a checked commit needs nothing", head: "B", want: leave},
		{name: "a commit that leaves the paths alone is skipped", head: "C", digest: "same", want: skip, fetches: true},
		{name: "a commit that changes them runs", head: "C", digest: "other", want: detect, fetches: true},
		{name: "a commit that could not be fetched runs", head: "C", want: detect, fetches: true},
		{name: "a rewind to the applied commit is skipped", head: "A", want: skip},
		{name: "also with the filter off, or each sweep would detect it", head: "A", filterOff: true, want: skip},
		{name: "a rewind after a failure runs", change: ended(api.ResultFailed, "C"), head: "A", want: detect},
		{name: "with the filter off every commit runs", head: "C", digest: "same", filterOff: true, want: detect},
		{
			name: "an observed run filters too", change: ended(api.ResultObserved, "A"), head: "C", digest: "same",
			want: skip, fetches: true,
		},
		{
			name: "a commit that is detected already is not written again", change: annotated("C"), head: "C",
			want: pending,
		},
		{
			name: "a newer commit replaces a detected one, whatever it changes", change: annotated("C"), head: "D",
			digest: "same", want: detect,
		},
		{name: "a rewind replaces a detected commit", change: annotated("C"), head: "B", want: detect},
		{name: "a first run finds the commit itself", change: func(ws *api.Workspace) {
			ws.Status = api.WorkspaceStatus{}
		}, head: "C", want: leave},
		{name: "an open run of the commit needs nothing", change: open(api.StageApplying, "C"), head: "C", want: leave},
		{
			name: "an open run of another commit is followed by one more", change: open(api.StagePlanned, "C"),
			head: "B", digest: "same", want: examine, fetches: true,
		},
		{
			name: "an open run may have resolved its ref before the push", change: open(api.StagePlanning, ""),
			head: "C", want: detect,
		},
		{name: "a failed commit is not started again", change: ended(api.ResultFailed, "C"), head: "C", want: leave},
		{
			name: "a rejected commit is not started again", change: ended(api.ResultRejected, "C"), head: "C",
			want: leave,
		},
		{
			name: "a revert after a failure runs", change: ended(api.ResultFailed, "C"), head: "D", digest: "same",
			want: detect,
		},
		{
			name: "a limited drift check leaves a checked commit checked", head: "B", want: leave,
			change: limited(open(api.StagePlanning, "A")),
		},
		{name: "also once it has failed", change: limited(ended(api.ResultFailed, "A")), head: "B", want: leave},
		{
			name: "and the filter goes on", change: limited(ended(api.ResultDenied, "A")), head: "C", digest: "same",
			want: skip, fetches: true,
		},
		{
			name: "a change still runs after it", change: limited(ended(api.ResultDenied, "A")), head: "C",
			digest: "other", want: detect, fetches: true,
		},
		{name: "B stays checked if it waits", change: limited(open(api.StagePlanned, "A")), head: "B", want: leave},
		{
			name: "its waiting plan is compared with a commit", change: limited(open(api.StagePlanned, "A")), head: "C",
			digest: "same", want: examine, fetches: true,
		},
		{
			name:   "a run that recorded no paths filters nothing",
			change: func(ws *api.Workspace) { ws.Status.LastSuccess.Watch = nil }, head: "C", want: detect,
		},
		{
			name: "an unseen change of the spec filters nothing", change: func(ws *api.Workspace) { ws.Generation++ },
			head: "C", digest: "same", want: detect,
		},
		{
			name:   "paths of another configuration filter nothing",
			change: func(ws *api.Workspace) { ws.Status.Run.Inputs.Configuration = "new" }, head: "C", digest: "same",
			want: detect,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			ws := &api.Workspace{Status: api.WorkspaceStatus{
				Run: &api.RunProgress{
					Stage: api.StageEnded, Commit: "A", Outcome: &api.Outcome{Result: api.ResultApplied},
				},
				LastSuccess: &api.Success{Commit: "A", CheckedCommit: "B", Watch: &api.Watch{Digest: "same"}},
			}}
			if c.change != nil {
				c.change(ws)
			}
			f := factsOf(ws, !c.filterOff)
			assert.Equal(t, f, factsOf(Outline(ws), !c.filterOff))
			assert.Equal(t, c.want, decide(f, c.head, c.digest))
			assert.Equal(t, c.fetches, f.needsTree(c.head))
		})
	}
}

func TestWhichRevisionsAPushMayHaveMoved(t *testing.T) {
	pushed := []string{"refs/heads/main", "refs/tags/v1"}
	for revision, want := range map[string]bool{
		"main": true, "v1": true, "HEAD": true, "refs/heads/main": true, "refs/tags/main": false,
		"feature/main": false, "Main": false,
	} {
		assert.Equal(t, want, mayHaveMoved(revision, pushed), revision)
		assert.True(t, mayHaveMoved(revision, nil), revision)
	}
	assert.False(t, mayHaveMoved("HEAD", []string{"refs/tags/v1"}))
}
