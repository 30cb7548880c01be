package orchestration_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/functions/approval"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func gated(ws *api.Workspace) *api.Workspace {
	ws.Spec.AutoApply = new(false)
	return ws
}

// approveInVain sets the annotation, and waits until a function has seen it and thrown it away.
func approveInVain(h *harness.H, name, runID string) *api.Workspace {
	h.T.Helper()
	story.Annotate(h, name, api.AnnotationApproved, runID)
	return harness.Await(h, name, "the approval to be dropped", func(ws *api.Workspace) bool {
		return ws.Annotations[api.AnnotationApproved] == ""
	})
}

func TestOnlyTheWaitingRunsIDReleasesIt(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	commit := repo.Commit(map[string]string{"main.tf": journal.Resource(`"one"`)})
	ws := gated(story.Git(h, "vpc-prod", repo.URL))
	h.Create(story.Project(h), ws)
	first := story.AwaitGate(h, "vpc-prod")
	status := story.Current(h, "vpc-prod").Status
	assert.Equal(t, []any{api.PhasePlanned, api.ReasonPlanSucceeded, commit, int32(1)},
		[]any{status.Phase, status.Reason, status.AwaitingApproval.Commit, status.AwaitingApproval.Summary.Create})

	story.AdvanceOverdue(h, "vpc-prod")
	assert.Equal(t, first, approveInVain(h, "vpc-prod", "true").Status.AwaitingApproval.RunID,
		"neither a drift check nor another value moves the plan")

	story.Annotate(h, "vpc-prod", api.AnnotationReconcileRequest, "again")
	second := story.AwaitGate(h, "vpc-prod", first)
	assert.Equal(t, second, approveInVain(h, "vpc-prod", first).Status.AwaitingApproval.RunID)

	story.Delete(h, ws)
	h.AwaitGone(ws)
	h.Create(gated(story.Git(h, "vpc-prod", repo.URL)))
	third := story.AwaitGate(h, "vpc-prod")
	assert.Equal(t, third, approveInVain(h, "vpc-prod", first).Status.AwaitingApproval.RunID)
	assert.Empty(t, journal.Entries())

	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"main.tf": journal.Resource(`"two"`)}))
	harness.Await(h, "vpc-prod", "the push", func(ws *api.Workspace) bool {
		return ws.Annotations[api.AnnotationDetectedRevision] != ""
	})
	h.Kubectl("annotate", "workspace", "vpc-prod", api.AnnotationApproved+"="+h.Kubectl("get", "workspace", "vpc-prod",
		"-o", "jsonpath={.status.awaitingApproval.runID}"))
	fourth := story.AwaitGate(h, "vpc-prod", third)
	assert.Equal(t, []string{"one"}, journal.Entries(),
		"the plan that was reviewed applies, and the newer commit waits for its own approval")
	assert.NotContains(t, story.Current(h, "vpc-prod").Annotations, api.AnnotationApproved)
	assert.NotNil(t, story.Runs(h, "vpc-prod")[0].Spec.Apply.Approval)

	story.Annotate(h, "vpc-prod", api.AnnotationRejected, fourth)
	story.AwaitReason(h, "vpc-prod", api.ReasonPlanRejected)
	assert.Equal(t, api.ReasonPlanRejected, approveInVain(h, "vpc-prod", fourth).Status.Reason)
	story.AwaitSent(h, events.TypeRunAwaitingApproval, 4)
}

func TestOneApprovalDeliveredTwentyTimesToThreeReplicasMakesOneApply(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	h.Create(story.Project(h), gated(story.Inline(h, "app", journal.Resource(`"one"`))))
	runID := story.AwaitGate(h, "app")
	h.Drop(func(function string, _ event.Event) bool { return function == routes.Approval })
	story.Annotate(h, "app", api.AnnotationApproved, runID)

	delivery := h.Event("gates", "update", story.Current(h, "app"))
	replicas := []host.Handler{
		approval.New(h.Env(routes.Approval)), approval.New(h.Env(routes.Approval)),
		approval.New(h.Env(routes.Approval)),
	}
	var deliveries sync.WaitGroup
	for i := range 20 {
		deliveries.Go(func() { assert.NoError(t, replicas[i%len(replicas)](t.Context(), delivery)) })
	}
	deliveries.Wait()
	assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "app", 1).Status.Reason)
	assert.Len(t, story.Jobs(h, "app", names.JobApply), 1)
	assert.Equal(t, []string{"one"}, journal.Entries())
}

