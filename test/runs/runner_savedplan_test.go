package runs_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestADamagedPlanIsNotApplied(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, want string
		damage     func([]byte) []byte
	}{
		{"deleted", "is gone", nil},
		{"altered", "its digest is not the recorded one", func(chunk []byte) []byte {
			chunk[len(chunk)/2]++
			return chunk
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, tofu)
			backend := f.useBackend()
			f.inline(oneResource)
			f.spec.AutoApply = new(false)
			f.start()

			run := f.parked()
			var chunk corev1.Secret
			f.Get(artifact.ChunkName(run.Status.SavedPlan, 0), &chunk)
			f.remove(&chunk)
			if test.damage != nil {
				chunk.Data[artifact.ChunkKey] = test.damage(chunk.Data[artifact.ChunkKey])
				f.Create(&corev1.Secret{ObjectMeta: f.Meta(chunk.Name), Data: chunk.Data})
			}
			f.approve(run)

			run = f.endedAs(1, api.ResultFailed)
			assert.Contains(t, run.Status.Apply.Message, "the saved plan cannot be used, and nothing was applied")
			assert.Contains(t, run.Status.Apply.Message, test.want)
			assert.Empty(t, backend.stored())
		})
	}
}

func TestAPlanWhoseStateHasMovedOnIsNotApplied(t *testing.T) {
	f := newFixture(t, terraform)
	backend := f.useBackend()
	backend.state = []byte(emptyState)
	moved := strings.Replace(backend.stored(), `"serial": 1`, `"serial": 2`, 1)
	f.inline(oneResource)
	f.spec.AutoApply = new(false)
	f.start()

	run := f.parked()
	backend.with(func() { backend.state = []byte(moved) })
	f.approve(run)
	assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Apply.Message, "Error: Saved plan is stale")
	assert.Equal(t, moved, backend.stored())
}

func TestAPlanHoldingFiveMiBOfRandomDataIsApprovedAndApplied(t *testing.T) {
	f := newFixture(t, tofu)
	data := make([]byte, 5<<20)
	_, _ = rand.Read(data)
	sum := sha256.Sum256(data)
	target := filepath.Join(t.TempDir(), "copy")
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"data": string(data), "main.tf": `
		variable "target" {}
		resource "local_sensitive_file" "copy" {
		  filename       = var.target
		  content_base64 = filebase64("data")
		}
		output "sum" { value = local_sensitive_file.copy.content_sha256 }`})
	f.git(repo, ".")
	f.useBackend()
	f.variables(api.Variable{Name: "target", Value: &target})
	f.spec.AutoApply = new(false)
	f.start()

	run := f.parked()
	assert.Greater(t, run.Status.SavedPlan.Size, int64(len(data)))
	assert.Greater(t, run.Status.SavedPlan.Chunks, int32(5))
	f.approve(run)
	f.endedAs(1, api.ResultApplied)
	written, err := os.ReadFile(target)
	require.NoError(t, err)
	assert.Equal(t, sum, sha256.Sum256(written))
	assert.Equal(t, hex.EncodeToString(sum[:]), f.outputs()["sum"])
}
