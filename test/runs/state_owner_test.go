package runs_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
)

const otherResource = `resource "terraform_data" "other" {}`

// heldByAnOwner requires that the first run applies nothing, and returns the reason's message.
func (f *fixture) heldByAnOwner() string {
	f.t.Helper()
	require.Nil(f.t, f.ended(1).Spec.Apply)
	return harness.Await(f.H, f.name, "the hold", func(ws *api.Workspace) bool {
		return ws.Status.Reason == api.ReasonStateInUse
	}).Status.Message
}

func TestASecondWorkspaceWithTheSameStateKeyIsHeldUntilTheFirstGoes(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.start()
	f.endedAs(1, api.ResultApplied)

	second := f.named("second")
	second.inline(otherResource)
	second.spec.StateKey = name
	second.start()
	assert.Contains(t, second.heldByAnOwner(), "Workspace app")

	t.Log("the owner carries on, and an observer may share")
	f.annotate(api.AnnotationReconcileRequest, "again")
	f.endedAs(2, api.ResultNoChanges)
	observer := f.named("observer")
	observer.inline(otherResource)
	observer.spec.StateKey, observer.spec.Policy = name, api.PolicyObserveOnly
	observer.start()
	observer.endedAs(1, api.ResultObserved)

	t.Log("nor may an observer destroy what it saw")
	observer.edit(func(spec *api.WorkspaceSpec) {
		spec.Policy, spec.DeletionPolicy = api.PolicyObserve, api.DeletionDestroy
	})
	observer.endedAs(2, api.ResultObserved)
	f.remove(&api.Workspace{ObjectMeta: f.Meta("observer")})
	observer.edit(func(spec *api.WorkspaceSpec) { spec.Policy = api.PolicyFullControl })
	assert.Equal(t, api.ReasonStateInUse, observer.endedAs(3, api.ResultDiscarded).Status.Reason)
	observer.edit(func(spec *api.WorkspaceSpec) { spec.DeletionPolicy = api.DeletionRetain })
	f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta("observer")})

	t.Log("the second takes over, and asks before it removes what the first has left")
	f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
	waiting := harness.Await(f.H, "second", "its plan to wait", func(ws *api.Workspace) bool {
		return ws.Status.Reason == api.ReasonStateTakenOver
	})
	second.annotate(api.AnnotationApproved, waiting.Status.CurrentRunID)
	assert.EqualValues(t, 1, second.endedAs(2, api.ResultApplied).Status.Summary.Delete)
}

func TestAModulesOwnBackendHasOneOwnerAcrossNamespaces(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		own := func(b *backend) string {
			return fmt.Sprintf("terraform {\n  backend \"http\" {\n    address = %q\n  }\n}\n", b.address)
		}
		shared, copied := f.newBackend(), f.newBackend()
		f.inline(own(shared) + oneResource)
		f.start()
		f.endedAs(1, api.ResultApplied)
		before := shared.stored()

		second := f.inAnotherNamespace()
		second.inline(own(shared) + otherResource)
		second.start()
		message := second.heldByAnOwner()
		assert.Contains(t, message, "another namespace")
		assert.NotContains(t, message, f.Namespace)
		assert.Equal(t, before, shared.stored())

		t.Log("a copy in another place is no conflict")
		copied.with(func() { copied.state = []byte(before) })
		second.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["main.tf"] = own(copied) + oneResource })
		second.endedAs(2, api.ResultNoChanges)
	})
}
