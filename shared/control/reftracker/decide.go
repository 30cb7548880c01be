package reftracker

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// facts are all that a decision takes from a Workspace. While they stay the same, so does the decision.
type facts struct {
	uid               types.UID
	repoURL, revision string
	// detected is the commit that waits to be applied.
	detected string
	hasRun   bool
	// known is the newest commit that the Workspace has dealt with, or is dealing with.
	known string
	// applied is the commit of the last success, while that stands.
	applied string
	// watched is the digest that a commit must have to be skipped. It is empty when none may be.
	watched string
	// savedPlan is the ID of a run whose plan waits, and examined the latest commit that was compared with that plan.
	savedPlan, examined string
}

func factsOf(ws *api.Workspace, pathFilter bool) facts {
	run, success := ws.Status.StandingRun(), ws.Status.LastSuccess
	f := facts{
		uid: ws.UID, repoURL: ws.Spec.Source.RepoURL, revision: ws.Spec.Source.TargetRevision,
		detected: ws.Annotations[api.AnnotationDetectedRevision], hasRun: run != nil,
	}
	if run == nil {
		return f
	}
	if run.Stage == api.StagePlanned && run.Commit != "" {
		f.savedPlan, f.examined = ws.Status.CurrentRunID, cmp.Or(run.NewerCommit, &api.NewerCommit{}).ID
	}
	stands := ws.Status.SuccessStands(ws.Spec.Policy)
	if !stands && !ws.Status.OnlyChecked(ws.Spec.Policy) {
		f.known = run.Commit
		return f
	}
	f.known = cmp.Or(success.CheckedCommit, success.Commit)
	if !stands {
		return f // A limited check's plan waits, and commits are compared with that.
	}
	f.applied = success.Commit
	// After a change of the spec, the paths that the last run watched may not be those that the next would.
	settled := ws.Status.ObservedGeneration == ws.Generation && success.Inputs.Configuration == run.Inputs.Configuration
	if pathFilter && settled && success.BaseWatch() != nil {
		f.watched = success.BaseWatch().Digest
	}
	return f
}

// Outline keeps what Check needs of a Workspace, so that a whole fleet can wait in memory for one look-up.
func Outline(ws *api.Workspace) *api.Workspace {
	outline := &api.Workspace{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: ws.Name, UID: ws.UID, ResourceVersion: ws.ResourceVersion,
			Generation: ws.Generation, DeletionTimestamp: ws.DeletionTimestamp,
		},
		Spec: api.WorkspaceSpec{
			Source: api.Source{RepoURL: ws.Spec.Source.RepoURL, TargetRevision: ws.Spec.Source.TargetRevision},
			Policy: ws.Spec.Policy,
		},
		Status: api.WorkspaceStatus{
			Run: ws.Status.Run, LastSuccess: ws.Status.LastSuccess, CurrentRunID: ws.Status.CurrentRunID,
			LastFullRun: ws.Status.LastFullRun,
		},
	}
	outline.Status.ObservedGeneration = ws.Status.ObservedGeneration
	for _, key := range []string{api.AnnotationDetectedRevision, api.AnnotationGitUnreachable} {
		if value := ws.Annotations[key]; value != "" {
			metav1.SetMetaDataAnnotation(&outline.ObjectMeta, key, value)
		}
	}
	return outline
}

// action is what a head commit means for one Workspace.
type action string

const (
	// leave is for a Workspace that knows the commit, or whose first run will find it.
	leave action = "leave"
	// pending is for a Workspace that has been told of the commit already.
	pending action = "pending"
	// skip records that the commit leaves the watched paths alone.
	skip action = "skip"
	// detect tells the Workspace of the commit, which starts a run or waits in its annotation.
	detect action = "detect"
	// examine is detect, after the commit has been compared with the plan that waits.
	examine action = "examine"
)

// needsTree reports whether the decision depends on the head's content.
func (f facts) needsTree(head string) bool {
	decided := decide(f, head, f.watched)
	return (decided == skip && head != f.applied) || decided == examine
}

// decide takes the digest of the watched paths at the head, which is empty when it is not known.
func decide(f facts, head, digest string) action {
	switch {
	case f.savedPlan != "" && head != f.known && head != f.examined:
		return examine
	case f.detected == head:
		return pending
	case f.detected != "":
		return detect
	case !f.hasRun || f.known == head:
		return leave
	case head == f.applied || (f.watched != "" && f.watched == digest):
		return skip
	}
	return detect
}
