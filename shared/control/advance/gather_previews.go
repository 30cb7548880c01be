package advance

import (
	"context"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// mayBeginToAwaitReview reports a saved plan, not yet waiting, in a Project where reviews release plans.
func (f *facts) mayBeginToAwaitReview() bool {
	isReviewable := f.desired != nil && f.desired.Config.Reviewable &&
		(acceptsReviews(*f.desired.project) || f.ws.Status.Run.Unmerged != nil)
	return isReviewable && f.ws.Status.AwaitingApproval == nil && f.run != nil && f.run.Status.SavedPlan != nil
}

func gatherPreviews(ctx context.Context, reader *kube.Memo, f *facts) error {
	var list api.PreviewList
	err := reader.List(ctx,
		kube.Query{Namespace: f.ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(f.ws.Name)}, &list)
	f.previews = list.Items
	return kube.IgnoreNotFound(err) // The kind may have gone with the product.
}
