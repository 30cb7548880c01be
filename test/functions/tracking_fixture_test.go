package functions_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

type files = map[string]string

type fixture struct {
	*harness.H
	t       *testing.T
	repo    *gitserver.Repo
	env     host.Env
	project *api.Project
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"app/main.tf": ""})
	return newNamespace(t, repo)
}

func newNamespace(t *testing.T, repo *gitserver.Repo) *fixture {
	f := &fixture{H: harness.New(t), t: t, repo: repo}
	f.env, f.project = f.Env(routes.GitPush), &api.Project{ObjectMeta: f.Meta("project")}
	f.Create(f.project)
	return f
}

func (f *fixture) tracker() *reftracker.Tracker {
	return reftracker.New(f.env)
}

func (f *fixture) hint() events.Push {
	return events.Push{Namespace: f.Namespace, URLs: []string{f.repo.URL}, Refs: []string{"refs/heads/main"}}
}

func (f *fixture) push() { require.NoError(f.t, f.tracker().Push(f.t.Context(), f.hint())) }

func (f *fixture) head() *remote.Snapshot {
	remote, err := remote.New(nil, f.Namespace, f.repo.Dir, nil, true)
	require.NoError(f.t, err)
	snapshot, err := remote.Snapshot(f.t.Context(), "main")
	require.NoError(f.t, err)
	return snapshot
}

// applied makes a Workspace that has applied the folder "app" of the head.
func (f *fixture) applied(name string, changes ...func(*api.Source)) {
	source := api.Source{RepoURL: f.repo.URL, TargetRevision: "main", Path: "app"}
	for _, change := range changes {
		change(&source)
	}
	require.NoError(f.t, f.seed(name, source, f.head(), "app"))
}

// seed makes a Workspace as a first run that depended on these paths would leave it.
func (f *fixture) seed(name string, source api.Source, head *remote.Snapshot, paths ...string) error {
	ctx := f.t.Context()
	ws := &api.Workspace{ObjectMeta: f.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: f.project.Name}, Source: source,
		Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
	}}
	ws.Labels = files{api.LabelRepository: address.Label(source.RepoURL)}
	if err := f.Client.Create(ctx, ws); err != nil {
		return err
	}
	resolved, err := inputs.Resolve(ctx, f.Client, ws, f.project)
	if err != nil {
		return err
	}
	digest, err := head.Digest(paths)
	if err != nil {
		return err
	}
	id, now, later := names.RunID(ws.UID, 1), metav1.Now(), metav1.NewTime(time.Now().Add(time.Hour))
	ws.Status = api.WorkspaceStatus{
		ObservedRevision: head.Commit, CurrentRunID: id, LastReconcileTime: &now, NextReconcileTime: &later,
		Run: &api.RunProgress{
			Number: 1, Stage: api.StageEnded, Inputs: resolved.Inputs, Commit: head.Commit,
			Outcome: &api.Outcome{Result: api.ResultApplied, Reason: api.ReasonApplySucceeded, EndTime: &now},
		},
		LastSuccess: &api.Success{
			RunID: id, Inputs: resolved.Inputs, Commit: head.Commit, CheckedCommit: head.Commit,
			Watch: &api.Watch{Paths: paths, Digest: digest},
		},
	}
	ws.Status.Phase, ws.Status.ObservedGeneration = api.PhaseApplied, ws.Generation
	return f.Client.UpdateStatus(ctx, ws)
}

func (f *fixture) workspace(name string) *api.Workspace {
	var ws api.Workspace
	f.Get(name, &ws)
	return &ws
}

func (f *fixture) detected(name string) string {
	return f.workspace(name).Annotations[api.AnnotationDetectedRevision]
}

// started names the Workspaces that have a Run.
func (f *fixture) started() (workspaces []string) {
	var runs api.RunList
	f.List("", &runs)
	for _, run := range runs.Items {
		workspaces = append(workspaces, run.Spec.Workspace)
	}
	return workspaces
}

// warnings leaves out those of the Job controller, which works beside the test.
func (f *fixture) warnings() (warnings []corev1.Event) {
	var list corev1.EventList
	f.List("", &list)
	for _, e := range list.Items {
		if e.Type == corev1.EventTypeWarning && e.Source.Component == api.ManagedBy {
			warnings = append(warnings, e)
		}
	}
	return warnings
}

type gitFunc func(context.Context, remote.Remote) (reftracker.Repository, error)

func (open gitFunc) Open(ctx context.Context, remote remote.Remote) (reftracker.Repository, error) {
	return open(ctx, remote)
}

// stalling returns a tracker that lets something happen between git's first answer and its use.
func (f *fixture) stalling(meanwhile func()) (tracker *reftracker.Tracker, lookUps *atomic.Int64) {
	tracker, lookUps = f.tracker(), new(atomic.Int64)
	git := tracker.Git
	tracker.Git = gitFunc(func(ctx context.Context, remote remote.Remote) (reftracker.Repository, error) {
		repository, err := git.Open(ctx, remote)
		if lookUps.Add(1) == 1 {
			meanwhile()
		}
		return repository, err
	})
	return tracker, lookUps
}
