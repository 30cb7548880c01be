package explain

import api "github.com/magos-serverless/magos/shared/api/v1alpha1"

const (
	showPreviews = "magos previews"
	planAgain    = "Mend the cause and push, or comment `magos plan`."
)

var pullRequestReasons = []Reason{
	{api.ReasonPreviewing, "Its previews are being planned, and its commit status is pending.", "", nil},
	{api.ReasonPreviewed, "Every preview has ended, and none failed.", "", nil},
	{api.ReasonNothingAffected, "It changes nothing that a Workspace with previews reads.", "", nil},
	{api.ReasonPreviewFailed, "A preview failed, or its plan would be blocked.", "See which, and why.",
		[]string{showPreviews + " NAME"}},
	{api.ReasonAwaitingCommand, "It comes from a fork, so nothing runs until a writer has seen this commit.",
		"Read the change, and comment `magos plan`.", nil},
	{api.ReasonMergeConflict, "It cannot be merged onto its base.", "Merge the base into it, or rebase it.", nil},
	{api.ReasonInvalidFiles, "It brings errors into claims or roots, or affects too many Workspaces.",
		"Correct what the comment names.", nil},
	{api.ReasonFetchFailed, "The forge or git does not answer, or refuses. It is tried again for about a day.",
		"Check the forge Secret and its account's rights.", []string{"magos check"}},
	{api.ReasonMerged, "It is merged, and is followed until its Workspaces have run.", "", nil},
	{api.ReasonApplyFailed, "It is merged, and a Workspace has failed to apply it.", "See which, and why.",
		[]string{showPreviews + " NAME"}},
	{api.ReasonClosed, "It is closed, or nothing follows its base. It goes once the forge has been told.", "", nil},
}

var previewReasons = []Reason{
	{api.ReasonPlanStarted, "Its plan is being made.", "", nil},
	{api.ReasonQueued, "It waits for a runner slot, behind real changes.", "", nil},
	{api.ReasonAwaitingUpstream, "It waits for the preview of a Workspace whose outputs it uses.", "", nil},
	{api.ReasonAwaitingVariables, "It waits for a VariableSet to check its sources.", "", nil},
	{api.ReasonPlanSucceeded, "The merge would make these changes.", "", nil},
	{api.ReasonNoChanges, "The merge would change nothing here.", "", nil},
	{api.ReasonDriftObserved, "The plan has changes, and the Workspace's policy applies none.", "", nil},
	{api.ReasonAuditViolation, "The merged plan would wait for approval, which no review gives.", "", nil},
	{api.ReasonKnownAfterApply, "It uses an output whose new value only the apply can tell.", "", nil},
	{api.ReasonLeftStanding, "The merge removes its root, and destroys nothing. The message lists what stays.",
		"", nil},
	{api.ReasonNotPreviewed, "It has no plan, and the message says why.", "", nil},
	{api.ReasonPolicyViolation, "A policy or a check would block the merged plan.", planAgain, nil},
	{api.ReasonChangeNotAllowed, "The Workspace's policy would not allow the merged plan.", planAgain, nil},
	{api.ReasonSecretsWithheld, "Its Workspace uses a Secret, or a sensitive output, that previews are not given.",
		"Name one for previews in the Project's `pullRequests.secrets`, or set `pullRequests.credentials: Workspace`.",
		[]string{"magos check"}},
	{api.ReasonPlanFailed, "The plan failed.", planAgain, nil},
	{api.ReasonStateChanged, "The merged code finds another state than the Workspace's.", planAgain, nil},
	{api.ReasonInterrupted, "Its runner was cut off three times.", planAgain, nil},
}
