package runs_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestTwoApproversCannotBeGotRound(t *testing.T) {
	f := newShell(t)
	strict := &api.Project{ObjectMeta: f.Meta("strict"), Spec: api.ProjectSpec{Approvals: &api.Approvals{Count: 2}}}
	f.Create(strict)
	ledger := filepath.Join(t.TempDir(), "ledger")
	f.create(name, ledgered(ledger, "a"), func(spec *api.WorkspaceSpec) { spec.ProjectRef.Name = "strict" })
	first, second := f.as("first", "magos-approve"), f.as("second", "magos-approve")
	run := f.reach(name, api.ReasonAwaitingApprovers)
	annotate := func(user string, annotations ...string) {
		f.Kubectl(append([]string{"annotate", "workspace", name, "--as", user}, annotations...)...)
		f.Eventually("it to be read",
			func() bool { return story.Current(f.H, name).Annotations[api.AnnotationApproved] == "" })
	}
	approve := "approve " + name + " --run " + run
	assert.Contains(t, first.magos(approve), "It needs 1 more approver")
	assert.Contains(t, first.exits(1, approve), "already")
	annotate("first", api.AnnotationApproved+"="+run, api.AnnotationApprovedBy+"="+run+"/first")
	annotate("second", api.AnnotationApproved+"="+run)
	assert.Contains(t, f.magos("plan "+name), "Approved by first. It needs 1 more named approver.")
	assert.Empty(t, entriesOf(ledger))
	second.magos(approve + " --wait")
	assert.Equal(t, "first, second", story.Runs(f.H, name)[0].Spec.Apply.Approval.Approver)

	t.Log("the rule follows it to another Project, and its state to another Workspace")
	ws := &api.Workspace{ObjectMeta: f.Meta(name)}
	f.Edit(ws, func() {
		ws.Spec.ProjectRef.Name, ws.Spec.Source.Inline.Files["main.tf"] = "project", ledgered(ledger, "a", "b")
	})
	assert.Contains(t, f.why(name, api.ReasonAwaitingApprovers).Message, "Project strict binds it until")
	story.Delete(f.H, ws)
	f.AwaitGone(ws)
	f.create("successor", ledgered(ledger, "a", "b"), func(spec *api.WorkspaceSpec) { spec.StateKey = name })
	f.reach("successor", api.ReasonAwaitingApprovers)
	assert.Equal(t, []string{"+a"}, entriesOf(ledger))
	f.Edit(strict, func() { strict.Spec.Released = []string{"successor"} })
	f.reach("successor", api.ReasonApplySucceeded)
}

func TestAProjectThatIsDeletedWithItsMembersStillRulesTheirDestroys(t *testing.T) {
	f := newShell(t)
	strict := &api.Project{
		ObjectMeta: f.Meta("strict"), Spec: api.ProjectSpec{Approvals: &api.Approvals{When: api.WhenDestructive}},
	}
	f.Create(strict)
	ledger := filepath.Join(t.TempDir(), "ledger")
	f.create(name, ledgered(ledger, "a"), func(spec *api.WorkspaceSpec) {
		spec.ProjectRef.Name, spec.DeletionPolicy = "strict", api.DeletionDestroy
	})
	f.reach(name, api.ReasonApplySucceeded)
	harness.Await(f.H, "strict", "its finalizer", func(p *api.Project) bool { return len(p.Finalizers) > 0 })

	ws := &api.Workspace{ObjectMeta: f.Meta(name)}
	story.Delete(f.H, strict)
	f.Eventually("the Project to wait", func() bool {
		f.Get("strict", strict)
		return strict.Status.Reason == api.ReasonAwaitingMembers
	})
	assert.Contains(t, f.magos("why project/strict"), "Workspace app")
	story.Delete(f.H, ws)
	run := f.reach(name, api.ReasonAwaitingApprovers)
	assert.Equal(t, []string{"+a"}, entriesOf(ledger))

	f.magos("approve " + name + " --run " + run)
	f.AwaitGone(ws)
	assert.Equal(t, []string{"+a", "-a"}, entriesOf(ledger))
	require.NoError(t, f.Send(routes.Project, f.Event("references", kube.VerbUpdate, strict)))
	f.AwaitGone(strict)
}
