package migrate

import api "github.com/magos-serverless/magos/shared/api/v1alpha1"

// resultsOfFormat2 has every reason with which format 2 ended a preview's plan short of an apply.
var resultsOfFormat2 = map[string]api.Result{
	api.ReasonNoChanges: api.ResultNoChanges, api.ReasonDriftObserved: api.ResultObserved,
	api.ReasonPolicyViolation: api.ResultDenied, api.ReasonChangeNotAllowed: api.ResultDenied,
}

// Preview brings a status that has just been read up to date. Format 2 kept only the reason of a plan's result,
// and a failure after the merge only while its run was the latest.
func Preview(status *api.PreviewStatus) {
	if found := status.Found; found != nil && found.Result == "" {
		found.Result = resultsOfFormat2[status.Reason]
	}
	merged := status.Merged
	if merged != nil && merged.Failures == nil && merged.Result.IsFailure() {
		merged.Failures = []api.RunFailure{{Result: merged.Result, Message: merged.Message}}
	}
}
