package decide

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func TestWhichReviewsCount(t *testing.T) {
	approval := func(name, commit string, minutes int) forgeapi.Review {
		author := forgeapi.User{ID: int64(name[0]), Name: name}
		return forgeapi.Review{
			Author: author, Approves: true, Commit: commit, Time: noon.Add(time.Duration(minutes) * time.Minute),
		}
	}
	good := approval("reviewer", "head", 1)
	dismissed, objection := good, approval("objector", "head", 2)
	dismissed.Approves, objection.Approves, objection.Objects = false, false, true
	for name, test := range map[string]struct {
		reviews []forgeapi.Review
		wanted  string
	}{
		"one that stands":           {[]forgeapi.Review{good}, "[reviewer]"},
		"none":                      {nil, "Nobody"},
		"a dismissed one":           {[]forgeapi.Review{good, dismissed}, "Nobody"},
		"one given again":           {[]forgeapi.Review{dismissed, good}, "[reviewer]"},
		"another's objection":       {[]forgeapi.Review{good, objection}, "objector asked for changes"},
		"the author's":              {[]forgeapi.Review{approval("Author", "head", 1)}, "author's own"},
		"another commit's":          {[]forgeapi.Review{approval("reviewer", "older", 1)}, "another commit"},
		"one before the comment":    {[]forgeapi.Review{approval("reviewer", "head", -1)}, "before the comment"},
		"one just before it":        {[]forgeapi.Review{approval("hasty", "head", 0)}, "before the comment"},
		"one just after it":         {[]forgeapi.Review{approval("quick", "head", 0)}, "[quick]"},
		"one after the merge":       {[]forgeapi.Review{approval("reviewer", "head", 11)}, "after the merge"},
		"a good one among bad ones": {[]forgeapi.Review{approval("hasty", "head", 0), good}, "[reviewer]"},
	} {
		status := &api.PullRequestStatus{
			ForgeView: api.ForgeView{Head: "head", Author: "author"},
			Shown:     &api.Shown{Time: metav1.NewMicroTime(noon), Earlier: []string{"hasty"}},
		}
		reviewers, unreviewed := judgeReviews(status, Standing(test.reviews), noon.Add(10*time.Minute))
		assert.Contains(t, fmt.Sprint(reviewers, unreviewed), test.wanted, name)
		assert.NotEqual(t, len(reviewers) == 0, unreviewed == "", name)
	}
}

type release struct {
	pr      api.PullRequest
	preview api.Preview
	ws      api.Workspace
	run     api.Run
}

func TestWhatKeepsAReviewFromReleasingAPlan(t *testing.T) {
	secret := api.SourceVersion{Kind: api.KindSecret, Name: "db", Version: "1"}
	outputs := api.SourceVersion{Kind: api.KindSecret, Name: "net-outputs", Version: "1"}
	for wanted, edit := range map[string]func(*release){
		"":            func(r *release) { r.run.Spec.Inputs.Sources[1].Version = "2" },
		"Its files":   func(r *release) { r.run.Status.Watch.Digest = "other" },
		"Its spec":    func(r *release) { r.run.Spec.Inputs.Configuration = "other" },
		"or a Secret": func(r *release) { r.run.Spec.Inputs.Sources[0].Version = "2" },
		"has changed since": func(r *release) {
			from := corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{}}
			from.SecretRef.Name = outputs.Name
			r.run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{from}}
			r.preview.Status.Found.Identity = identityOf(&r.run)
			r.run.Spec.Inputs.Sources[1].Version = "2"
		},
		"Its changes are": func(r *release) { r.run.Status.ChangesDigest = "other" },
		"Its changes": func(r *release) {
			r.run.Status.ChangesDigest, r.preview.Status.Found.Identity.Changes = "", ""
		},
		"no plan before":           func(r *release) { r.preview.Status.Found = nil },
		"would not apply":          func(r *release) { r.preview.Status.Found.Result = api.ResultDenied },
		"changed after the review": func(r *release) { r.pr.Status.Shown.Previews = "other" },
		"released run r0":          func(r *release) { r.preview.Status.Merged = &api.MergedRun{Release: "r0"} },
		"an accident":              func(r *release) { r.ws.Status.AwaitingApproval.BeyondReview = true },
		"outdated":                 func(r *release) { r.ws.Status.AwaitingApproval.Outdated = &api.Outdated{} },
	} {
		var r release
		r.pr.Status.Merge, r.pr.Status.Shown = &api.Merge{Reviewers: []string{"reviewer"}},
			&api.Shown{Previews: "shown"}
		r.run.Spec.ID, r.run.Spec.Inputs.Sources = "r1", []api.SourceVersion{secret, outputs}
		r.run.Status = api.RunStatus{Watch: &api.Watch{Digest: "files"}, ChangesDigest: "changes"}
		r.preview.Status.Found = &api.PreviewFindings{
			Identity: identityOf(&r.run), Summary: api.PlanSummary{HasChanges: true},
		}
		r.preview.Status.Reason, r.ws.Status.AwaitingApproval = api.ReasonPlanSucceeded, &api.AwaitingApproval{}
		edit(&r)
		found := obstacles(&r.pr, "shown", &r.preview, &r.ws, &r.run)
		if wanted == "" {
			assert.Empty(t, found)
		} else if assert.Len(t, found, 1, wanted) {
			assert.Contains(t, found[0], wanted)
		}
	}
}

