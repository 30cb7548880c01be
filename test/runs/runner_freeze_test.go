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
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// gate is a shell command that says it was reached, and then waits to be opened.
type gate struct {
	f    *fixture
	file string
}

func (f *fixture) newGate() gate { return gate{f, filepath.Join(f.t.TempDir(), "gate")} }

func (g gate) command() string {
	return fmt.Sprintf("touch %s; while test -e %[1]s; do sleep 0.1; done", g.file)
}

// during waits for the command, and lets it end after act.
func (g gate) during(act func()) {
	g.f.Eventually("the gate to be reached", func() bool {
		_, err := os.Stat(g.file)
		return err == nil
	})
	act()
	require.NoError(g.f.t, os.Remove(g.file))
}

func (f *fixture) assertFrozenOut(run *api.Run) {
	ended := f.endedAs(run.Spec.Number, api.ResultDiscarded)
	assert.Equal(f.t, api.VerdictFrozen, ended.Status.Apply.Verdict)
}

func TestAFreezeThatBeginsDuringInitStopsTheWrite(t *testing.T) {
	t.Parallel()
	for kind, ask := range map[string]func(*fixture, *shell){
		"apply": func(_ *fixture, sh *shell) { sh.addFile(name, "more.tf", `resource "terraform_data" "b" {}`) },
		"edit":  func(_ *fixture, sh *shell) { sh.magos("state rm " + name + " terraform_data.first") },
		"destroy": func(f *fixture, _ *shell) {
			f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
		},
	} {
		t.Run(kind, func(t *testing.T) {
			f := newFixture(t, tofu)
			backend, sh := f.useBackend(), f.shell()
			f.inline(oneResource + "\nresource \"null_resource\" \"a\" {}") // Its provider makes the apply run init.
			f.spec.AutoApply, f.spec.DeletionPolicy = new(false), api.DeletionDestroy
			f.start()
			f.approve(f.parked())
			f.endedAs(1, api.ResultApplied)
			before := backend.stored()

			ask(f, sh)
			run := f.parked()
			backend.with(func() { // The runner waits for the backend meanwhile.
				f.approve(run)
				harness.Await(f.H, run.Name, "the engine to start", func(run *api.Run) bool {
					return run.Status.Apply != nil && strings.Contains(f.PodLog(run.Status.Apply.Pod), "Using ")
				})
				sh.magos("freeze --reason incident")
			})
			f.assertFrozenOut(run)
			assert.Equal(t, before, backend.stored())
		})
	}
}

func TestAFreezeThatBeginsDuringAUnitsHookStopsTheWrite(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"apply", "init"} {
		t.Run(command, func(t *testing.T) {
			f, repo := newFixture(t, tofu), gitserver.NewRepo(t)
			hook, backend := f.newGate(), ""
			if command == "init" { // It would create the named workspace.
				f.spec.Terraform.Workspace, backend = "named", "\nterraform {\nbackend \"kubernetes\" {}\n}"
				f.spec.Backend = &api.Backend{Type: "kubernetes", Config: raw(`{"secret_suffix": "own"}`)}
				f.Kubectl("create", "rolebinding", "state", "--clusterrole=magos-state-backend",
					"--serviceaccount="+f.Namespace+":"+api.DefaultServiceAccount)
			}
			repo.Commit(files{"main.tf": oneResource + backend, "terragrunt.hcl": fmt.Sprintf(`terraform {
				  before_hook "slow" {
				    commands = [%q]
				    execute  = ["sh", "-c", %q]
				  }
				}`, command, hook.command())})
			f.git(repo, ".")
			f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
			f.spec.AutoApply = new(false)
			f.start()
			if command == "init" {
				hook.during(func() {})
			}
			run := f.parked()
			f.approve(run)
			hook.during(func() { f.shell().magos("freeze --reason incident") })
			f.assertFrozenOut(run)
			assert.NotRegexp(t, "tfstate-(named|default-app)", f.Kubectl("get", "secrets", "-o", "name"))
		})
	}
}

func TestAFreezeKeepsAStateUnderItsOldKey(t *testing.T) {
	f := newFixture(t, tofu)
	backend, sh := f.useBackend(), f.shell()
	f.secret("keys", files{"new": "a new passphrase, long enough", "old": "an old passphrase, long enough"})
	f.spec.Values = raw(`{"passphrase": "${{ secret:keys.new }}", "earlier": "${{ secret:keys.old }}"}`)
	f.inline(encrypted("method = method.aes_gcm.earlier"))
	f.start()
	f.endedAs(1, api.ResultApplied)
	before := backend.stored()

	sh.magos("freeze --reason incident")
	f.edit(func(spec *api.WorkspaceSpec) {
		spec.Source.Inline.Files["main.tf"] = encrypted(
			"method = method.aes_gcm.key\nfallback { method = method.aes_gcm.earlier }")
	})
	assert.True(t, f.endedAs(2, api.ResultNoChanges).Status.StateUnwritten)
	assert.Equal(t, before, backend.stored())

	sh.magos("unfreeze")
	f.annotate(api.AnnotationReconcileRequest, "again")
	assert.False(t, f.endedAs(3, api.ResultNoChanges).Status.StateUnwritten)
	assert.NotEqual(t, before, backend.stored())
}
