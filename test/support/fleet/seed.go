package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const (
	// SharedFile is in the module that every Workspace of a Repository uses.
	SharedFile   = sharedModule + "/main.tf"
	sharedModule = "modules/shared"
	writers      = 16
)

// Repository has a folder for each of some environments, and a module that they all use.
type Repository struct {
	*gitserver.Repo
	h       *harness.H
	folders int
}

// NewRepository commits the folders.
func NewRepository(h *harness.H, folders int) Repository {
	return RepositoryIn(h, gitserver.NewRepo(h.T), folders)
}

// RepositoryIn is NewRepository for one that exists.
func RepositoryIn(h *harness.H, repo *gitserver.Repo, folders int) Repository {
	files := map[string]string{SharedFile: "locals {}\n"}
	for i := range folders {
		files[fmt.Sprintf("envs/%d/main.tf", i)] = fmt.Sprintf("module \"env_%d\" { source = \"../../%s\" }\n", i,
			sharedModule)
	}
	r := Repository{repo, h, folders}
	r.Commit(files)
	return r
}

// Workspaces builds Workspaces that take the folders in turn.
func (r Repository) Workspaces(h *harness.H, prefix string, count int) (built []*api.Workspace) {
	for i := range count {
		ws := story.Git(h, fmt.Sprintf("%s-%d", prefix, i), r.URL)
		ws.Spec.Source.Path = fmt.Sprintf("envs/%d", i%r.folders)
		built = append(built, ws)
	}
	return built
}

// NoChanges returns what a plan of the present commit would report for a Workspace that has nothing to change.
func (r Repository) NoChanges() func(*api.Workspace) api.RunStatus {
	origin, err := remote.New(nil, "", r.URL, r.Secret("", ""), false)
	require.NoError(r.h.T, err)
	snapshot, err := origin.Snapshot(r.h.T.Context(), "main")
	require.NoError(r.h.T, err)
	return func(ws *api.Workspace) api.RunStatus {
		watched := &api.Watch{Paths: []string{ws.Spec.Source.Path, sharedModule}}
		watched.Digest, _ = snapshot.Digest(watched.Paths) // The paths lie within the repository.
		return api.RunStatus{
			Commit: snapshot.Commit, Watch: watched, Summary: &api.PlanSummary{},
			Outputs: []api.Output{{Name: "id", Digest: watched.Digest}},
		}
	}
}

// Each works on many items at once, and fails the test on an error.
func Each[T any](h *harness.H, items []T, work func(T) error) {
	h.T.Helper()
	var group errgroup.Group
	group.SetLimit(writers)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	require.NoError(h.T, group.Wait())
}

// Seed creates Workspaces of one existing Project, at rest after a first run. No functions may be running.
// The first Workspace is really taken through its run. The others get copies of its metadata and status, and no Run.
func (r Repository) Seed(h *harness.H, workspaces []*api.Workspace) {
	h.T.Helper()
	ctx, found, project := h.T.Context(), r.NoChanges(), &api.Project{}
	require.NoError(h.T, rolloutsync.Reconcile(ctx, h.Client, h.Namespace, workspaces[0].Spec.ProjectRef.Name, true))
	h.Get(workspaces[0].Spec.ProjectRef.Name, project)
	for _, set := range variables.SetNames(workspaces[0], project) {
		require.NoError(h.T, variables.Refresh(ctx, h.Client, h.Namespace, set))
	}
	model, reader := firstRun(h, workspaces[0], found(workspaces[0])), kube.NewMemo(h.Client)
	Each(h, workspaces[1:], func(ws *api.Workspace) error {
		copied := model.DeepCopy()
		ws.Labels, ws.Annotations, ws.Finalizers = copied.Labels, copied.Annotations, slices.Clone(model.Finalizers)
		if err := h.Client.Create(ctx, ws); err != nil {
			return err
		}
		resolved, err := inputs.Resolve(ctx, reader, ws, project)
		if err != nil {
			return err
		}
		ws.Status = copied.Status
		status, success := &ws.Status, ws.Status.LastSuccess
		status.CurrentRunID, status.Run.Inputs = names.RunID(ws.UID, 1), resolved.Inputs
		status.LastFullRun.Run.Inputs = resolved.Inputs
		success.RunID, success.Inputs, success.Watch = status.CurrentRunID, resolved.Inputs, found(ws).Watch
		return h.Client.UpdateStatus(ctx, ws)
	})
	for _, set := range variables.SetNames(workspaces[0], project) {
		require.NoError(h.T, variables.Refresh(ctx, h.Client, h.Namespace, set))
	}
}

