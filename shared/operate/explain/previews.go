package explain

import (
	"cmp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// PreviewResult says in a few words what a preview found. It quotes nothing.
func PreviewResult(status *api.PreviewStatus) string {
	if found := status.Found; found != nil && found.Summary.Remarks() != "" {
		return previewVerdict(status) + " (" + found.Summary.Remarks() + ")"
	}
	return previewVerdict(status)
}

func previewVerdict(status *api.PreviewStatus) string {
	counts := previewCounts(status.Found)
	asks, blocks := objection(status.Found)
	switch {
	case status.Unfinished():
		return "Planning"
	case status.Phase == api.PhaseFailed:
		return "Failed"
	}
	return map[string]string{
		api.ReasonPlanSucceeded: counts, api.ReasonNoChanges: "No changes",
		api.ReasonDriftObserved:    counts + "; only observed",
		api.ReasonAuditViolation:   counts + "; " + asks,
		api.ReasonPolicyViolation:  counts + "; " + blocks,
		api.ReasonChangeNotAllowed: counts + "; not allowed",
		api.ReasonKnownAfterApply:  "Known after the apply", api.ReasonNotPreviewed: "Not previewed",
		api.ReasonLeftStanding: "Left standing",
	}[status.Reason]
}

// PullRequestOf is the address of the pull request that a run follows, or empty.
func PullRequestOf(run *api.Run) string {
	if order := run.Spec.Apply; order != nil && order.Approval != nil && order.Approval.PullRequest != "" {
		return order.Approval.PullRequest
	}
	return cmp.Or(run.Annotations[api.AnnotationUnmerged], run.Annotations[api.AnnotationPullRequest])
}

// StateOfPreview classifies a Preview's or a PullRequest's status.
func StateOfPreview(summary api.Summary) State {
	switch summary.Phase {
	case api.PhaseFailed, api.PhaseValidationFailed:
		return Failed
	case api.PhasePlannedWithViolations:
		return Approval
	case api.PhasePlanning:
		return Running
	case api.PhasePlanned:
		return Ready
	default:
		return Waiting
	}
}
