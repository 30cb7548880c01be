package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestAWorkspaceSetFollowsItsRepositoryAndDestroysNothing(t *testing.T) {
	f := newFixture(t, tofu)
	repo, ledger := gitserver.NewRepo(t), filepath.Join(t.TempDir(), "ledger")
	root := func(name string) string {
		return fmt.Sprintf(`resource "terraform_data" %q {
			provisioner "local-exec" { command = "echo +%[1]s >> %s" }
			provisioner "local-exec" {
			  when    = destroy
			  command = "echo -%[1]s >> %[2]s"
			}
		}`, name, ledger)
	}
	repo.Commit(files{"envs/a/main.tf": root("a"), "envs/b/main.tf": root("b"), "other/main.tf": root("other")})
	f.Apply(fmt.Sprintf(`
apiVersion: magosproject.io/v1alpha1
kind: WorkspaceSet
metadata: {name: all}
spec:
  repoURL: %s
  targetRevision: main
  paths: [envs/*]
  template:
    metadata: {labels: {team: blue}}
    spec:
      projectRef: {name: project}
      terraform: {engine: opentofu, version: %s}
      policy: full-control
      deletionPolicy: Destroy
      sync: {period: 1h}
`, repo.URL, testtools.TofuVersion))
	a, b := f.named("all-envs-a"), f.named("all-envs-b")
	assert.Equal(t, "blue", a.giving(api.ReasonApplySucceeded).Labels["team"])
	b.giving(api.ReasonApplySucceeded)
	push := func(commit, reason string) api.SyncStatus {
		f.Push(repo.URL, mainRef, commit)
		return harness.Await(f.H, "all", reason, func(set *api.WorkspaceSet) bool {
			return set.Status.Commit == commit && set.Status.Reason == reason
		}).Status
	}

	repo.Git("mv", "envs/a", "envs/moved")
	push(repo.Commit(nil), api.ReasonSynced)
	moved := harness.Await(f.H, a.name, "an empty plan", func(ws *api.Workspace) bool {
		return ws.Spec.Source.Path == "envs/moved" && ws.Status.Reason == api.ReasonNoChanges
	})
	assert.EqualValues(t, 2, moved.Generation)

	repo.Remove("envs/b")
	for _, broken := range []string{"atlantis.yaml", "envs/c/terragrunt.hcl"} {
		status := push(repo.Commit(files{broken: "version: 3\n\t{"}), api.ReasonInvalidFiles)
		assert.Regexp(t, "^"+broken+`:\d: error: `, status.Message)
		assert.Contains(t, status.Unpruned, b.name)
		repo.Git("rm", "--quiet", broken)
	}
	why := decoded[explain.Explanation](&shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.KubeconfigFor(f.Config)},
		"why workspaceset/all")
	assert.Contains(t, why.Remedy, "status.problems")
	assert.EqualValues(t, 1, push(repo.Commit(nil), api.ReasonSynced).Workspaces)
	assert.Equal(t, api.DeletionRetain, b.giving(api.ReasonRemoved).Spec.DeletionPolicy)
	assert.Equal(t, []string{a.name}, push(repo.Remove("envs"), api.ReasonNoRoots).Unpruned)
	entries, err := os.ReadFile(ledger)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"+a", "+b"}, strings.Fields(string(entries)))
}
