package runs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// recreate deletes the Workspace and creates it again, as a GitOps tool may.
func (f *fixture) recreate() {
	old := &api.Workspace{ObjectMeta: f.Meta(f.name)}
	f.remove(old)
	f.AwaitGone(old)
	f.start()
}

func TestAnEditedStateStillHoldsAWorkspaceThatIsCreatedAgain(t *testing.T) {
	f, ledger := newFixture(t, tofu), filepath.Join(t.TempDir(), "ledger")
	f.inline(ledgered(ledger, "a", "b"))
	f.start()
	f.endedAs(1, api.ResultApplied)
	f.shell().operate("state rm app terraform_data.b")
	f.giving(api.ReasonStateEdited)

	f.recreate()
	f.waitsBecause(api.ReasonStateEdited)
	assert.ElementsMatch(t, []string{"+a", "+b"}, entriesOf(ledger))
}

func TestAKilledApplyStillHoldsAWorkspaceThatIsCreatedAgain(t *testing.T) {
	f := newFixture(t, tofu)
	require.NoError(t, syscall.Kill(f.startEndlessApply(), syscall.SIGKILL))
	killed := f.endedAs(1, api.ResultFailed)

	f.annotations = map[string]string{api.AnnotationUnlock: *f.lockHolder()}
	f.recreate()
	assert.Contains(t, f.waitsBecause(api.ReasonPlanSucceeded), "After run "+killed.Spec.ID)
}

func TestARescuedStateIsRestoredByAWorkspaceThatIsCreatedAgain(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	backend.state, backend.refusesWrites = []byte(emptyState), true
	f.inline(oneResource)
	f.start()
	rescued := f.endedAs(1, api.ResultFailed)
	backend.with(func() { backend.refusesWrites = false })

	f.recreate()
	assert.Equal(t, api.ReasonStateRescued, f.endedAs(1, api.ResultFailed).Status.Reason)
	assert.Equal(t, emptyState, backend.stored())
	f.shell().magos("restore-state app --run " + rescued.Spec.ID)
	f.endedAs(2, api.ResultNoChanges)
}

func TestAnotherFolderIsAskedAboutByAWorkspaceThatIsCreatedAgain(t *testing.T) {
	f, ledger := newFixture(t, tofu), filepath.Join(t.TempDir(), "ledger")
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"prod/main.tf": ledgered(ledger, "prod"), "dev/main.tf": ledgered(ledger, "dev")})
	f.git(repo, "prod")
	f.start()
	f.endedAs(1, api.ResultApplied)

	f.git(repo, "dev")
	f.recreate()
	f.waitsBecause(api.ReasonSourceMoved)
	assert.Equal(t, []string{"+prod"}, entriesOf(ledger))
}

func TestImportingOneResourceDoesNotEndTheHoldOnTheRest(t *testing.T) {
	f, ledger := newFixture(t, tofu), filepath.Join(t.TempDir(), "ledger")
	f.inline(oneResource + "\n" + ledgered(ledger, "b", "c"))
	f.spec.StateKey = "before"
	f.start()
	f.endedAs(1, api.ResultApplied)

	f.spec.StateKey = ""
	f.recreate()
	f.waitsBecause(api.ReasonOwnerlessState)
	f.shell().operate("import app terraform_data.first some-id")
	f.giving(api.ReasonOwnerlessState, "2 to create", "began empty", "stateKey: before")
	assert.Len(t, entriesOf(ledger), 2)
}

func TestAnOlderStateIsHeldAndTheNewerCopyBroughtBack(t *testing.T) {
	f, ledger := newFixture(t, tofu), filepath.Join(t.TempDir(), "ledger")
	magos, backup := f.shell(), filepath.Join(t.TempDir(), "backup.json")
	f.inline(ledgered(ledger, "a"))
	f.start()
	f.endedAs(1, api.ResultApplied)
	magos.magos("backup create " + backup)
	f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["main.tf"] = ledgered(ledger, "a", "b") })
	f.endedAs(2, api.ResultApplied)

	f.remove(&corev1.Secret{ObjectMeta: f.Meta(stateSecret())})
	magos.inNoNamespace("backup", "restore", backup)
	f.annotate(api.AnnotationReconcileRequest, "again")
	held := f.endedAs(3, api.ResultFailed).Status
	assert.Equal(t, api.ReasonStateChanged, held.Reason)
	assert.Contains(t, held.Message, "older version")
	assert.Contains(t, held.Message, "A newer copy of the state was kept")

	magos.magos("state restore app")
	f.endedAs(4, api.ResultNoChanges)
	assert.Equal(t, []string{"+a", "+b"}, entriesOf(ledger))

	t.Log("a Workspace that the backup lacks may have built before")
	later := f.named("later")
	later.inline(oneResource)
	later.start()
	assert.Contains(t, story.AwaitReason(f.H, "later", api.ReasonRestored).Status.Message, "had no resources for it")
}