func TestVariableThatChangesWhileThePlanWaits(t *testing.T) {
	t.Parallel()
	for _, engine := range story.Engines {
		for _, source := range []string{"literal", "secret"} {
			t.Run(string(engine.Engine)+"/"+source, func(t *testing.T) {
				t.Parallel()
				h := harness.New(t)
				secret, set := story.Secret(h, "size", "size", "1"), story.Set(h, "size", story.Literal("size", "1"))
				if source == "secret" {
					set.Spec.Variables[0] = story.FromSecret("size", "size", "size")
				}
				h.Create(secret, set, story.Project(h, "size"))
				journals := map[string]story.Journal{"keeps": story.NewJournal(h), "discards": story.NewJournal(h)}
				for name, journal := range journals {
					ws := gated(story.Inline(h, name, `variable "size" {}`+journal.Resource("var.size")))
					ws.Spec.Terraform, ws.Spec.DiscardStalePlan = engine, name == "discards"
					h.Create(ws)
				}
				kept, discarded := story.AwaitGate(h, "keeps"), story.AwaitGate(h, "discards")
				if source == "secret" {
					h.Edit(secret, func() { secret.Data["size"] = []byte("9") })
				} else {
					h.Edit(set, func() { set.Spec.Variables[0].Value = new("9") })
				}

				story.Annotate(h, "keeps", api.AnnotationApproved, kept)
				story.Annotate(h, "discards", api.AnnotationApproved, discarded)
				next := story.AwaitGate(h, "keeps", kept)
				story.AwaitGate(h, "discards", discarded)
				assert.Equal(t, []string{"1"}, journals["keeps"].Entries())
				assert.Empty(t, journals["discards"].Entries())
				story.Annotate(h, "keeps", api.AnnotationApproved, next)
				journals["keeps"].Await("9")
			})
		}
	}
}

func TestApprovingIsItsOwnVerbAndNobodyNamesAnotherApprover(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Create(story.Project(h), gated(story.Inline(h, "app", `output "x" { value = 1 }`)))
	h.Kubectl("create", "rolebinding", "editor", "--clusterrole=edit", "--user=editor")
	h.Kubectl("create", "role", "author", "--verb=get,patch", "--resource=workspaces.magosproject.io")
	h.Kubectl("create", "rolebinding", "author", "--role=author", "--user=author")
	runID := story.AwaitGate(h, "app")
	annotate := func(user string, annotations ...string) string {
		output, _ := h.TryKubectl("",
			append([]string{"--as", user, "annotate", "--overwrite", "workspace", "app"}, annotations...)...)
		return output
	}
	approved, by := api.AnnotationApproved+"="+runID, api.AnnotationApprovedBy+"="+runID+"/"

	for _, user := range []string{"author", "editor"} {
		h.Eventually(user+"'s rights", func() bool {
			return strings.Contains(annotate(user, "note="+user), "annotated")
		})
	}
	assert.Contains(t, annotate("author", approved), `needs the verb "approve"`)
	assert.Contains(t, annotate("editor", approved, by+"author"), "may name only yourself")
	assert.NotNil(t, story.Current(h, "app").Status.AwaitingApproval)

	assert.Contains(t, annotate("editor", approved, by+"editor"), "annotated")
	story.AwaitEnd(h, "app", 1)
	approval := story.Runs(h, "app")[0].Spec.Apply.Approval
	assert.Equal(t, "editor", approval.Approver)
	assert.False(t, approval.Time.IsZero())
	h.Eventually("the saved plan to be removed", func() bool {
		var secrets corev1.SecretList
		h.List(api.LabelRunID+"="+runID, &secrets)
		return len(secrets.Items) == 0
	})
}
