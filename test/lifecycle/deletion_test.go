package lifecycle_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestRetainWaitsForTheApplyAndKeepsStateForARecreatedWorkspace(t *testing.T) {
	t.Parallel()
	for _, cascade := range []string{"background", "foreground"} {
		t.Run(cascade, func(t *testing.T) {
			t.Parallel()
			h := harness.New(t)
			journal := story.NewJournal(h)
			resume := journal.Pause()
			ws := story.Inline(h, "app", journal.Resource(`"one"`))
			h.Create(story.Project(h), ws)
			journal.Await("one")
			h.Kubectl("delete", "workspace", "app", "--wait=false", "--cascade="+cascade)
			harness.Await(h, "app", "phase Deleting", func(ws *api.Workspace) bool {
				return ws.Status.Phase == api.PhaseDeleting
			})
			resume()
			h.AwaitGone(ws)
			var jobs batchv1.JobList
			h.List("", &jobs)
			assert.Empty(t, jobs.Items)

			h.Create(story.Inline(h, "app", journal.Resource(`"one"`)))
			assert.Equal(t, api.ReasonNoChanges, story.AwaitEnd(h, "app", 1).Status.Reason)
			assert.Equal(t, []string{"one"}, journal.Entries())
		})
	}
}

func TestDestroyUsesTheLastAppliedCommitAndNeedsApproval(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	commit := repo.Commit(map[string]string{"main.tf": `variable "name" {}` + journal.Resource("var.name")})
	ws, project, set := story.Git(h, "app", repo.URL), story.Project(h, "names"),
		story.Set(h, "names", story.Literal("name", "one"))
	ws.Spec.DeletionPolicy, ws.Spec.AutoApply = api.DeletionDestroy, new(false)
	h.Create(set, project, ws)
	first := story.AwaitGate(h, "app")
	story.Annotate(h, "app", api.AnnotationApproved, first)
	story.AwaitEnd(h, "app", 1)
	repo.Commit(map[string]string{"main.tf": "broken {"})

	h.Kubectl("delete", "workspace", "app", "--wait=false", "--cascade=foreground")
	story.Delete(h, project, set)
	destroy := story.AwaitGate(h, "app", first)
	waiting := story.Current(h, "app").Status
	assert.Equal(t, api.PhaseDeleting, waiting.Phase)
	assert.Equal(t, commit, waiting.AwaitingApproval.Commit)
	assert.EqualValues(t, 1, waiting.AwaitingApproval.Summary.Delete)
	assert.Equal(t, []string{"one"}, journal.Entries())

	story.Annotate(h, "app", api.AnnotationApproved, destroy)
	h.AwaitGone(ws)
	h.AwaitGone(project)
	assert.Equal(t, []string{"one", "-one"}, journal.Entries())
	assert.Empty(t, story.Runs(h, "app"))
}

func TestDeletingEverythingTogether(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	secret, set, project := story.Secret(h, "db", "password", "hunter-two"),
		story.Set(h, "db", story.FromSecret("password", "db", "password")), story.Project(h, "db")
	h.Create(secret, set, project)
	workspaces := map[string]*api.Workspace{}
	for name, policy := range map[string]api.DeletionPolicy{
		"kept": api.DeletionRetain, "restored": api.DeletionDestroy, "abandoned": api.DeletionDestroy,
	} {
		workspaces[name] = story.Inline(h, name, `variable "password" {}`+journal.Resource(`"`+name+`"`))
		workspaces[name].Spec.DeletionPolicy = policy
		h.Create(workspaces[name])
	}
	for name := range workspaces {
		story.AwaitEnd(h, name, 1)
	}

	story.Delete(h, secret, set, project, workspaces["kept"], workspaces["restored"], workspaces["abandoned"])
	h.AwaitGone(workspaces["kept"])
	h.AwaitGone(project)
	assert.Contains(t, story.AwaitReason(h, "restored", api.ReasonDestroyBlocked).Status.Message, "need Secret db")
	abandoned := story.AwaitReason(h, "abandoned", api.ReasonDestroyBlocked)
	assert.EqualValues(t, 1, abandoned.Status.Run.Number, "a missing input makes no attempt")

	h.Edit(abandoned, func() { abandoned.Spec.DeletionPolicy = api.DeletionRetain })
	h.AwaitGone(abandoned)
	h.Create(story.Secret(h, "db", "password", "hunter-two"))
	h.AwaitGone(workspaces["restored"])
	assert.ElementsMatch(t, []string{"kept", "restored", "abandoned", "-restored"}, journal.Entries())
}

func TestWorkspaceThatNeverAppliedGoesAtOnce(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	ws := story.Inline(h, "app", journal.Resource(`"one"`))
	ws.Spec.DeletionPolicy, ws.Spec.AutoApply = api.DeletionDestroy, new(false)
	h.Create(story.Project(h), ws)
	story.AwaitGate(h, "app")
	story.Delete(h, ws)
	h.AwaitGone(ws)
	assert.Empty(t, journal.Entries())
}

