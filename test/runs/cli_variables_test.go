package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/harness"
)

func values(json string) func(*api.WorkspaceSpec) {
	return func(spec *api.WorkspaceSpec) { spec.Values = &runtime.RawExtension{Raw: []byte(json)} }
}

func TestVariablesAndTheirRotation(t *testing.T) {
	f := newShell(t)
	f.Apply(`
{apiVersion: magosproject.io/v1alpha1, kind: VariableSet, metadata: {name: defaults},
 spec: {variables: [{name: password, value: none}, {name: size, value: small}, {name: zone, value: a}]}}
---
{apiVersion: magosproject.io/v1alpha1, kind: VariableSet, metadata: {name: team}, spec: {variables: [
  {name: password, valueFrom: {secretKeyRef: {name: database, key: password}}},
  {name: zone, valueFrom: {secretKeyRef: {name: absent, key: zone, optional: true}}}]}}`)
	f.create("app", "variable \"password\" {}\nvariable \"size\" {}\nvariable \"zone\" {}",
		values(`{"size": "large"}`), func(spec *api.WorkspaceSpec) {
			spec.VariableSetRef = []api.NameRef{{Name: "defaults"}, {Name: "team"}}
		})
	assert.Contains(t, f.magos(f.why("app", api.ReasonUnresolvedVariables).Commands[0]),
		"Secret database does not exist")
	harness.Await(f.H, "team", "a status", func(set *api.VariableSet) bool { return set.Status.Reason != "" })
	assert.Equal(t, api.ReasonUnresolvedReferences, decoded[explain.Explanation](f, "why variableset/team").Reason)

	secret := &corev1.Secret{
		ObjectMeta: f.Meta("database"), StringData: map[string]string{"password": "first-password"},
	}
	f.Create(secret)
	first := f.reach("app", api.ReasonNoChanges)
	people := []*shell{f, f.asReader()}
	for _, person := range people {
		assert.Equal(t, operate.Variables{Variables: []operate.Variable{
			{Name: "password", Set: "team", Source: "Secret database, key password", Shadows: []string{"defaults"}},
			{Name: "size", Source: "literal", Shadows: []string{"defaults"}},
			{Name: "zone", Set: "defaults", Source: "literal"},
		}}, decoded[operate.Variables](person, "variables app"))
		assert.Regexp(t, `database +app +current`, person.magos("secrets"))
	}
	assert.Regexp(t, `size +spec.values +literal +defaults`, f.magos("variables app"))
	assert.Contains(t, f.exits(1, "secrets databse"), "no Workspace")

	f.magos("suspend app")
	f.Edit(secret, func() { secret.StringData = map[string]string{"password": "second-password"} })
	for _, person := range people {
		f.Eventually("the old version to show", func() bool {
			return person.try("", "secrets", "database").status == 3
		})
		assert.Regexp(t, `database +app +old`, person.exits(3, "secrets database"))
	}
	f.magos("resume app")
	harness.Await(f.H, "app", "another success", func(ws *api.Workspace) bool {
		return ws.Status.LastSuccess.RunID != first
	})
	assert.Regexp(t, `database +app +current`, f.magos("secrets database"))
	assert.Equal(t, "Secret database changed", f.why("app", api.ReasonNoChanges).LastRun.Cause)
}

func TestWhyAWorkspaceCannotStart(t *testing.T) {
	f := newShell(t)
	f.create("orphan", oneResource, func(spec *api.WorkspaceSpec) { spec.ProjectRef.Name = "missing" })
	f.create("consumer", oneResource, values(`{"id": "${{ tfworkspace:producer:outputs.id }}"}`))
	f.create("loop", oneResource, values(`{"id": "${{ tfworkspace:loop:outputs.id }}"}`))
	f.create("invalid", oneResource, values(`{"id": "${{ tfworkspace:broken }}"}`))
	f.create("empty", "", func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files = nil })
	for name, want := range map[string]struct {
		reason string
		state  explain.State
	}{
		"orphan":   {api.ReasonAwaitingRollout, explain.Waiting},
		"consumer": {api.ReasonAwaitingDependency, explain.Waiting},
		"loop":     {api.ReasonDependencyCycle, explain.Failed}, "invalid": {api.ReasonInvalidSpec, explain.Failed},
		"empty": {api.ReasonNoModule, explain.Waiting},
	} {
		why := f.why(name, want.reason)
		assert.Equal(t, want.state, why.State, name)
		assert.Nil(t, why.LastRun, name)
		assert.Contains(t, why.Next, "once the cause above is gone", name)
	}
	assert.Contains(t, f.exits(1, "why project/missing"), "has no Project missing")
	harness.Await(f.H, "project", "a status", func(project *api.Project) bool { return project.Status.Reason != "" })
	assert.Contains(t, f.magos("why project/project"), "every member may run")
	assert.Contains(t, f.exits(1, "why pod/x"), "cannot explain")
	assert.Contains(t, f.exits(1, "logs orphan"), "has not run yet")
	assert.Contains(t, f.exits(4, "reconcile orphan --wait --timeout 1s"), "Stopped waiting")
	assert.Contains(t, f.exits(2, "reconcile loop --wait"), "form a cycle")
}