// inNoNamespace runs a command that refuses one.
func (f *shell) inNoNamespace(args ...string) {
	output, err := exec.CommandContext(f.t.Context(), f.program, append(args, "--kubeconfig", f.kubeconfig)...).
		CombinedOutput()
	require.NoError(f.t, err, "%s", output)
}

func TestARaisedPolicyDoesNotBuildInAnEmptyStateUnasked(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.spec.Policy = api.PolicyObserve
	f.start()
	f.endedAs(1, api.ResultObserved)

	f.edit(func(spec *api.WorkspaceSpec) { spec.Policy = api.PolicyFullControl })
	f.giving(api.ReasonOnlyObserved)
	f.approve(f.parked())
	f.endedAs(2, api.ResultApplied)
	assert.Zero(t, story.Current(f.H, name).Status.Recovery)
}

func TestADriftCheckReplacesNothingUnasked(t *testing.T) {
	f, image := newFixture(t, tofu), filepath.Join(t.TempDir(), "newest-image")
	require.NoError(t, os.WriteFile(image, []byte("one"), 0o600))
	journal := story.NewJournal(f.H)
	f.inline(fmt.Sprintf(`
		terraform {
		  required_providers {
		    local = { source = "registry.terraform.io/hashicorp/local" }
		  }
		}
		data "local_file" "image" { filename = %q }`, image) + journal.Resource("data.local_file.image.content"))
	f.start()
	f.endedAs(1, api.ResultApplied)

	require.NoError(t, os.WriteFile(image, []byte("two"), 0o600))
	story.AdvanceOverdue(f.H, name)
	f.giving(api.ReasonDriftRemoves)
	t.Log("asking for a run is no approval")
	f.annotate(api.AnnotationReconcileRequest, "again")
	f.endedAs(2, api.ResultDiscarded)
	f.giving(api.ReasonDriftRemoves)
	assert.Equal(t, []string{"one"}, journal.Entries())

	f.edit(func(spec *api.WorkspaceSpec) { spec.Sync = &api.Sync{Policy: api.PolicyFullControl} })
	journal.Await("two")
}

func TestASetGivesEachRootItsOwnStateBack(t *testing.T) {
	f, ledger := newFixture(t, tofu), filepath.Join(t.TempDir(), "ledger")
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"prod/main.tf": ledgered(ledger, "old")})
	f.Create(&api.WorkspaceSet{ObjectMeta: f.Meta("s"), Spec: api.WorkspaceSetSpec{
		RepoURL: repo.URL, TargetRevision: "main", AllowEmpty: true,
		Template: api.WorkspaceTemplate{Spec: *raw(fmt.Sprintf(`{"projectRef": {"name": "project"},
			"terraform": {"engine": "opentofu", "version": %q}, "policy": "full-control"}`, testtools.TofuVersion))},
	}})
	// members waits until the set has this many, all at rest, and returns them by folder.
	members := func(commit string, count int) (byPath map[string]api.Workspace) {
		f.Push(repo.URL, mainRef, commit)
		harness.Await(f.H, "s", "the commit", func(set *api.WorkspaceSet) bool {
			return set.Status.Commit == commit && set.Status.Reason != api.ReasonSyncing
		})
		f.Eventually("the members to rest", func() bool {
			var list api.WorkspaceList
			f.List("", &list)
			byPath = map[string]api.Workspace{}
			for _, ws := range list.Items {
				rests := ws.Status.IsReady() || ws.Status.Reason == api.ReasonSuspended
				if rests && ws.Status.ObservedGeneration == ws.Generation {
					byPath[ws.Spec.Source.Path] = ws
				}
			}
			return len(list.Items) == count && len(byPath) == count
		})
		return byPath
	}
	f.named("s-prod").giving(api.ReasonApplySucceeded)
	repo.Git("mv", "prod", "legacy")
	members(repo.Commit(nil), 1)
	before := members(repo.Commit(files{"prod/main.tf": ledgered(ledger, "new")}), 2)
	f.named(before["legacy"].Name).edit(func(spec *api.WorkspaceSpec) { spec.Suspend = true })

	repo.Git("rm", "--quiet", "-r", "prod", "legacy")
	empty := repo.Commit(files{"README.md": "Nothing is here."})
	f.Push(repo.URL, mainRef, empty)
	for _, ws := range before {
		f.named(ws.Name).giving(api.ReasonRemoved)
		f.Kubectl("delete", "workspace", ws.Name)
	}
	members(empty, 0)
	after := members(repo.Commit(files{
		"legacy/main.tf": ledgered(ledger, "old"), "prod/main.tf": ledgered(ledger, "new"),
	}), 2)
	assert.Equal(t, []string{"s-prod", before["prod"].Name}, []string{after["legacy"].Name, after["prod"].Name})
	assert.True(t, after["legacy"].Spec.Suspend)
	assert.Equal(t, api.ReasonNoChanges, after["prod"].Status.Reason)
	assert.Equal(t, []string{"+old", "+new"}, entriesOf(ledger))
}
