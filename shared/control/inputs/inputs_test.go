package inputs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	corev1 "k8s.io/api/core/v1"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const namespace = "team"

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

// estate is a Workspace that takes a Secret, a ProviderConfig and an output.
type estate struct {
	ws, producer *api.Workspace
	project      *api.Project
	secret       *corev1.Secret
	provider     *api.ProviderConfig
}

func values(text string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(text)} }

// resolveAround resolves the Workspace before and after a change. An object whose name is taken away is deleted.
func resolveAround(t *testing.T, change func(*estate)) (before, after inputs.Resolved) {
	e := &estate{
		ws: &api.Workspace{ObjectMeta: named("app"), Spec: api.WorkspaceSpec{
			Source:  api.Source{RepoURL: "https://git.example.com/a/b", TargetRevision: "main"},
			Policy:  api.PolicyApply,
			Context: &api.Context{Providers: []api.NameRef{{Name: "cloud"}}},
			Values:  values(`{"a": "${{ secret:db.password }}", "b": "${{ tfworkspace:net:outputs.id }}"}`),
		}},
		producer: &api.Workspace{ObjectMeta: named("net"), Status: api.WorkspaceStatus{
			LastSuccess: &api.Success{}, Outputs: []api.Output{{Name: "id", Digest: "1"}, {Name: "other", Digest: "1"}},
		}},
		project: &api.Project{}, secret: &corev1.Secret{ObjectMeta: named("db")},
		provider: &api.ProviderConfig{ObjectMeta: named("cloud")},
	}
	resolve := func() inputs.Resolved {
		server, ctx := memapi.New(time.Now), t.Context()
		if e.secret.Data != nil { // A later version.
			require.NoError(t, server.Create(ctx, &corev1.Secret{ObjectMeta: named("earlier")}))
		}
		for _, object := range []kube.Object{e.secret.DeepCopy(), e.provider.DeepCopy(), e.ws.DeepCopy()} {
			if object.GetName() != "" {
				require.NoError(t, server.Create(ctx, object))
			}
		}
		producer := e.producer.DeepCopy()
		require.NoError(t, server.Create(ctx, producer))
		producer.Status = *e.producer.Status.DeepCopy()
		require.NoError(t, server.UpdateStatus(ctx, producer))
		resolved, err := inputs.Resolve(ctx, server, e.ws, e.project)
		require.NoError(t, err)
		return resolved
	}
	before = resolve()
	require.Nil(t, before.Block)
	change(e)
	return before, resolve()
}

func TestWhichFingerprintAChangeMoves(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*estate)
		moves  string
	}{
		"suspending":              {func(e *estate) { e.ws.Spec.Suspend = true }, ""},
		"a label":                 {func(e *estate) { e.ws.Labels = map[string]string{"a": "b"} }, ""},
		"the Project's policies":  {func(e *estate) { e.project.Spec.Validation = &api.Validation{} }, ""},
		"an output it never uses": {func(e *estate) { e.producer.Status.Outputs[1].Digest = "2" }, ""},
		"the path":                {func(e *estate) { e.ws.Spec.Source.Path = "x" }, "configuration"},
		"a ProviderConfig":        {func(e *estate) { e.provider.Spec.Version = "2" }, "configuration"},
		"the ref's spelling": {func(e *estate) {
			e.ws.Spec.Source.TargetRevision = "refs/heads/main"
		}, "configuration"},
		"the ref":    {func(e *estate) { e.ws.Spec.Source.TargetRevision = "v1" }, "configuration ref"},
		"a rotation": {func(e *estate) { e.secret.Data = map[string][]byte{} }, "variables"},
		"its output": {func(e *estate) { e.producer.Status.Outputs[0].Digest = "2" }, "dependencies"},
	} {
		before, after := resolveAround(t, test.change)
		was, is := before.Inputs, after.Inputs
		var moved []string
		for part, same := range map[string]bool{
			"configuration": was.Configuration == is.Configuration, "ref": was.Ref == is.Ref,
			"variables": was.Variables == is.Variables, "dependencies": was.Dependencies == is.Dependencies,
		} {
			if !same {
				moved = append(moved, part)
			}
		}
		assert.ElementsMatch(t, strings.Fields(test.moves), moved, name)
	}
}

