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
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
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
	picked, _ := runsAfter(merge, preview, runs, true)
	assert.Nil(t, picked, "neither took the merge up")
	runs = append(runs, run(4, api.TriggerDependency, 2), run(5, api.TriggerDependency, 3))
	for _, hasAll := range []bool{false, true} {
		since, final := runsAfter(merge, preview, runs, hasAll)
		assert.EqualValues(t, 5, since[len(since)-1].Spec.Number)
		assert.Equal(t, hasAll, final)
	}
}

func TestARunAfterTheMergesOwnIsFollowedThoughThePreviewIsNewer(t *testing.T) {
	runs := make([]api.Run, 2)
	runs[0].Spec.Number, runs[0].Status.Commit, runs[0].Status.Result = 7, "merged", api.ResultFailed
	runs[1].Spec.Number, runs[1].Status.Commit, runs[1].Status.Result = 8, "cured", api.ResultApplied
	preview := &api.Preview{Status: api.PreviewStatus{AfterRun: 8}}
	since, final := runsAfter(&api.Merge{Commit: "merged"}, preview, runs, false)
	assert.EqualValues(t, 8, since[len(since)-1].Spec.Number)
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

func TestWhichFailuresAreKept(t *testing.T) {
	results := map[rune]api.Result{
		'f': api.ResultFailed, 'd': api.ResultDenied, 'a': api.ResultApplied, 'r': api.ResultRejected,
	}
	for history, wanted := range map[string]string{
		"a": "[] false true", "r": "[] false true", "f.": "[1] false false", "fdf": "[1 3] false false",
		"fr": "[1] false false", "fra": "[1] true true", "d": "[1] false false",
	} {
		var runs []api.Run
		preview := &api.Preview{Status: api.PreviewStatus{Merged: &api.MergedRun{}}}
		merged := preview.Status.Merged
		for i, letter := range history {
			runs = append(runs, api.Run{Spec: api.RunSpec{Number: int64(i + 1)}})
			runs[i].Status.Result, runs[i].Status.Commit = results[letter], "merged"
			// All but the latest two have been pruned.
			since, final := runsAfter(&api.Merge{Commit: "merged"}, preview, runs[max(0, i-1):], false)
			noteFailures(merged, since)
			merged.Final = final
		}
		numbers := []int64{}
		for _, failure := range merged.Failures {
			numbers = append(numbers, failure.Number)
		}
		assert.Equal(t, wanted, fmt.Sprint(numbers, merged.Mended, merged.Final), history)
	}
}

func TestWhichWaitingPlanAReviewedMergeSupersedes(t *testing.T) {
	byCommit := func(id string) *api.Outdated { return &api.Outdated{Commit: &api.NewerCommit{ID: id}} }
	byInputs := &api.Outdated{Inputs: true}
	for name, test := range map[string]struct {
		outdated *api.Outdated
		isOwn    bool
		edit     func(*release)
		wanted   bool
	}{
		"an older one":              {byCommit("merged"), false, nil, true},
		"one that only looks newer": {byCommit("merged"), true, nil, true},
		"one that is current":       {nil, false, nil, false},
		"its own, after a push":     {byCommit("later"), true, nil, false},
		"its own, after a rotation": {byInputs, true, nil, true},
		"one that differs anyway":   {byInputs, true, func(r *release) { r.run.Status.ChangesDigest = "other" }, false},
		"one with an old output": {byInputs, true, func(r *release) {
			r.run.Status.ChangesDigest, r.preview.Status.Upstream = "other", []string{"net.id"}
		}, true},
		"without a review":  {byInputs, false, func(r *release) { r.pr.Status.Merge.Reviewers = nil }, false},
		"after its release": {byInputs, true, func(r *release) { r.preview.Status.Merged.Release = "r1" }, false},
		"an Operation's": {
			byInputs, false, func(r *release) { r.ws.Status.Run.Operation = &api.TakenOperation{} }, false,
		},
	} {
		var r release
		r.pr.Status.Merge = &api.Merge{Commit: "merged", Reviewers: []string{"reviewer"}}
		r.ws.Status.Run = &api.RunProgress{}
		r.ws.Status.AwaitingApproval = &api.AwaitingApproval{Outdated: test.outdated}
		r.run.Status.ChangesDigest = "changes"
		r.preview.Status.Found, r.preview.Status.Merged = &api.PreviewFindings{Identity: identityOf(&r.run)},
			&api.MergedRun{}
		if test.edit != nil {
			test.edit(&r)
		}
		own := map[bool]*api.Run{true: &r.run}[test.isOwn]
		assert.Equal(t, test.wanted, NewStep(&r.preview, execution.Facts{}).supersedesWaitingPlan(
			MergedFacts{PullRequest: &r.pr, Workspace: &r.ws}, own), name)
	}
}

func TestWhichRotationsVoidAReview(t *testing.T) {
	from := func(name, secret string) api.Variable {
		return api.Variable{Name: name, ValueFrom: &api.VariableSource{
			SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: name},
		}}
	}
	rotate := func(run *api.Run, number int64) {
		run.Spec.Inputs.Sources[0].Version, run.Status.Secrets[0].Version = "2", "2"
		run.Status.Secrets[0].Rotation = number
	}
	rotateSpare := func(run *api.Run) { run.Spec.Inputs.Sources[1].Version = "2" }
	for name, test := range map[string]struct {
		edit   func(*api.Run)
		stands bool
	}{
		"of an unused variable":         {rotateSpare, true},
		"of another key of its Secret":  {func(run *api.Run) { rotate(run, 1) }, true},
		"of a used one":                 {func(run *api.Run) { rotate(run, 2) }, false},
		"that the run has not numbered": {func(run *api.Run) { run.Spec.Inputs.Sources[0].Version = "2" }, false},
		"of one that is now declared": {func(run *api.Run) {
			rotateSpare(run)
			run.Status.UnusedVariables = nil
		}, false},
		"of a Secret that the pod has too": {func(run *api.Run) {
			rotateSpare(run)
			run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{
				ImagePullSecrets: []corev1.LocalObjectReference{{Name: "spare"}},
			}
		}, false},
	} {
		run := &api.Run{Status: api.RunStatus{
			UnusedVariables: []string{"unused"},
			Secrets:         []api.SecretEvidence{{Secret: "db", Key: "used", Version: "1", Rotation: 1}},
		}}
		run.Spec.Variables = []api.Variable{from("used", "db"), from("unused", "spare")}
		run.Spec.Inputs.Sources = []api.SourceVersion{
			{Kind: api.KindSecret, Name: "db", Version: "1"}, {Kind: api.KindSecret, Name: "spare", Version: "1"},
		}
		parts := inputs.PartsOf(&run.Spec.RunConfig, run.Spec.Inputs, run.Status.Secrets)
		found := &api.PreviewFindings{Identity: identityOf(run), UsedInputs: inputs.Used(parts, []string{"unused"})}
		test.edit(run)
		assert.Equal(t, test.stands, hasInputsOf(found, run), name)
	}
}

func TestTheKeyOfAReviewThatFormat2StoredStillMatches(t *testing.T) {
	preview := &api.Preview{Spec: api.PreviewSpec{Workspace: "app"}}
	preview.Status.Reason, preview.Status.Found = api.ReasonPlanSucceeded, &api.PreviewFindings{
		Identity: api.PlanIdentity{Files: "files", Inputs: "inputs", Changes: "changes"}, UsedInputs: "used",
		Summary: api.PlanSummary{Digest: "digest"},
	}
	assert.Equal(t, shorthash.Of("head", "appPlanSucceeded{files inputs changes}digest"),
		ShownKey("head", []*api.Preview{preview}))
}