func TestAConsumerIsFollowedUntilItHasAllItsProducersOutputs(t *testing.T) {
	merge := &api.Merge{Commit: "merged", Time: metav1.NewTime(noon)}
	run := func(number int64, trigger api.Trigger, minutes int) (r api.Run) {
		r.Spec.Number, r.Spec.Trigger, r.Status.Result = number, trigger, api.ResultNoChanges
		r.CreationTimestamp = metav1.NewTime(noon.Add(time.Duration(minutes) * time.Minute))
		return r
	}
	preview := &api.Preview{Status: api.PreviewStatus{AfterRun: 1, Upstream: []string{"a.id", "b.id"}}}
	runs := []api.Run{run(2, api.TriggerDependency, -1), run(3, api.TriggerScheduled, 1)}
	picked, _ := runAfter(merge, preview, runs, true)
	assert.Nil(t, picked, "neither took the merge up")
	runs = append(runs, run(4, api.TriggerDependency, 2), run(5, api.TriggerDependency, 3))
	for _, hasAll := range []bool{false, true} {
		picked, final := runAfter(merge, preview, runs, hasAll)
		assert.EqualValues(t, 5, picked.Spec.Number)
		assert.Equal(t, hasAll, final)
	}
}

func TestARunAfterTheMergesOwnIsFollowedThoughThePreviewIsNewer(t *testing.T) {
	runs := make([]api.Run, 2)
	runs[0].Spec.Number, runs[0].Status.Commit, runs[0].Status.Result = 7, "merged", api.ResultFailed
	runs[1].Spec.Number, runs[1].Status.Commit, runs[1].Status.Result = 8, "cured", api.ResultApplied
	preview := &api.Preview{Status: api.PreviewStatus{AfterRun: 8}}
	picked, final := runAfter(&api.Merge{Commit: "merged"}, preview, runs, false)
	assert.EqualValues(t, 8, picked.Spec.Number)
	assert.True(t, final)
}

func TestAPreviewWhoseRunnerIsLostIsTriedAgain(t *testing.T) {
	reserved := &api.Run{Spec: api.RunSpec{Preview: &api.PreviewOrder{}}, Status: api.RunStatus{Plan: &api.Report{}}}
	for wantRun, job := range map[string]*batchv1.Job{"p1": {}, "": nil} {
		step := NewStep(&api.Preview{Status: api.PreviewStatus{RunID: "p1"}}, execution.Facts{Run: reserved, Job: job})
		step.Observe(noon)
		assert.Equal(t, wantRun, step.Status.RunID)
	}
}
