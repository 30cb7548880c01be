package orchestration_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const nothingPublic = `!object.resource_changes.exists(r, r.change.after != null && r.change.after.triggers_replace ` +
	`== "public")`

// applyPolicy makes a cluster-wide policy that only this test's selector picks.
func applyPolicy(h *harness.H, action, expression string) {
	h.Apply(fmt.Sprintf(`
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: %[1]s, labels: {test: %[1]s}}
spec:
  evaluation: {mode: JSON}
  validationActions: [%[2]s]
  validations: [{expression: %[3]q, message: nothing may be public}]
`, h.Namespace, action, expression))
}

func checkedProject(h *harness.H) *api.Project {
	project := story.Project(h)
	project.Spec.Validation = &api.Validation{
		PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": h.Namespace}},
	}
	return project
}

func TestDeniedPlanStaysDeniedAndACompliantCommitProceeds(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	applyPolicy(h, "Deny", nothingPublic)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": journal.Resource(`"public"`)})
	exempt := story.Inline(h, "exempt", `resource "terraform_data" "x" { triggers_replace = "public" }`)
	exempt.Spec.Validation = &api.Validation{}
	h.Create(checkedProject(h), story.Git(h, "bucket", repo.URL), exempt)

	denied := story.AwaitEnd(h, "bucket", 1)
	assert.Equal(t, []any{api.PhaseValidationFailed, api.ReasonPolicyViolation},
		[]any{denied.Status.Phase, denied.Status.Reason})
	assert.Equal(t, []api.Finding{
		{Policy: h.Namespace, Message: "nothing may be public", Action: api.ActionDeny},
	}, denied.Status.PolicyViolations)
	for range 3 {
		assert.Equal(t, api.PhaseValidationFailed, approveInVain(h, "bucket", denied.Status.CurrentRunID).Status.Phase)
	}
	assert.Empty(t, story.Jobs(h, "bucket", names.JobApply))
	assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "exempt", 1).Status.Reason)

	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"main.tf": journal.Resource(`"private"`)}))
	assert.Empty(t, story.AwaitEnd(h, "bucket", 2).Status.PolicyViolations)
	assert.Equal(t, []string{"private"}, journal.Entries())
}

func TestAuditViolationWaitsForApprovalEvenWithAutoApply(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	applyPolicy(h, "Audit", nothingPublic)
	journal := story.NewJournal(h)
	h.Create(checkedProject(h), story.Inline(h, "bucket", journal.Resource(`"public"`)))
	runID := story.AwaitGate(h, "bucket")
	assert.Equal(t, api.PhasePlannedWithViolations, story.Current(h, "bucket").Status.Phase)
	story.Annotate(h, "bucket", api.AnnotationApproved, runID)
	assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "bucket", 1).Status.Reason)
}

func TestBrokenPolicyBlocks(t *testing.T) {
	t.Parallel()
	for expression, cause := range map[string]string{"object.(": "Syntax error", "object.absent == 1": "no such key"} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			h := harness.New(t)
			applyPolicy(h, "Audit", expression)
			h.Create(checkedProject(h), story.Inline(h, "app", `output "x" { value = 1 }`))
			ws := story.AwaitEnd(h, "app", 1)
			assert.Equal(t, api.PhaseValidationFailed, ws.Status.Phase)
			assert.Contains(t, ws.Status.Message, cause)
		})
	}
}

func TestPolicyThatArrivesWhileThePlanWaitsIsCheckedBeforeItApplies(t *testing.T) {
	t.Parallel()
	for action, phase := range map[string]api.Phase{
		"Deny": api.PhaseValidationFailed, "Audit": api.PhasePlannedWithViolations,
	} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			h := harness.New(t)
			journal := story.NewJournal(h)
			h.Create(checkedProject(h), gated(story.Inline(h, "bucket", journal.Resource(`"public"`))))
			runID := story.AwaitGate(h, "bucket")
			assert.Equal(t, []string{"The policySelector matches no ValidatingPolicy, so no policy checked the plan."},
				story.Current(h, "bucket").Status.Warnings)

			applyPolicy(h, action, nothingPublic)
			story.Annotate(h, "bucket", api.AnnotationApproved, runID)
			checked := h.AwaitPhase("bucket", phase).Status
			require.Len(t, checked.PolicyViolations, 1)
			assert.Empty(t, checked.Warnings, "a policy has checked it after all")
			assert.Empty(t, journal.Entries())
		})
	}
}

// The table of every level against every action is beside the decision. This shows that real plans are counted so.
func TestEachActionIsRefusedByTheLevelBelowIt(t *testing.T) {
	t.Parallel()
	resource := func(name, argument string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q { %s }\n", name, argument)
	}
	h := harness.New(t)
	ws := story.Inline(h, "app", resource("a", "")+resource("b", ""))
	h.Create(story.Project(h), ws)
	story.AwaitEnd(h, "app", 1)
	for i, test := range []struct {
		module  string
		policy  api.ChangePolicy
		message string
	}{
		{resource("b", "") + resource("c", ""), api.PolicyObserve, "1 to create. Policy observe applies nothing"},
		{resource("b", "input = 1"), api.PolicyCreateOnly, "1 to update, which policy create-only does not allow"},
		{resource("b", "triggers_replace = 1"), api.PolicyApply, "1 to replace, which policy apply does not allow"},
		{"", api.PolicyApply, "1 to delete, which policy apply does not allow"},
	} {
		h.Edit(ws, func() {
			ws.Spec.Policy, ws.Spec.Source.Inline.Files["main.tf"] = test.policy, resource("a", "")+test.module
		})
		assert.Contains(t, story.AwaitEnd(h, "app", int64(i+2)).Status.Message, test.message)
		assert.Nil(t, story.Runs(h, "app")[i+1].Spec.Apply)
	}
}

func TestADestroyMeetsThePoliciesThatAreSelectedNow(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	applyPolicy(h, "Deny", `!object.resource_changes.exists(r, "delete" in r.change.actions)`)
	journal, project := story.NewJournal(h), story.Project(h)
	ws := story.Inline(h, "app", journal.Resource(`"one"`))
	ws.Spec.DeletionPolicy = api.DeletionDestroy
	h.Create(project, ws)
	story.AwaitEnd(h, "app", 1)

	h.Edit(project, func() { project.Spec.Validation = checkedProject(h).Spec.Validation })
	story.Delete(h, ws)
	h.Eventually("the destroy to be denied", func() bool {
		return story.Current(h, "app").Status.Reason == api.ReasonPolicyViolation
	})
	assert.Equal(t, []string{"one"}, journal.Entries())

	h.Edit(ws, func() { ws.Spec.Validation = &api.Validation{} })
	h.AwaitGone(ws)
	assert.Len(t, journal.Entries(), 2)
}
