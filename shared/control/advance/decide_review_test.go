package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhenPeopleHearOfAPlanThatAReviewMayRelease(t *testing.T) {
	runID := atRestAfter().ws.Status.CurrentRunID
	previewed := func(changes string, merged *api.MergedRun) edit {
		return func(f *facts) {
			found := &api.PreviewFindings{Identity: api.PlanIdentity{Changes: changes}}
			f.run.Status.ChangesDigest = "changes"
			f.previews = []api.Preview{{Status: api.PreviewStatus{Found: found, Merged: merged}}}
		}
	}
	quiet := func(f *facts) {
		parked(f)
		until := metav1.NewTime(f.now.Add(reviewPatience))
		f.ws.Status.AwaitingApproval = &api.AwaitingApproval{RunID: runID, QuietUntil: &until}
	}
	answered := func(review Review) edit { return func(f *facts) { f.review, f.review.RunID = review, runID } }
	late := func(f *facts) { f.now = f.now.Add(reviewPatience) }
	pushed := func(f *facts) { f.ws.Annotations[api.AnnotationDetectedRevision] = "newer" }
	waits := []string{"awaiting-approval"}
	for name, test := range map[string]struct {
		edits  []edit
		wanted []string
	}{
		"it was previewed":           {[]edit{manual, previewed("changes", nil)}, nil},
		"another plan was":           {[]edit{manual, previewed("other", nil)}, waits},
		"a merge is followed":        {[]edit{manual, previewed("other", &api.MergedRun{})}, nil},
		"one is over":                {[]edit{manual, previewed("changes", &api.MergedRun{Final: true})}, waits},
		"no review could release it": {[]edit{previewed("changes", nil), violating(api.ActionAudit)}, waits},
		"there is no answer yet":     {[]edit{quiet}, nil},
		"none comes":                 {[]edit{quiet, late}, waits},
		"the answer is no":           {[]edit{quiet, answered(Review{})}, waits},
		"the answer is yes": {
			[]edit{quiet, answered(Review{Reviewers: []string{"forge:a"}})}, []string{"approved approval forge:a"},
		},
		"it is in a review's way": {[]edit{quiet, pushed, answered(Review{Supersedes: true})}, []string{"discarded"}},
		"it is not, after all":    {[]edit{quiet, answered(Review{Supersedes: true})}, waits},
	} {
		decided := decide(atRestAfter(append([]edit{finishedPlan}, test.edits...)...))
		assert.Equal(t, test.wanted, told(decided.status.Outbox), name)
	}
}