func TestWhatBlocksARun(t *testing.T) {
	for message, test := range map[string]struct {
		change func(*estate)
		reason string
		fault  bool
	}{
		"Secret db":            {func(e *estate) { e.secret.Name = "" }, api.ReasonUnresolvedVariables, true},
		"ProviderConfig cloud": {func(e *estate) { e.provider.Name = "" }, api.ReasonUnresolvedVariables, true},
		"VariableSet none": {
			func(e *estate) {
				e.project.Spec.VariableSetRef = []api.NameRef{{Name: "none"}}
			}, api.ReasonUnresolvedVariables, true,
		},
		"no Workspace":   {func(e *estate) { e.producer.Name = "other" }, api.ReasonAwaitingDependency, false},
		"no such output": {func(e *estate) { e.producer.Status.Outputs = nil }, api.ReasonAwaitingDependency, false},
		"not applied": {
			func(e *estate) { e.producer.Status = api.WorkspaceStatus{} }, api.ReasonAwaitingDependency, false,
		},
		"app -> net -> app": {
			func(e *estate) { e.producer.Spec.Values = values(`{"a": "${{ tfworkspace:app:outputs.x }}"}`) },
			api.ReasonDependencyCycle, true,
		},
		"In values": {
			func(e *estate) { e.ws.Spec.Values = values(`{"a": "${{ secret:db }}"}`) }, api.ReasonInvalidSpec, true,
		},
		"allows more": {
			func(e *estate) { e.ws.Spec.Sync = &api.Sync{Policy: api.PolicyFullControl} }, api.ReasonInvalidSpec, true,
		},
		"has no files": {func(e *estate) { e.ws.Spec.Source.Inline = &api.InlineModule{} }, api.ReasonNoModule, false},
		// A fault is shown before a wait.
		"which values refers to": {
			func(e *estate) { e.producer.Name, e.secret.Name = "other", "" }, api.ReasonUnresolvedVariables, true,
		},
	} {
		before, after := resolveAround(t, test.change)
		require.NotNil(t, after.Block, message)
		assert.Contains(t, after.Block.Message, message)
		assert.Equal(t, []any{test.reason, test.fault}, []any{after.Block.Reason, after.Block.Fault}, message)
		assert.False(t, before.Inputs.Same(after.Inputs), "%s: incomplete inputs match no run", message)
	}
}

func TestADestroyNamesAnOptionalSourceThatItsApplyUsedAndThatHasGone(t *testing.T) {
	server, ctx := memapi.New(time.Now), t.Context()
	ws := &api.Workspace{ObjectMeta: named("app"), Spec: api.WorkspaceSpec{Policy: api.PolicyFullControl}}
	ws.Status.LastSuccess = &api.Success{RunID: "r1"}
	applied := &api.Run{ObjectMeta: named("app-r1")}
	applied.Spec.Variables = []api.Variable{{Name: "days", ValueFrom: &api.VariableSource{
		ConfigMapKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: "tuning"}, Key: "days", Optional: true},
	}}}
	require.NoError(t, server.Create(ctx, applied))
	resolved, _, err := inputs.ResolveDestroy(ctx, server, ws, nil)
	require.NoError(t, err)
	require.NotNil(t, resolved.Block)
	assert.Contains(t, resolved.Block.Message, "ConfigMap tuning")

	require.NoError(t, server.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("tuning")}))
	resolved, _, err = inputs.ResolveDestroy(ctx, server, ws, nil)
	require.NoError(t, err)
	assert.Nil(t, resolved.Block)
}
