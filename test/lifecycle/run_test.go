package lifecycle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestWorkspaceWaitsForItsProjectThenAppliesAndAnEmptyPlanMakesNoApplyJob(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	commit := repo.Commit(map[string]string{"main.tf": journal.Resource(`"one"`)})
	h.Create(story.Git(h, "network", repo.URL))

	ws := story.AwaitReason(h, "network", api.ReasonAwaitingRollout)
	assert.Equal(t, api.PhasePending, ws.Status.Phase)
	assert.Contains(t, ws.Finalizers, api.Finalizer)
	require.NotNil(t, ws.Status.NextReconcileTime)
	firstCheck := *ws.Status.NextReconcileTime
	assert.Empty(t, story.Jobs(h, "network", names.JobPlan))

	h.Create(story.Project(h))
	ws = story.AwaitEnd(h, "network", 1)
	assert.Equal(t, api.PhaseApplied, ws.Status.Phase)
	assert.Equal(t, api.ReasonApplySucceeded, ws.Status.Reason)
	assert.Equal(t, commit, ws.Status.ObservedRevision)
	assert.Equal(t, api.TriggerConfiguration, ws.Status.CurrentRunTrigger)
	assert.Equal(t, "true", ws.Annotations[api.AnnotationExecutionAllowed])
	assert.True(t, ws.Status.IsReady())
	project := harness.Await(h, story.ProjectName, "a ready Project", func(p *api.Project) bool {
		return p.Status.IsReady()
	})
	assert.Equal(t, api.ReasonDefaultParallel, project.Status.Reason)
	assert.Contains(t, project.Finalizers, api.Finalizer)

	story.Annotate(h, "network", api.AnnotationLogLevel, "warn")
	story.Annotate(h, "network", api.AnnotationReconcileRequest, "now")
	ws = story.AwaitEnd(h, "network", 2)
	assert.Equal(t, api.ReasonNoChanges, ws.Status.Reason)
	assert.Equal(t, api.TriggerManual, ws.Status.CurrentRunTrigger)
	assert.NotContains(t, ws.Annotations, api.AnnotationReconcileRequest)
	assert.True(t, firstCheck.Equal(ws.Status.NextReconcileTime), "a manual run does not move the drift check")
	var plans []batchv1.Job
	h.Eventually("the second run's plan to be the only Job", func() bool {
		plans = story.Jobs(h, "network", names.JobPlan)
		return len(plans) == 1 && len(story.Jobs(h, "network", names.JobApply)) == 0
	})
	assert.Contains(t, plans[0].Spec.Template.Spec.Containers[0].Env, corev1.EnvVar{Name: "TF_LOG", Value: "WARN"})
	assert.Equal(t, []string{"one"}, journal.Entries())

	h.Eventually("both Runs recorded", func() bool {
		runs := story.Runs(h, "network")
		return len(runs) == 2 && runs[0].Status.Result == api.ResultApplied &&
			runs[1].Status.Result == api.ResultNoChanges
	})
	for _, reason := range []string{
		api.ReasonAwaitingRollout, api.ReasonPlanStarted, api.ReasonApplyStarted, api.ReasonApplySucceeded,
	} {
		h.Eventually("an Event for "+reason, func() bool { return len(eventsWithReason(h, reason)) > 0 })
	}
	story.AwaitSent(h, events.TypeRunStarted, 2)
	story.AwaitSent(h, events.TypeRunApplied, 1)
}

func eventsWithReason(h *harness.H, reason string) (messages []string) {
	var list corev1.EventList
	h.List("", &list)
	for _, event := range list.Items {
		if event.Reason == reason {
			messages = append(messages, event.Message)
		}
	}
	return messages
}

func TestAnyAcceptedNameRunsWithItsOwnState(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Create(story.Project(h))
	long := strings.Repeat("a", 252)
	workspaces := []string{long + "1", long + "2", "a.b", "a-b", "7", "web-1", "x-0123456789abcdef"}
	journal := story.NewJournal(h)
	for i, name := range workspaces {
		h.Create(story.Inline(h, name,
			journal.Resource(fmt.Sprintf(`"%d"`, i))+fmt.Sprintf(`output "n" { value = "%d" }`, i)))
	}
	for i, name := range workspaces {
		assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, name, 1).Status.Reason)
		h.AwaitOutput(name, "n", fmt.Sprint(i))
	}
	assert.ElementsMatch(t, []string{"0", "1", "2", "3", "4", "5", "6"}, journal.Entries(),
		"a shared state would have replaced one of them")
	var states corev1.SecretList
	h.List("tfstate=true", &states)
	assert.Len(t, states.Items, len(workspaces))
}

func TestSuspendStartsNothingAndLetsTheRunningJobFinish(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	resume := journal.Pause()
	ws := story.Inline(h, "app", journal.Resource(`"one"`))
	h.Create(story.Project(h), ws)
	journal.Await("one")
	h.Edit(ws, func() { ws.Spec.Suspend, ws.Spec.Source.Inline.Files["main.tf"] = true, journal.Resource(`"two"`) })
	resume()

	suspended := story.AwaitReason(h, "app", api.ReasonSuspended)
	assert.Equal(t, api.ResultApplied, suspended.Status.Run.Result())
	assert.EqualValues(t, 1, suspended.Status.Run.Number)

	h.Edit(ws, func() { ws.Spec.Suspend = false })
	story.AwaitEnd(h, "app", 2)
	assert.Equal(t, []string{"one", "two"}, journal.Applied())
}

func TestSchemaRefusesWhatCannotRun(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	for message, spoil := range map[string]func(*api.WorkspaceSpec){
		"spec.projectRef.name":                   func(s *api.WorkspaceSpec) { s.ProjectRef.Name = "" },
		"spec.terraform.version":                 func(s *api.WorkspaceSpec) { s.Terraform.Version = "" },
		"repoURL and targetRevision go together": func(s *api.WorkspaceSpec) { s.Source.TargetRevision = "" },
		"exactly one of repoURL, inline":         func(s *api.WorkspaceSpec) { s.Source.Module = "acme/x/aws" },
		"period or schedule": func(s *api.WorkspaceSpec) {
			s.Sync = &api.Sync{Period: "1h", Schedule: "@daily"}
		},
	} {
		ws := story.Git(h, "bad", "https://git.example.com/acme/infra")
		spoil(&ws.Spec)
		assert.ErrorContains(t, h.Client.Create(t.Context(), ws), message)
	}

	ws := story.Inline(h, "defaults", "")
	ws.Spec.Terraform.Engine = ""
	h.Create(ws)
	assert.Equal(t, api.EngineTerraform, ws.Spec.Terraform.Engine)
	assert.True(t, *ws.Spec.AutoApply)
	assert.Equal(t, api.DefaultServiceAccount, ws.Spec.ServiceAccountName)
	assert.Equal(t, api.DeletionRetain, ws.Spec.DeletionPolicy)
	assert.Equal(t, api.PolicyFullControl, ws.Spec.Policy)
	h.Eventually("the API server to publish the fields' descriptions", func() bool {
		output, _ := h.TryKubectl("", "explain", "workspace.spec.discardStalePlan")
		return strings.Contains(output, "throws a waiting plan away")
	})
}
