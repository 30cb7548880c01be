package advance

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// reviewPatience is how long the pullrequest function may take to say whether a review releases a plan.
const reviewPatience = 2 * time.Minute

// quietUntil puts off the news that a plan waits, for as long as a review may be about to release it.
func (s situation) quietUntil(waiting *api.AwaitingApproval) *metav1.Time {
	switch isAnswered := s.review.RunID == s.current.CurrentRunID; {
	case isAnswered || waiting.BeyondReview:
		return nil
	case s.current.AwaitingApproval == nil && slices.ContainsFunc(s.previews, s.mayBeOfThisPlan):
		return new(metav1.NewTime(s.now.Add(reviewPatience)))
	case waiting.QuietUntil != nil && s.now.Before(waiting.QuietUntil.Time):
		return waiting.QuietUntil
	default:
		return nil
	}
}

// mayBeOfThisPlan goes by the changes too, since the plan may be made before the forge has told of the merge.
func (s situation) mayBeOfThisPlan(preview api.Preview) bool {
	if merged := preview.Status.Merged; merged != nil {
		return !merged.Final
	}
	found := preview.Status.Found
	return found != nil && found.Identity.Changes != "" && found.Identity.Changes == s.run.Status.ChangesDigest
}

// isInAReviewsWay spares an Operation's plan, which somebody asked for by name.
func (s situation) isInAReviewsWay() bool {
	isNamed := s.review.Supersedes && s.review.RunID == s.current.CurrentRunID
	return isNamed && s.current.Run.Operation == nil && s.outdated() != nil
}