func firstRun(h *harness.H, ws *api.Workspace, found api.RunStatus) *api.Workspace {
	advancer := advance.New(h.Env(routes.Workspace))
	h.Create(ws)
	require.NoError(h.T, advancer.Advance(h.T.Context(), h.Namespace, ws.Name))
	job := story.Jobs(h, ws.Name, names.JobPlan)[0].Name
	Finish(h, job, found)
	harness.Await(h, job, "to end", func(job *batchv1.Job) bool { return ended(job) })
	require.NoError(h.T, advancer.Advance(h.T.Context(), h.Namespace, ws.Name))
	require.NoError(h.T, outbox.New(h.Env(routes.Notify)).Drain(h.T.Context(), h.Namespace, ws.Name))
	h.Get(ws.Name, ws)
	require.Equal(h.T, api.PhaseApplied, ws.Status.Phase)
	return ws
}

// MakeDue moves seeded Workspaces' drift checks into the past.
func MakeDue(h *harness.H, workspaces []*api.Workspace) {
	h.T.Helper()
	Each(h, workspaces, func(ws *api.Workspace) error {
		ws.Status.NextReconcileTime = new(metav1.Unix(1, 0))
		ws.Status.Due = due.EachTick
		return h.Client.UpdateStatus(h.T.Context(), ws)
	})
}

// SeedSecrets creates Secrets that nothing refers to.
func SeedSecrets(h *harness.H, prefix string, count int) {
	h.T.Helper()
	secrets := make([]kube.Object, count)
	for i := range secrets {
		secrets[i] = story.Secret(h, fmt.Sprintf("%s-%d", prefix, i), "key", "unrelated")
	}
	Each(h, secrets, func(secret kube.Object) error { return h.Client.Create(h.T.Context(), secret) })
}

// Poll has each tick ask git about these Workspaces.
func Poll(workspaces []*api.Workspace) []*api.Workspace {
	for _, ws := range workspaces {
		metav1.SetMetaDataAnnotation(&ws.ObjectMeta, api.AnnotationGitPollInterval, "1m")
	}
	return workspaces
}

// MoveTo gives each seeded Workspace a repository of its own on a host, without starting a run.
func MoveTo(h *harness.H, host string, workspaces []*api.Workspace) {
	h.T.Helper()
	var project api.Project
	h.Get(workspaces[0].Spec.ProjectRef.Name, &project)
	reader := kube.NewMemo(h.Client)
	Each(h, workspaces, func(ws *api.Workspace) error {
		ws.Spec.Source.RepoURL = host + "/" + ws.Name + ".git"
		ws.Labels[api.LabelRepository] = address.Label(ws.Spec.Source.RepoURL)
		if err := h.Client.Update(h.T.Context(), ws); err != nil {
			return err
		}
		resolved, err := inputs.Resolve(h.T.Context(), reader, ws, &project)
		ws.Status.Run.Inputs, ws.Status.LastSuccess.Inputs = resolved.Inputs, resolved.Inputs
		ws.Status.LastFullRun.Run.Inputs = resolved.Inputs
		ws.Status.ObservedGeneration = ws.Generation
		return cmp.Or(err, h.Client.UpdateStatus(h.T.Context(), ws))
	})
}

// MakeRealRunsDue is MakeDue for a test that plays the runners with Finish. A probe needs a Run to repeat.
func MakeRealRunsDue(h *harness.H, workspaces []*api.Workspace) {
	h.T.Helper()
	for _, run := range story.Runs(h, workspaces[0].Name) {
		story.Delete(h, &run)
	}
	MakeDue(h, workspaces)
}
