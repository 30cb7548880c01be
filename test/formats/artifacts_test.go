package formats_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

// storedArtifacts are one artifact of each kind, with the objects that hold them.
type storedArtifacts struct {
	Artifacts  map[artifact.Kind]*api.Artifact
	Secrets    []corev1.Secret
	ConfigMaps []corev1.ConfigMap
	Leases     []coordinationv1.Lease

	server *memapi.Server
}

func loadArtifacts(t *testing.T) storedArtifacts { return load(t, "format1-artifacts.json") }

func load(t *testing.T, file string) storedArtifacts {
	content, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	stored := storedArtifacts{server: memapi.New(time.Now)}
	require.NoError(t, json.Unmarshal(content, &stored))
	for _, secret := range stored.Secrets {
		require.NoError(t, stored.server.Create(t.Context(), &secret))
	}
	for _, configMap := range stored.ConfigMaps {
		require.NoError(t, stored.server.Create(t.Context(), &configMap))
	}
	for _, lease := range stored.Leases {
		require.NoError(t, stored.server.Create(t.Context(), &lease))
	}
	return stored
}

func (s storedArtifacts) read(t *testing.T, kind artifact.Kind) []byte {
	content, err := artifact.Read(t.Context(), s.server, "team", kind, s.Artifacts[kind])
	require.NoError(t, err)
	return content
}

func TestLogsAndRescuedStatesOpen(t *testing.T) {
	stored := loadArtifacts(t)
	assert.Equal(t, "planned\n", string(stored.read(t, artifact.PlanLog)))
	assert.Equal(t, "applied\n", string(stored.read(t, artifact.ApplyLog)))
	assert.JSONEq(t, `{"version":4}`, string(stored.read(t, artifact.RescuedState)))
}

func TestAReadablePlanOpensWhole(t *testing.T) {
	content := loadArtifacts(t).read(t, artifact.ReadablePlan)
	var plan planview.Plan
	require.NoError(t, json.Unmarshal(content, &plan))
	again, err := json.Marshal(&plan)
	require.NoError(t, err)
	assert.JSONEq(t, string(content), string(again))
	assert.Equal(t, "1 to update, 1 to replace, 1 to move, 1 of the outputs to change", plan.Summary().String())
}

func TestASavedPlanOpensWhole(t *testing.T) {
	saved, err := savedplan.Open(loadArtifacts(t).read(t, artifact.SavedPlan))
	require.NoError(t, err)
	assert.Equal(t, "the engine's plan", string(saved.Plan))
	assert.Equal(t, savedplan.Manifest{
		Version: 1, Dir: "app", Backend: rootmodule.Backend{Type: "kubernetes", SettingsFile: "backend.hcl"},
		Ephemeral: []string{"token"}, Variables: map[string][]byte{"TF_VAR_size": []byte("small")},
		Secrets: [][]byte{[]byte("earlier")},
	}, saved.Manifest)

	tree := t.TempDir()
	require.NoError(t, saved.Restore(tree))
	for name, want := range map[string]string{
		"main.tf": "locals {}\n", "copy.tf": "locals {}\n", "link": "locals {}\n", ".terraform.lock.hcl": "# locked\n",
	} {
		content, err := os.ReadFile(filepath.Join(tree, "app", name))
		require.NoError(t, err)
		assert.Equal(t, want, string(content), name)
	}
}

// The earlier release must find what this one stores, while both run. A name ends in part of a digest of gzip's
// output, which is Go's to change, so that part is left out.
func TestArtifactsAreStoredInTheSameObjects(t *testing.T) {
	stored, fresh := loadArtifacts(t), memapi.New(time.Now)
	run := &api.Run{ObjectMeta: named("app-" + runID), Spec: api.RunSpec{Workspace: "app", ID: runID}}
	run.UID = "run-uid"
	describe := func(server *memapi.Server, ref *api.Artifact) []any {
		chunk := server.Peek(string(ref.Store), "team", ref.Name+"-0")
		require.NotNil(t, chunk)
		return []any{
			strings.TrimSuffix(ref.Name, ref.Digest[:8]), ref.Store, chunk.GetLabels(), chunk.GetOwnerReferences(),
		}
	}
	require.Len(t, stored.Artifacts, 5)
	for kind, old := range stored.Artifacts {
		ref, err := artifact.Put(t.Context(), fresh, run, kind, stored.read(t, kind))
		require.NoError(t, err)
		assert.Equal(t, describe(stored.server, old), describe(fresh, ref), kind)
	}
}
