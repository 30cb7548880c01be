package orchestration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func rolloutOf(h *harness.H, steps ...string) *api.Rollout {
	rollout := &api.Rollout{ObjectMeta: h.Meta(story.ProjectName), Spec: api.RolloutSpec{ProjectRef: story.ProjectName}}
	for _, step := range steps {
		rollout.Spec.Strategy.Steps = append(rollout.Spec.Strategy.Steps,
			api.RolloutStep{Name: step, Selector: metav1.LabelSelector{MatchLabels: map[string]string{"env": step}}})
	}
	return rollout
}

func inStep(ws *api.Workspace, step string) *api.Workspace {
	ws.Labels = map[string]string{"env": step}
	return ws
}

func awaitRollout(h *harness.H, reason string) *api.Rollout {
	h.T.Helper()
	return harness.Await(h, story.ProjectName, "Rollout "+reason, func(rollout *api.Rollout) bool {
		return rollout.Status.Reason == reason && rollout.Status.ObservedGeneration == rollout.Generation
	})
}

func TestRotationMovesThroughTheStepsAndAFailureHoldsTheRest(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, broken := story.NewJournal(h), filepath.Join(t.TempDir(), "broken")
	secret := story.Secret(h, "db", "password", "old")
	h.Create(secret, story.Set(h, "db", story.FromSecret("password", "db", "password")),
		rolloutOf(h, "dev", "staging", "prod"), story.Project(h, "db"))
	members := []string{"dev-a", "dev-b", "staging-a", "staging-b", "prod-a", "prod-b"}
	for _, name := range members {
		step, _, _ := strings.Cut(name, "-")
		module := `variable "password" {}` + journal.Resource(`"`+step+`:${var.password}"`)
		if name == "dev-b" {
			module += fmt.Sprintf(`locals { check = fileexists(%q) ? tonumber("broken") : 0 }`, broken)
		}
		h.Create(inStep(story.Inline(h, name, module), step))
	}
	inOrder := func(value string) []string {
		return strings.Fields(strings.ReplaceAll("dev:@ dev:@ staging:@ staging:@ prod:@ prod:@", "@", value))
	}
	for _, name := range members {
		story.AwaitEnd(h, name, 1)
	}
	assert.EqualValues(t, 3, awaitRollout(h, api.ReasonRolloutCompleted).Status.CurrentStep)
	assert.Equal(t, inOrder("old"), journal.Applied())

	require.NoError(t, os.WriteFile(broken, nil, 0o600))
	rotate(h, secret, "new")
	story.AwaitEnd(h, "dev-a", 2)
	held := awaitRollout(h, api.ReasonStepFailed)
	assert.Equal(t, []any{api.PhaseFailed, int32(0)}, []any{held.Status.Phase, held.Status.CurrentStep})
	for _, name := range members[2:] {
		story.AwaitReason(h, name, api.ReasonAwaitingRollout)
		story.AdvanceOverdue(h, name)
		assert.EqualValues(t, 1, story.Current(h, name).Status.Run.Number,
			"%s is held although its drift check is due", name)
	}
	harness.Await(h, "db", "the old value still in use", func(set *api.VariableSet) bool {
		return slices.Equal(set.Status.Sources[0].Applied, []string{"dev-a"}) && set.Status.Sources[0].PendingCount == 5
	})

	require.NoError(t, os.Remove(broken))
	story.Annotate(h, "dev-b", api.AnnotationReconcileRequest, "fixed")
	story.AwaitEnd(h, "dev-b", 3)
	story.AwaitEnd(h, "staging-a", 2)
	harness.Await(h, "db", "the old value safe to revoke", func(set *api.VariableSet) bool {
		return set.Status.Sources[0].AppliedCount == 6
	})
	assert.Equal(t, slices.Concat(inOrder("old"), inOrder("new")), journal.Applied())
	for _, name := range members[2:] {
		story.AwaitEnd(h, name, 2)
	}
}

