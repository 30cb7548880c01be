package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestTheGraphKeepsThoseWhoUseAMissingProducersSecret(t *testing.T) {
	f := newFixture(t).seeded("")
	f.Apply(`{apiVersion: magosproject.io/v1alpha1, kind: VariableSet, metadata: {name: shared}, spec: {variables: [
		{name: id, valueFrom: {secretKeyRef: {name: network-outputs, key: id}}}]}}`)
	f.Create(&corev1.Secret{ObjectMeta: f.Meta("own-outputs")})
	fromSecret := func(name string) *api.PodOverrides {
		return &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{{
			SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}},
		}}}
	}
	for name, edit := range map[string]func(*api.WorkspaceSpec){
		"by-set":    func(spec *api.WorkspaceSpec) { spec.VariableSetRef = []api.NameRef{{Name: "shared"}} },
		"by-pod":    func(spec *api.WorkspaceSpec) { spec.Pod = fromSecret("network-outputs") },
		"unrelated": func(spec *api.WorkspaceSpec) { spec.Pod = fromSecret("own-outputs") },
	} {
		ws := f.seed(sample{name: name})
		f.Edit(ws, func() { edit(&ws.Spec) })
	}
	b := f.browserOf(f.Config)
	b.look("graph-missing", "/graph?namespace="+f.Namespace)
	assert.Equal(t, "networkNo such Workspace", b.text(".absent"))
	assert.Equal(t, "Secret network-outputs of network is used by by-pod, by-set", b.text(".uses li"))
}

func TestFreezesOfProjectsWithOneNameDiffer(t *testing.T) {
	f := newFixture(t)
	east, west := f.seeded(""), f.seeded("")
	for _, each := range []*fixture{east, west} {
		each.Create(&api.Freeze{
			ObjectMeta: each.Meta("incident"), Spec: api.FreezeSpec{Project: "shop", Reason: "incident", By: "admin"},
		})
	}
	b := f.browserOf(f.Config)
	b.look("freezes-of-two", "/freezes")
	for _, each := range []*fixture{east, west} {
		assert.Contains(t, b.text("#freezes"), "Project shop of namespace "+each.Namespace)
	}
}
