package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

func TestASweepRemovesWhatAFinalizerRemovedByHandLeft(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource + "\n" + `output "done" { value = "yes" }`)
	f.spec.DeletionPolicy = api.DeletionDestroy
	staying := f.named("staying")
	f.start()
	staying.start()
	f.endedAs(1, api.ResultApplied)
	kept := staying.endedAs(1, api.ResultApplied)
	f.edit(func(spec *api.WorkspaceSpec) { spec.AutoApply = new(false) })
	f.endedAs(2, api.ResultNoChanges)
	f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
	destroy := f.parked()
	f.Kubectl("patch", "workspace", name, "--type=merge", "-p", `{"metadata":{"finalizers":null}}`)
	require.Equal(t, map[string]string{"done": "yes"}, f.outputs())

	require.NoError(t, advance.New(f.Env(routes.Schedule)).SweepLeftovers(t.Context()))
	var runs api.RunList
	f.List("", &runs)
	require.Len(t, runs.Items, 1)
	assert.Equal(t, kept.Name, runs.Items[0].Name)
	assert.Equal(t, map[string]string{"done": "yes"}, staying.outputs())
	f.AwaitGone(&corev1.Secret{ObjectMeta: f.Meta(names.Outputs(name))})
	f.AwaitGone(&corev1.Secret{ObjectMeta: f.Meta(names.RunAccount(destroy.Name))})
	f.Get(stateSecret(), &corev1.Secret{})
}