func TestDestroyRespectsThePolicy(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	ws := story.Inline(h, "app", journal.Resource(`"one"`))
	ws.Spec.DeletionPolicy, ws.Spec.Policy = api.DeletionDestroy, api.PolicyApply
	h.Create(story.Project(h), ws)
	story.AwaitEnd(h, "app", 1)
	story.Delete(h, ws)
	assert.Contains(t, story.AwaitReason(h, "app", api.ReasonDestroyBlocked).Status.Message,
		"Policy apply does not allow deleting")
	assert.Equal(t, []string{"one"}, journal.Entries())

	h.Edit(ws, func() { ws.Spec.Policy = api.PolicyFullControl })
	h.AwaitGone(ws)
	assert.Equal(t, []string{"one", "-one"}, journal.Entries())
}

// appOnNetwork applies two Workspaces with deletionPolicy Destroy, of which the second uses an output of the first.
func appOnNetwork(h *harness.H) (journal story.Journal, network, app *api.Workspace) {
	journal = story.NewJournal(h)
	network = story.Inline(h, "network", journal.Resource(`"network"`)+`output "id" { value = "net" }`)
	app = story.Inline(h, "app", `variable "id" {}`+journal.Resource(`"app-on-${var.id}"`))
	app.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"id": "${{ tfworkspace:network:outputs.id }}"}`)}
	network.Spec.DeletionPolicy, app.Spec.DeletionPolicy = api.DeletionDestroy, api.DeletionDestroy
	h.Create(story.Project(h), app, network)
	story.AwaitEnd(h, "app", 1)
	return journal, network, app
}

func TestConsumersAreDestroyedFirst(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, network, app := appOnNetwork(h)
	story.Delete(h, network, app)
	h.AwaitGone(network)
	h.AwaitGone(app)
	assert.Equal(t, []string{"network", "app-on-net", "-app-on-net", "-network"}, journal.Entries())
}

func TestAConsumerDeletedDuringItsProducersDestroyStillHasItsOutputs(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, network, app := appOnNetwork(h)
	h.Edit(app, func() { app.Spec.Suspend = true })
	resume := journal.Pause()
	story.Delete(h, network)
	journal.Await("-network")
	story.Delete(h, app)
	resume()
	story.AwaitReason(h, "network", api.ReasonAwaitingConsumers)

	h.Edit(app, func() { app.Spec.Suspend = false })
	h.AwaitGone(app)
	h.AwaitGone(network)
	assert.Equal(t, []string{"network", "app-on-net", "-network", "-app-on-net"}, journal.Entries())
}

func TestDeletingTheNamespaceEndsAndDestroysNothing(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	idle, applying := story.Inline(h, "idle", journal.Resource(`"idle"`)),
		story.Inline(h, "applying", journal.Resource(`"applying"`))
	idle.Spec.DeletionPolicy = api.DeletionDestroy
	h.Create(story.Project(h), idle)
	story.AwaitEnd(h, "idle", 1)
	journal.Pause()
	// Kubernetes deletes the pods first, and looks at the namespace again only after half their grace period.
	applying.Spec.Pod = &api.PodOverrides{TerminationGracePeriodSeconds: new(int64(10))}
	h.Create(applying)
	journal.Await("applying")

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: h.Namespace}}
	story.Delete(h, namespace)
	h.AwaitGone(idle)
	h.Eventually("the namespace to go", func() bool {
		return apierrors.IsNotFound(h.Client.Get(t.Context(), "", h.Namespace, &corev1.Namespace{}))
	})
	assert.Equal(t, []string{"idle", "applying"}, journal.Entries())
}

// It is not parallel, because a sweep covers every namespace, and fails when a Workspace goes while it is being
// advanced.
func TestSweepRemovesAJobThatCannotStartAndHasLostItsRun(t *testing.T) {
	h := harness.New(t)
	ws := story.Inline(h, "app", "locals {}")
	ws.Spec.Pod = &api.PodOverrides{
		EnvFrom: []corev1.EnvFromSource{
			{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "absent"}}},
		},
	}
	h.Create(story.Project(h), ws)
	story.AwaitReason(h, "app", api.ReasonPodConfigMissing)
	require.NoError(t, h.Sweep())
	stuck := story.Jobs(h, "app", names.JobPlan)[0]

	story.Delete(h, &story.Runs(h, "app")[0])
	require.NoError(t, h.Sweep())
	h.Eventually("the stuck Job to go", func() bool {
		return !slices.ContainsFunc(story.Jobs(h, "app", names.JobPlan), func(job batchv1.Job) bool {
			return job.UID == stuck.UID
		})
	})
}