func TestOrderHoldsWhenTheEarlierStepHearsOfNothing(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	commit := func(version string) string {
		files := map[string]string{}
		for _, step := range []string{"dev", "prod"} {
			files[step+"/main.tf"] = `variable "password" {}` +
				journal.Resource(`"`+step+":"+version+`:${var.password}"`)
		}
		return repo.Commit(files)
	}
	first := commit("A")
	secret := story.Secret(h, "db", "password", "old")
	h.Create(secret, story.Set(h, "db", story.FromSecret("password", "db", "password")), rolloutOf(h, "dev", "prod"),
		story.Project(h, "db"))
	for _, step := range []string{"dev", "prod"} {
		ws := inStep(story.Git(h, step, repo.URL), step)
		ws.Spec.Source.Path = step
		h.Create(ws)
	}
	story.AwaitEnd(h, "prod", 1)
	awaitRollout(h, api.ReasonRolloutCompleted)

	second := commit("B")
	story.Annotate(h, "prod", api.AnnotationReconcileRequest, "before the push is heard of")
	assert.Equal(t, first, story.AwaitEnd(h, "prod", 2).Status.ObservedRevision,
		"prod is pinned to what dev has applied")

	restore := h.Drop(func(function string, _ event.Event) bool { return function == routes.VariableSet })
	rotate(h, secret, "new")
	story.Annotate(h, "prod", api.AnnotationDetectedRevision, second)
	story.AdvanceOverdue(h, "prod")
	assert.EqualValues(t, 2, story.Current(h, "prod").Status.Run.Number,
		"prod still has its grant, and does not use it")

	restore()
	require.NoError(t, h.Send(routes.VariableSet, h.Event("references", "update", secret)))
	assert.Equal(t, second, story.AwaitEnd(h, "prod", 3).Status.ObservedRevision)
	assert.Equal(t, []string{"dev:A:old", "prod:A:old", "dev:B:new", "prod:B:new"}, journal.Applied())

	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"prod/main.tf": journal.Resource(`"prod:C"`)}))
	story.AwaitEnd(h, "prod", 4)
	assert.EqualValues(t, 2, story.Current(h, "dev").Status.Run.Number,
		"a Rollout does not wait for a member that the commit leaves alone")
}

func TestRolloutReportsWhatItCannotOrder(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	misnamed := rolloutOf(h)
	misnamed.Name = "other"
	require.ErrorContains(t, h.Client.Create(t.Context(), misnamed), "must equal the Rollout's own name")

	rollout := rolloutOf(h)
	h.Create(rollout, story.Project(h), story.Inline(h, "stray", "locals {}"))
	assert.Equal(t, api.PhaseReady, awaitRollout(h, api.ReasonNoSteps).Status.Phase)
	assert.Equal(t, "0", h.Kubectl("get", "rollout", story.ProjectName, "-o", "jsonpath={.status.currentStep}"))
	harness.Await(h, story.ProjectName, "ManagedByRollout", func(project *api.Project) bool {
		return project.Status.Reason == api.ReasonManagedByRollout
	})

	h.Edit(rollout, func() { rollout.Spec = rolloutOf(h, "dev").Spec })
	awaitRollout(h, api.ReasonNoWorkspacesFound)
	harness.Await(h, story.ProjectName, "the stray reported", func(rollout *api.Rollout) bool {
		return slices.Equal(rollout.Status.Unselected, []string{"stray"})
	})
	assert.Contains(t, story.AwaitReason(h, "stray", api.ReasonAwaitingRollout).Status.Message,
		"No step of Rollout platform selects")

	story.Delete(h, rollout)
	assert.Equal(t, api.ReasonNoChanges, story.AwaitEnd(h, "stray", 1).Status.Reason)
}

func TestOrderHoldsBetweenHEADAndItsBranch(t *testing.T) {
	t.Parallel()
	h, repo := harness.New(t), gitserver.NewRepo(t)
	first := repo.Commit(map[string]string{"main.tf": "locals {}"})
	dev, prod := gated(inStep(story.Git(h, "dev", repo.URL), "dev")), inStep(story.Git(h, "prod", repo.URL), "prod")
	prod.Spec.Source.TargetRevision = "HEAD"
	h.Create(rolloutOf(h, "dev", "prod"), story.Project(h), dev, prod)
	story.AwaitEnd(h, "prod", 1)

	repo.Commit(map[string]string{"main.tf": `output "new" { value = 1 }`})
	story.Annotate(h, "prod", api.AnnotationReconcileRequest, "before dev has heard of the commit")
	assert.Equal(t, first, story.AwaitEnd(h, "prod", 2).Status.ObservedRevision)
}
