package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// waitsBecause requires that the first plan waits for approval, and returns the status's message.
func (f *fixture) waitsBecause(reason string) string {
	f.t.Helper()
	status := harness.Await(f.H, f.name, "the plan to wait or apply", func(ws *api.Workspace) bool {
		return ws.Status.AwaitingApproval != nil || ws.Status.Run.Result() != ""
	}).Status
	require.Equal(f.t, reason, status.Reason, status.Message)
	return status.Message
}

func TestARenamedWorkspaceWaitsAndNamesTheKeyThatAdoptsItsState(t *testing.T) {
	f := newFixture(t, tofu)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"network/main.tf": oneResource})
	f.git(repo, "network")
	f.start()
	f.endedAs(1, api.ResultApplied)
	f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})

	renamed := f.named("renamed")
	renamed.start()
	assert.Contains(t, renamed.waitsBecause(api.ReasonOwnerlessState), "stateKey: app")
	renamed.edit(func(spec *api.WorkspaceSpec) { spec.StateKey = name })
	renamed.endedAs(2, api.ResultNoChanges)

	t.Log("a state that has an owner stops nobody")
	another := f.named("another")
	another.start()
	another.endedAs(1, api.ResultApplied)
}

func TestAStateThatVanishedFromItsBackendIsAskedAboutEachTime(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	f.inline(oneResource)
	f.start()
	f.endedAs(1, api.ResultApplied)
	f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
	f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta(name)})
	backend.with(func() { backend.state = nil })

	f.start()
	f.waitsBecause(api.ReasonStateLost)
	f.annotate(api.AnnotationReconcileRequest, "again")
	f.endedAs(1, api.ResultDiscarded)
	f.approve(f.parked())
	f.endedAs(2, api.ResultApplied)
}

func TestAStateSurvivesItsNamespace(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.start()
	before := f.endedAs(1, api.ResultApplied).Status.State

	namespace := func() *corev1.Namespace {
		return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.Namespace}}
	}
	f.remove(namespace())
	f.Eventually("the namespace to go", func() bool { return f.Client.Create(t.Context(), namespace()) == nil })
	f.Create(&api.Project{ObjectMeta: f.Meta("project")})
	f.start()
	assert.Contains(t, f.waitsBecause(api.ReasonStateKept), "magos state restore")

	t.Log("an administrator of the namespace alone can neither see it nor restore it")
	program := testtools.Build(t, "./cmd/magos")
	f.Kubectl("create", "rolebinding", "tenant", "--clusterrole=admin", "--user=tenant")
	tenant := &shell{f.H, t, program, f.KubeconfigFor(f.As("tenant"))}
	assert.Contains(t, tenant.exits(1, "state kept"), "forbidden")
	assert.Contains(t, tenant.exits(1, "state restore app"), "forbidden")

	magos := &shell{f.H, t, program, f.KubeconfigFor(f.Config)}
	assert.Contains(t, magos.magos("state kept"), "app-s")
	magos.magos("state restore app")
	assert.Equal(t, before, f.endedAs(2, api.ResultNoChanges).Status.State)
	assert.NotContains(t, magos.magos("state kept"), "app-s")
	assert.Contains(t, magos.exits(1, "state restore app"), "no state is kept")
}
