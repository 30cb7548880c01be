package decide

import (
	"fmt"
	"path"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const maxPreviews = 1000

// Candidates are what follows a pull request's base, and has previews.
type Candidates struct {
	Workspaces []*api.Workspace
	// Paths are those that each of the Workspaces reads, by its name.
	Paths   map[string][]string
	Sources []*workspacesync.Source
}

// Candidates has every Workspace read everything, without pathFilter.
func (n *Namespace) Candidates(pr *api.PullRequest, pathFilter bool) Candidates {
	c := Candidates{Paths: map[string][]string{}}
	for i := range n.Workspaces {
		ws := &n.Workspaces[i]
		hasPreviews := ws.DeletionTimestamp == nil && n.Rules(ws.Spec.ProjectRef.Name) != nil
		if hasPreviews && n.mergeMoves(revisionOf(ws.Spec.Source), pr) {
			c.Workspaces, c.Paths[ws.Name] = append(c.Workspaces, ws), watchedPaths(ws, pathFilter)
		}
	}
	for _, source := range n.Sources {
		if n.Rules(source.Project()) != nil && n.mergeMoves(Revision{source.RepoURL, source.Revision}, pr) {
			c.Sources = append(c.Sources, source)
		}
	}
	return c
}

// watchedPaths is everything until a run has said what the Workspace reads.
func watchedPaths(ws *api.Workspace, pathFilter bool) []string {
	success, run := ws.Status.LastSuccess, ws.Status.Run
	paths := slices.Concat(success.GetWatch().GetPaths(), run.GetWatch().GetPaths())
	if len(paths) == 0 || !pathFilter || readsAreUnknown(&ws.Status) {
		return []string{"."}
	}
	// The spec may have changed since.
	terraform := ws.Spec.Terraform
	for _, named := range slices.Concat([]string{terraform.TfvarsPath}, terraform.VarFiles) {
		if named != "" {
			paths = append(paths, path.Clean("./"+named))
		}
	}
	if success != nil && run != nil && success.Inputs.Configuration != run.Inputs.Configuration {
		paths = append(paths, path.Clean("./"+ws.Spec.Source.Path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readsAreUnknown reports a success that every commit may concern, or a later commit whose plan did not say what it
// reads. A pull request may mend that commit in a file that no earlier one read.
func readsAreUnknown(status *api.WorkspaceStatus) bool {
	success, run := status.LastSuccess, status.StandingRun()
	if success == nil || run == nil {
		return false
	}
	isOfLaterCommit := run.Commit != "" && run.Commit != success.Commit && run.Commit != success.CheckedCommit
	isSilent := (run.Stage == api.StagePlanned || !run.Open()) && run.Watch == nil && run.Operation == nil
	return success.Watch == nil || (isOfLaterCommit && isSilent)
}

func awaitsCommand(status *api.PullRequestStatus) bool { return status.Fork && status.Command == 0 }

// SurveyKey covers the Previews too, so that one which a slow replica wrote leads to another survey.
func (c Candidates) SurveyKey(status *api.PullRequestStatus, previews []*api.Preview) string {
	parts := []string{status.Head, status.BaseCommit, fmt.Sprint(awaitsCommand(status))}
	for _, ws := range c.Workspaces {
		parts = append(parts, fmt.Sprint(ws.Name, ws.Spec.ProjectRef.Name, c.Paths[ws.Name]))
	}
	parts = append(parts, status.Followers...)
	for _, source := range c.Sources {
		parts = append(parts, fmt.Sprint(source.GetUID(), source.GetGeneration(), source.Status.Inventory))
	}
	for _, preview := range previews {
		if preview.Spec.Cause != api.CauseUpstream {
			parts = append(parts, fmt.Sprint(preview.UID, preview.Generation))
		}
	}
	return shorthash.Of(parts...)
}

// SurveyFacts are what the merge itself would do.
type SurveyFacts struct {
	// Conflict and Unreadable each say why there is no merge.
	Conflict, Unreadable string
	// Effects of a later place replace earlier ones on the same Workspace.
	Effects []workspacesync.Effect
	// Problems are the errors in claims and roots.
	Problems []string
}

// Survey says which Workspaces get a Preview for their own sake, or why none does.
func Survey(pr *api.PullRequest, f SurveyFacts) (found api.Survey, wanted map[string]api.PreviewSpec) {
	wanted = map[string]api.PreviewSpec{}
	for _, effect := range f.Effects {
		wanted[effect.Workspace.Name] = previewSpec(pr, effect.Workspace, effect.Cause)
	}
	switch {
	case f.Conflict != "":
		return surveyFault(api.ReasonMergeConflict, f.Conflict), nil
	case f.Unreadable != "":
		return surveyFault(api.ReasonFetchFailed, f.Unreadable), nil
	case len(wanted) > maxPreviews:
		return surveyFault(api.ReasonInvalidFiles,
			fmt.Sprintf("It affects %d Workspaces, and the limit is %d. Split it.", len(wanted), maxPreviews)), nil
	case len(wanted) > 0 && awaitsCommand(&pr.Status):
		return surveyFault(api.ReasonAwaitingCommand), nil
	case len(f.Problems) > 0:
		return surveyFault(api.ReasonInvalidFiles, f.Problems...), wanted
	default:
		return api.Survey{}, wanted
	}
}

func surveyFault(reason string, problems ...string) api.Survey {
	found := api.Survey{Reason: reason}
	for _, problem := range firstFew(problems) {
		found.Problems = append(found.Problems, bounded(problem))
	}
	return found
}

// NoteRefusal adds to a survey that the API server would not take a Workspace's Preview.
func NoteRefusal(found *api.Survey, workspace string, refusal error) {
	found.Reason = api.ReasonInvalidFiles
	found.Problems = append(found.Problems, bounded(fmt.Sprintf("%s cannot be previewed: %v", workspace, refusal)))
}

// OutlivesSurvey leaves a Preview downstream to be judged with its producers, unless nothing is left upstream of it.
func OutlivesSurvey(preview *api.Preview, wanted map[string]api.PreviewSpec) bool {
	_, isWanted := wanted[preview.Spec.Workspace]
	return isWanted || (preview.Spec.Cause == api.CauseUpstream && len(wanted) > 0)
}

func previewSpec(pr *api.PullRequest, ws *api.Workspace, cause api.PreviewCause) api.PreviewSpec {
	spec := api.PreviewSpec{PullRequest: pr.Name, Workspace: ws.Name, Project: ws.Spec.ProjectRef.Name, Cause: cause}
	if cause == api.CauseCreated || cause == api.CauseEdited {
		spec.Proposed = &api.ProposedWorkspace{Spec: ws.Spec, ClaimSource: ws.Labels[api.LabelClaimSource]}
		_, spec.Proposed.Annotations = rendering.Metadata(ws)
	}
	return spec
}
