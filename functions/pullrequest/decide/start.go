package decide

import (
	"fmt"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Grounds are the stored objects on which a Preview's Intent rests. They can be read for one Preview alone.
type Grounds struct {
	PullRequest *api.PullRequest
	// Project and Workspace may be nil.
	Project   *api.Project
	Workspace *api.Workspace
}

// GroundsOf are those of one of a pull request's Previews.
func (n *Namespace) GroundsOf(pr *api.PullRequest, spec api.PreviewSpec) Grounds {
	return Grounds{pr, n.Projects[spec.Project], n.Workspace(spec.Workspace)}
}

// key goes by generations, so that it needs no list of the settings that matter to an Intent.
func (g Grounds) key() string {
	status := &g.PullRequest.Status
	var project, workspace string
	if g.Project != nil {
		project = fmt.Sprint(g.Project.UID, g.Project.Generation)
	}
	if ws := g.Workspace; ws != nil {
		workspace = fmt.Sprint(ws.UID, ws.Generation, ws.Status.LastApplyRunID)
	}
	return shorthash.Of(status.Head, status.Base, status.BaseCommit, fmt.Sprint(status.Command), project, workspace)
}

// NoteGrounds follows Reconcile. It stores on what grounds the Intent was found to call for the Run.
func (s *Step) NoteGrounds(g Grounds, now time.Time) {
	if s.isUnderWay() && s.Job.MayLaunch(now) {
		s.Status.Grounds = g.key()
	}
}

// MayStart is the one rule by which a preview gets its Job, whether it is new or has been queued.
func (s *Step) MayStart(g Grounds, now time.Time) bool {
	isCalledFor := AwaitsRun(&s.Status) && IsSteady(g.PullRequest) && s.Status.Grounds == g.key()
	canHaveRun := s.Job.Run != nil || s.isUnderWay() // Only an Intent says what Run to create.
	return isCalledFor && canHaveRun && s.Job.MayLaunch(now)
}

// IsSteady reports an open pull request whose base is known, and does not look as if it had been merged.
func IsSteady(pr *api.PullRequest) bool {
	status := &pr.Status
	isOpen := pr.DeletionTimestamp == nil && !status.Closed && status.Merge == nil
	return isOpen && status.BaseCommit != "" && status.Absorbed == nil
}
