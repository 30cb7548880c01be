package orchestration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const (
	keyA = "aaaaaaaa-0000-4000-8000-000000000001"
	keyB = "bbbbbbbb-0000-4000-8000-000000000002"
)

// folder is a repository with a ClaimSource on its folder claims.
type folder struct {
	*harness.H
	repo   *gitserver.Repo
	source *api.ClaimSource
}

// follow starts a ClaimSource. Its Workspaces run only once a test has created their Project.
func follow(h *harness.H, files map[string]string) *folder {
	h.T.Helper()
	f := &folder{H: h, repo: gitserver.NewRepo(h.T)}
	commit := f.repo.Commit(files)
	f.source = f.newSource("main", "claims")
	h.Create(f.source)
	f.awaitCommit(commit)
	return f
}

func (f *folder) newSource(name, path string) *api.ClaimSource {
	return &api.ClaimSource{ObjectMeta: f.Meta(name), Spec: api.ClaimSourceSpec{
		RepoURL: f.repo.URL, TargetRevision: "main", Path: path, ProjectRef: api.NameRef{Name: story.ProjectName},
		Terraform: story.Engines[0],
	}}
}

func withProject(t *testing.T) *harness.H {
	h := harness.New(t)
	h.Create(story.Project(h))
	return h
}

// push announces a commit, and waits until it has been rendered.
func (f *folder) push(commit string) api.ClaimSourceStatus {
	f.T.Helper()
	f.Push(f.repo.URL, "refs/heads/main", commit)
	return f.awaitCommit(commit)
}

func (f *folder) awaitCommit(commit string) api.ClaimSourceStatus {
	f.T.Helper()
	return f.await("commit "+commit, func(status api.ClaimSourceStatus) bool {
		return status.Commit == commit && status.Phase != api.PhaseReconciling
	})
}

func (f *folder) await(what string, check func(api.ClaimSourceStatus) bool) api.ClaimSourceStatus {
	f.T.Helper()
	return harness.Await(f.H, f.source.Name, what, func(source *api.ClaimSource) bool {
		return source.Status.ObservedGeneration == source.Generation && check(source.Status)
	}).Status
}

// workspaces returns the namespace's Workspaces by logical name.
func (f *folder) workspaces() map[string]*api.Workspace {
	var list api.WorkspaceList
	f.List("", &list)
	found := map[string]*api.Workspace{}
	for _, workspace := range list.Items {
		found[workspace.Annotations[api.AnnotationExternalName]] = &workspace
	}
	return found
}

// requireStanding requires exactly these Workspaces, and that none is being deleted.
func (f *folder) requireStanding(logicalNames ...string) {
	f.T.Helper()
	var standing []string
	for name, workspace := range f.workspaces() {
		require.Nil(f.T, workspace.DeletionTimestamp, name)
		standing = append(standing, name)
	}
	require.ElementsMatch(f.T, logicalNames, standing)
}

func awaitReason(h *harness.H, name, reason, message string) *api.Workspace {
	h.T.Helper()
	return harness.Await(h, name, reason+": "+message, func(w *api.Workspace) bool {
		return w.Status.Reason == reason && strings.Contains(w.Status.Message, message)
	})
}

// claimFile writes a full-control Inline claim with more fields of providers.terraform.
func claimFile(name string, fields ...string) string {
	lines := slices.Concat([]string{"name: " + name, "source: Inline", "policy: full-control"}, fields)
	return fmt.Sprintf("kind: TFWorkspaceClaim\nname: %s\nproviders:\n  terraform:\n    %s\n", name,
		strings.Join(lines, "\n    "))
}
