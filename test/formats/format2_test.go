package formats_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/model/statevault"
)

func loadFormat2(t *testing.T) storedArtifacts { return load(t, "format2-objects.json") }

var format2Source = api.Source{RepoURL: "https://git.example.com/acme/infra.git", Path: "app"}

func TestAStateOfFormat2OpensWithItsVersionsAndLock(t *testing.T) {
	store := statestore.For(loadFormat2(t).server, "team", "app")
	head, err := store.Open(t.Context())
	require.NoError(t, err)
	present, err := head.Read(t.Context())
	require.NoError(t, err)
	assert.Contains(t, string(present), `"serial":2`)
	earlier, err := head.ReadVersion(t.Context(), 1)
	require.NoError(t, err)
	assert.Contains(t, string(earlier), `"serial":1`)
	holder, err := store.Holder(t.Context())
	require.NoError(t, err)
	assert.Equal(t, &statestore.Lock{ID: "lock-id", Who: "runner@pod"}, holder)
}

func TestAKeptStateOfFormat2ComesBackWithItsValuesToMask(t *testing.T) {
	server := loadFormat2(t).server
	store := statestore.For(server, "team", "gone")
	require.NoError(t, statevault.Vault{Client: server, Namespace: "magos-system"}.Restore(t.Context(), store))
	head, err := store.Open(t.Context())
	require.NoError(t, err)
	restored, err := head.Read(t.Context())
	require.NoError(t, err)
	assert.Contains(t, string(restored), `"serial":2`)
	masks := server.Peek("Secret", "team", names.KnownSecrets("gone")).(*corev1.Secret)
	assert.Equal(t, `["b2xk"]`, string(masks.Data[runprotocol.KnownSecretsKey]))
}

func TestARecordOfFormat2NamesItsOwner(t *testing.T) {
	owners := stateowner.Registry{Client: loadFormat2(t).server, Namespace: "magos-system"}
	records, err := owners.From(t.Context(), stateowner.Origin("team", format2Source))
	require.NoError(t, err)
	require.Len(t, records, 1)
	found := records[0]
	assert.Equal(t,
		[]string{"0123456789abcdef", "team/app", "uid", "app", "s3", "fedcba9876543210", "team/app", "old,platform"},
		[]string{
			found.Place, found.Holder(), string(found.UID), found.StateKey, found.Backend, found.Lineage,
			found.AppliedBy, found.Projects,
		})
}

func TestASavedPlanAndACopyOfAStateOfFormat2OpenWhole(t *testing.T) {
	stored := loadFormat2(t)
	assert.Contains(t, string(stored.read(t, artifact.StateCopy)), `"serial":1`)
	saved, err := savedplan.Open(stored.read(t, artifact.SavedPlan))
	require.NoError(t, err)
	assert.Equal(t, []any{"app", true, "live/app", "digest", []string{"app"}, []string{"copied"}, []string{"vendor"}},
		[]any{
			saved.Dir, saved.Backend.Default, saved.Unit, saved.NewWorkspace, saved.Paths, saved.Sensitive,
			saved.UnusedSubmodules,
		})
	tree := t.TempDir()
	require.NoError(t, saved.Restore(tree))
	values, err := os.ReadFile(filepath.Join(tree, "app", "magos-values.auto.tfvars.json"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"size":"small"}`, string(values))
}

func TestFingerprintsOfTheFieldsOfFormat2(t *testing.T) {
	ws := &api.Workspace{ObjectMeta: named("app"), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "platform"},
		Source: api.Source{
			RepoURL: format2Source.RepoURL, TargetRevision: "main", Path: "app", WatchPaths: []string{"lib"},
		},
		Terraform: api.Terraform{
			Engine: "opentofu", Version: "1.11.5", Workspace: "prod", VarFiles: []string{"prod.tfvars"}, Parallelism: 4,
			Terragrunt: &api.Terragrunt{Version: "1.0.6"},
		},
		Backend:   &api.Backend{ConfigFiles: []string{"prod.tfbackend"}},
		Plan:      &api.JobSettings{ServiceAccountName: "reader"},
		Sync:      &api.Sync{Period: "1h", Policy: "observe"},
		AutoApply: new(true), AllowEmpty: true, Policy: "full-control", DeletionPolicy: "Retain",
		VariableSetRef: []api.NameRef{{Name: "common"}},
		Values:         &runtime.RawExtension{Raw: []byte(`{"key":"${{ secret:db.key }}"}`)},
	}}
	resolved, err := inputs.Resolve(t.Context(), sourcesOfEveryKind(t), ws, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"793a42c941729493", "c20d04849348a455", "", "ce9b864e5916ff6f"}, []string{
		resolved.Inputs.Configuration, resolved.Inputs.Variables, resolved.Inputs.Dependencies, resolved.Inputs.Ref,
	})
	assert.Equal(t, "app/prod", names.StateKey("app", &ws.Spec))
}

func TestNamesAndPlacesOfFormat2(t *testing.T) {
	kubernetes := map[string]any{"namespace": "team", "secret_suffix": names.StateSuffix("app")}
	for _, test := range []struct{ got, want string }{
		{names.KnownSecrets("app/prod"), "magos-masked-app-prod-s648cebd1a7ca2d94"},
		{names.RunAccount("run"), "magos-run-run"},
		{names.PullRequest("8af2afd63e061c06", 7), "pr-7-8af2afd6"},
		{names.Preview("pr-7", "app"), "app.pr-7"},
		{names.PreviewRunID("uid", 2), "p934cddad4a36"},
		{names.PlannedOutputs("run"), "run-planned-outputs"},
		{inputs.Location(format2Source), "af58dcee6bfedb4a"},
		{stateowner.Origin("team", format2Source), "42552b76e13b19f3"},
		{rootmodule.PlaceOf("s3", map[string]any{"bucket": "states", "key": "app"}, "team", nil), "ddebfb250b0a0d61"},
		{rootmodule.PlaceOf("kubernetes", kubernetes, "team", nil), "4a503a7964d2edff"},
	} {
		assert.Equal(t, test.want, test.got)
	}
}
