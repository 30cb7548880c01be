package runs_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// recorded waits for a Workspace's record of an action.
func (f *shell) recorded(name string, action api.Action) (found api.Record) {
	f.t.Helper()
	f.Eventually("the history to have the "+string(action)+" of "+name, func() bool {
		var pages api.HistoryList
		f.List(api.LabelWorkspace+"="+name, &pages)
		for _, page := range pages.Items {
			if at := slices.IndexFunc(page.Records, func(r api.Record) bool { return r.Action == action }); at >= 0 {
				found = page.Records[at]
			}
		}
		return found.ID != ""
	})
	return found
}

func (f *shell) destroyWithApproval(name, commit string) {
	f.t.Helper()
	assert.Contains(f.t, f.exits(3, "destroy --wait "+name), "A removed root is destroyed only with approval")
	f.magos("approve " + name + " --run " + f.reach(name, api.ReasonPlanSucceeded))
	f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta(name)})
	assert.Equal(f.t, commit, f.recorded(name, api.ActionDestroy).Commit)
}

func TestARemovedRootIsListedUntilSomeoneDecides(t *testing.T) {
	f, repo, ledger := newShell(t), gitserver.NewRepo(t), filepath.Join(t.TempDir(), "ledger")
	root := func(name string) files { return files{name + "/main.tf": ledgered(ledger, name)} }
	repo.Commit(root("doomed"))
	repo.Commit(root("kept"))
	applied := repo.Commit(root("back"))
	f.Create(&api.WorkspaceSet{ObjectMeta: f.Meta("s"), Spec: api.WorkspaceSetSpec{
		RepoURL: repo.URL, TargetRevision: "main", AllowEmpty: true,
		Template: api.WorkspaceTemplate{Spec: *raw(fmt.Sprintf(`{"projectRef": {"name": "project"},
			"terraform": {"engine": "opentofu", "version": %q}, "policy": "full-control", "deletionPolicy": "Destroy"}`,
			testtools.TofuVersion))},
	}})
	all := []string{"s-back", "s-doomed", "s-kept"}
	for _, name := range all {
		f.reach(name, api.ReasonApplySucceeded)
	}
	assert.Contains(t, f.exits(1, "destroy s-doomed"), "is not listed as removed")

	repo.Git("rm", "--quiet", "-r", "doomed", "kept", "back")
	removal := repo.Commit(files{"README.md": "Nothing is here."})
	f.Push(repo.URL, mainRef, removal)
	for _, name := range all {
		why := f.why(name, api.ReasonRemoved)
		assert.Equal(t, explain.Removed, why.State)
		assert.Contains(t, why.Commands, "magos destroy "+name+" -n "+f.Namespace)
		assert.Equal(t, removal, f.recorded(name, api.ActionRemoval).Commit)
	}
	assert.Contains(t, f.magos("list --state removed"), "s-kept")
	harness.Await(f.H, "s", "its list", func(set *api.WorkspaceSet) bool {
		return set.Status.IsReady() && slices.Equal(set.Status.Removed, all)
	})
	assert.Contains(t, f.exits(1, "reconcile s-kept"), "has been removed from git")
	assert.Contains(t, f.magos("state list s-kept"), "terraform_data.")
	assert.Contains(t, f.asReader().exits(1, "forget s-kept"), "may not delete")

	f.destroyWithApproval("s-doomed", applied)
	assert.NotEmpty(t, f.recorded("s-doomed", api.ActionDeletion).By)

	t.Log("a destroy that waits is called off")
	f.exits(3, "destroy --wait s-kept")
	f.magos("forget s-kept")
	f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta("s-kept")})
	letGo := f.recorded("s-kept", api.ActionDeletion)
	assert.Contains(t, letGo.Message, "1 resource is left standing")
	assert.NotEmpty(t, letGo.By)

	f.Push(repo.URL, mainRef, repo.Commit(root("back")))
	assert.Equal(t, explain.Ready, f.why("s-back", api.ReasonNoChanges).State)
	assert.ElementsMatch(t, []string{"+doomed", "+kept", "+back", "-doomed"}, entriesOf(ledger))
}

func TestARemovedClaimThatRetainsIsDestroyedOnlyUnderFullControl(t *testing.T) {
	f, repo, ledger := newShell(t), gitserver.NewRepo(t), filepath.Join(t.TempDir(), "ledger")
	const key = "aaaaaaaa-0000-4000-8000-000000000001"
	repo.Commit(files{"README.md": "It stays.", "claims/main.tf": ledgered(ledger, "db"), "claims/db.yaml": `
kind: TFWorkspaceClaim
name: db
providers: {terraform: {name: db, source: Inline, policy: apply, tfStateKey: ` + key + `}}`})
	f.Create(&api.ClaimSource{ObjectMeta: f.Meta("claims"), Spec: api.ClaimSourceSpec{
		RepoURL: repo.URL, TargetRevision: "main", Path: "claims", AllowEmpty: true,
		ProjectRef: api.NameRef{Name: "project"},
		Terraform:  api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
	}})
	const name = "db-" + key
	f.reach(name, api.ReasonApplySucceeded)
	f.Push(repo.URL, mainRef, repo.Remove("claims"))
	assert.Contains(t, f.why(name, api.ReasonRemoved).Message, "ClaimSource claims no longer has its claim")
	assert.Contains(t, f.exits(1, "destroy "+name), "does not allow deleting")
	f.Kubectl("patch", "workspace", name, "--type=merge", "-p", `{"spec":{"policy":"full-control"}}`)
	f.destroyWithApproval(name, "")
	assert.Equal(t, []string{"+db", "-db"}, entriesOf(ledger))
}

func TestAWorkspaceWhoseFolderIsRemovedCanBeDestroyedAfterARestore(t *testing.T) {
	f, repo, ledger := newShell(t), gitserver.NewRepo(t), filepath.Join(t.TempDir(), "ledger")
	module := files{"app/main.tf": ledgered(ledger, "app"), "README.md": "It stays."}
	repo.Commit(module)
	in := func(path string) func(*api.WorkspaceSpec) {
		return func(spec *api.WorkspaceSpec) {
			spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main", Path: path}
		}
	}
	f.create("app", "", in("app"))
	f.create("typo", "", in("ap"))
	f.reach("app", api.ReasonApplySucceeded)
	f.reach("typo", api.ReasonPlanFailed)
	f.Kubectl("delete", "workspace", "typo")

	f.Push(repo.URL, mainRef, repo.Remove("app"))
	f.reach("app", api.ReasonRemoved)
	applied := repo.Commit(module)
	f.Push(repo.URL, mainRef, applied)
	assert.Equal(t, explain.Ready, f.why("app", api.ReasonNoChanges).State)
	f.Push(repo.URL, mainRef, repo.Remove("app"))
	awaitBasis := func() {
		harness.Await(f.H, "app", "a commit to destroy from", func(ws *api.Workspace) bool {
			success := ws.Status.LastSuccess
			return ws.Status.Reason == api.ReasonRemoved && success != nil && success.Commit == applied
		})
	}
	awaitBasis()

	backup := filepath.Join(t.TempDir(), "backup.json")
	f.magos("backup create " + backup)
	f.Kubectl("delete", "workspace", "app")
	f.magos("backup restore " + backup)
	awaitBasis()
	require.Equal(t, []string{"+app"}, entriesOf(ledger))
	f.destroyWithApproval("app", applied)
	assert.Equal(t, []string{"+app", "-app"}, entriesOf(ledger))
}
