package runs_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const mainRef = "refs/heads/main"

type files = map[string]string

type gitFixture struct {
	*harness.H
	t *testing.T
	// ledger is the infrastructure: each apply of a module adds a line to it.
	ledger string
}

func newGitFixture(t *testing.T) *gitFixture {
	t.Parallel()
	f := &gitFixture{H: harness.New(t), t: t, ledger: filepath.Join(t.TempDir(), "ledger")}
	f.Create(&api.Project{ObjectMeta: f.Meta("project")})
	return f
}

func (f *gitFixture) module(version string) files {
	return files{"main.tf": fmt.Sprintf(`
		resource "terraform_data" "release" {
		  triggers_replace = %q
		  provisioner "local-exec" { command = "echo ${self.triggers_replace} >> %s" }
		}
	`, version, f.ledger)}
}

func (f *gitFixture) applies() []string {
	text, _ := os.ReadFile(f.ledger)
	return strings.Fields(string(text))
}

func (f *gitFixture) workspace(name, repoURL string, changes ...func(*api.Workspace)) {
	ws := &api.Workspace{ObjectMeta: f.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "project"}, Source: api.Source{RepoURL: repoURL, TargetRevision: "main"},
		Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
	}}
	for _, change := range changes {
		change(ws)
	}
	f.Create(ws)
}

// settled waits until a Workspace has applied or skipped a commit and has nothing left to do.
func (f *gitFixture) settled(name, commit string) *api.Workspace {
	f.t.Helper()
	return harness.Await(f.H, name, "to be at "+commit, func(ws *api.Workspace) bool {
		return cmp.Or(ws.Status.LastSuccess, &api.Success{}).CheckedCommit == commit &&
			ws.Status.Run.Result().Succeeded() &&
			ws.Annotations[api.AnnotationDetectedRevision] == ""
	})
}

func (f *gitFixture) failed(name string, run int64) string {
	f.t.Helper()
	return harness.Await(f.H, name, "to fail", func(ws *api.Workspace) bool {
		return ws.Status.Run.Result() == api.ResultFailed && ws.Status.Run.Number == run
	}).Status.Message
}

// warning waits for a Warning Event and returns its message.
func (f *gitFixture) warning(reason string) (message string) {
	f.t.Helper()
	f.Eventually("an Event "+reason, func() bool {
		var list corev1.EventList
		f.List("", &list)
		i := slices.IndexFunc(list.Items, func(e corev1.Event) bool {
			return e.Reason == reason && e.Type == corev1.EventTypeWarning
		})
		if i >= 0 {
			message = list.Items[i].Message
		}
		return i >= 0
	})
	return message
}
