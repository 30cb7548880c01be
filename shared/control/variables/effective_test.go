package variables_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	corev1 "k8s.io/api/core/v1"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const namespace = "team"

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func literal(name, value string) api.Variable { return api.Variable{Name: name, Value: &value} }

func fromSecret(name, secret, key string, optional bool) api.Variable {
	ref := &api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: key, Optional: optional}
	return api.Variable{Name: name, ValueFrom: &api.VariableSource{SecretKeyRef: ref}}
}

// estate has the Secret db, a Project with the set shared, and a Workspace with the set own.
type estate struct {
	t       *testing.T
	server  *memapi.Server
	secret  *corev1.Secret
	ws      *api.Workspace
	project *api.Project
}

func newEstate(t *testing.T, shared, own []api.Variable) *estate {
	e := &estate{
		t: t, server: memapi.New(time.Now),
		secret: &corev1.Secret{ObjectMeta: named("db"), Data: map[string][]byte{"password": []byte("one")}},
		ws: &api.Workspace{
			ObjectMeta: named("app"), Spec: api.WorkspaceSpec{VariableSetRef: []api.NameRef{{Name: "own"}}},
		},
		project: &api.Project{Spec: api.ProjectSpec{VariableSetRef: []api.NameRef{{Name: "shared"}}}},
	}
	require.NoError(t, e.server.Create(t.Context(), e.secret))
	for name, list := range map[string][]api.Variable{"shared": shared, "own": own} {
		set := &api.VariableSet{ObjectMeta: named(name), Spec: api.VariableSetSpec{Variables: list}}
		require.NoError(t, e.server.Create(t.Context(), set))
		require.NoError(t, variables.Refresh(t.Context(), e.server, namespace, name))
	}
	return e
}

func (e *estate) resolve() variables.Resolution {
	resolution, err := variables.Resolve(e.t.Context(), e.server, e.ws, e.project)
	require.NoError(e.t, err)
	return resolution
}

func TestWhichSetGivesAVariable(t *testing.T) {
	a := literal("a", "1")
	for name, test := range map[string]struct {
		own                   api.Variable
		values, from, problem string
	}{
		"the Workspace's set wins":     {own: literal("a", "2"), from: "own"},
		"so does its Secret":           {own: fromSecret("a", "db", "password", false), from: "own"},
		"an optional Secret is absent": {own: fromSecret("a", "none", "password", true), from: "shared"},
		"an optional key is absent":    {own: fromSecret("a", "db", "none", true), from: "shared"},
		"a required Secret is absent": {
			own: fromSecret("a", "none", "k", false), from: "shared", problem: "Secret none does not exist",
		},
		"a required key is absent": {
			own: fromSecret("a", "db", "none", false), from: "shared", problem: "has no key none",
		},
		"values win over both": {own: literal("a", "2"), values: `{"a": 3}`},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEstate(t, []api.Variable{a}, []api.Variable{test.own})
			e.ws.Spec.Values = &runtime.RawExtension{Raw: []byte(cmp.Or(test.values, "{}"))}
			resolution := e.resolve()
			from := ""
			for _, variable := range resolution.Variables {
				from += variable.Set
			}
			assert.Equal(t, test.from, from)
			assert.Equal(t, test.problem != "", len(resolution.Problems) > 0)
			assert.Contains(t, strings.Join(resolution.Problems, "; "), test.problem)
			assert.Empty(t, resolution.Settling)
		})
	}
}

func TestARotationSettlesOnceItsSetHasLooked(t *testing.T) {
	e := newEstate(t, nil, []api.Variable{fromSecret("a", "db", "password", false)})
	before := e.resolve().Fingerprint()
	e.secret.Data["password"] = []byte("two")
	require.NoError(t, e.server.Update(t.Context(), e.secret))
	assert.Equal(t, "own", e.resolve().Settling)

	require.NoError(t, variables.Refresh(t.Context(), e.server, namespace, "own"))
	assert.Empty(t, e.resolve().Settling)
	assert.NotEqual(t, before, e.resolve().Fingerprint())
	assert.NotContains(t, e.resolve().Fingerprint(), "two")
}

func TestMovingAVariableToAnotherSetKeepsTheFingerprint(t *testing.T) {
	list := []api.Variable{literal("a", "1"), fromSecret("b", "db", "password", false)}
	assert.Equal(t, newEstate(t, list, nil).resolve().Fingerprint(), newEstate(t, nil, list).resolve().Fingerprint())
}
