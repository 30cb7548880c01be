package formats_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const runID = "r1-0123456789"

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

func keyRef(name, key string) *api.KeyRef {
	return &api.KeyRef{NameRef: api.NameRef{Name: name}, Key: key}
}

// sourcesOfEveryKind holds a Secret at version 1, a ConfigMap at version 2, a set, a ProviderConfig and a producer.
func sourcesOfEveryKind(t *testing.T) *memapi.Server {
	ctx, server := t.Context(), memapi.New(time.Now)
	require.NoError(t, server.Create(ctx, &corev1.Secret{ObjectMeta: named("db")}))
	require.NoError(t, server.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("site")}))

	set := &api.VariableSet{ObjectMeta: named("common"), Spec: api.VariableSetSpec{Variables: []api.Variable{
		{Name: "size", Value: new("small")},
		{Name: "password", ValueFrom: &api.VariableSource{SecretKeyRef: keyRef("db", "password")}},
		{Name: "region", ValueFrom: &api.VariableSource{ConfigMapKeyRef: keyRef("site", "region")}},
	}}}
	require.NoError(t, server.Create(ctx, set))
	set.Status.ObservedGeneration = set.Generation
	set.Status.Sources = []api.SourceStatus{
		{Kind: "Secret", Name: "db", ResourceVersion: "1", Keys: []string{"password"}},
		{Kind: "ConfigMap", Name: "site", ResourceVersion: "2", Keys: []string{"region"}},
	}
	require.NoError(t, server.UpdateStatus(ctx, set))

	require.NoError(t, server.Create(ctx, &api.ProviderConfig{ObjectMeta: named("aws"), Spec: api.ProviderConfigSpec{
		Type: "aws", Config: `{"region":"eu-west-1"}`,
		Secrets: []api.ProviderSecret{{Name: "TOKEN", SecretKeyRef: *keyRef("db", "token")}},
	}}))

	producer := &api.Workspace{ObjectMeta: named("network")}
	require.NoError(t, server.Create(ctx, producer))
	producer.Status.Outputs = []api.Output{{Name: "id", JSON: true, Digest: "abc/" + runID}}
	require.NoError(t, server.UpdateStatus(ctx, producer))
	return server
}

func TestFingerprintsAndIndexLabels(t *testing.T) {
	server := sourcesOfEveryKind(t)
	ws := &api.Workspace{ObjectMeta: named("app"), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "platform"},
		Source: api.Source{
			RepoURL: "git@git.example.com:acme/infra.git", TargetRevision: "refs/heads/main", Path: "app",
		},
		Terraform: api.Terraform{Engine: "opentofu", Version: "1.11.5"},
		AutoApply: new(true), Policy: "full-control", DeletionPolicy: "Destroy", ServiceAccountName: "magos-job",
		VariableSetRef: []api.NameRef{{Name: "common"}},
		Context:        &api.Context{Providers: []api.NameRef{{Name: "aws"}}},
		Values: &runtime.RawExtension{
			Raw: []byte(`{"key":"${{ secret:db.key }}","network":"${{ tfworkspace:network:outputs.id }}"}`),
		},
	}}
	ws.Annotations = map[string]string{"firestartr.dev/external-name": "shop"}

	resolved, err := inputs.Resolve(t.Context(), server, ws, nil)
	require.NoError(t, err)
	assert.Equal(t, api.Inputs{
		Configuration: "ffc594f5fbccba8f", Variables: "eeb334868213d232", Dependencies: "7ae249522f3a7480",
		Ref: "ce9b864e5916ff6f",
		Sources: []api.SourceVersion{
			{Kind: "Secret", Name: "db", Version: "1"}, {Kind: "ConfigMap", Name: "site", Version: "2"},
		},
	}, resolved.Inputs)
	assert.Subset(t, resolved.Index, []string{
		"index.magosproject.io/alias-8d9001d32c6a703d", "index.magosproject.io/set-92a5dc04bd6f9fb8",
		"index.magosproject.io/provider-7d1507284a5757ca", "index.magosproject.io/secret-7bdc25d1694ef984",
		"index.magosproject.io/outputs-3009be769fb8f956",
	})

	t.Log("a destroy has fingerprints of its own")
	applied := &api.Run{ObjectMeta: named("app-" + runID), Spec: api.RunSpec{RunConfig: resolved.Config}}
	applied.Spec.References = applied.Spec.References[:1]
	require.NoError(t, server.Create(t.Context(), applied))
	ws.Status.LastSuccess = &api.Success{RunID: runID}
	resolved, _, err = inputs.ResolveDestroy(t.Context(), server, ws, nil)
	require.NoError(t, err)
	assert.Equal(t,
		api.Inputs{Configuration: "3a2a8a94634ba4be", Variables: "7917fac4b19b37cb", Ref: "ce9b864e5916ff6f"},
		resolved.Inputs)
}
