package artifact_test

import (
	"crypto/sha256"
	"encoding/hex"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestWhatAModuleStoresCannotUnpackToMuch(t *testing.T) {
	server := memapi.New(time.Now)
	stored := func(content string) *api.Artifact {
		packed, err := artifact.Compress([]byte(content), artifact.MaxSize)
		require.NoError(t, err)
		sum := sha256.Sum256(packed)
		ref := &api.Artifact{
			Store: api.StoreConfigMap, Name: hex.EncodeToString(sum[:4]), Chunks: 1, Size: int64(len(packed)),
			Digest: hex.EncodeToString(sum[:]),
		}
		require.NoError(t, server.Create(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: artifact.ChunkName(ref, 0)},
			BinaryData: map[string][]byte{artifact.ChunkKey: packed},
		}))
		return ref
	}
	bomb, wide := stored(strings.Repeat(" ", 256<<20)), stored(`{"resources":[`+strings.Repeat("{},", 2<<20)+`{}]}`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := artifact.Read(t.Context(), server, "team", artifact.PlanLog, bomb)
	assert.ErrorContains(t, err, "unpacks to more than 8 MiB")
	_, err = artifact.ReadPlan(t.Context(), server, "team", bomb)
	assert.ErrorContains(t, err, "unpacks to more than 24 MiB")
	_, err = artifact.ReadPlan(t.Context(), server, "team", wide)
	assert.ErrorContains(t, err, "more than 300000 values")
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(128<<20))

	bomb.Chunks = 500
	_, err = artifact.Read(t.Context(), server, "team", artifact.PlanLog, bomb)
	assert.ErrorContains(t, err, "no plan-log is kept in 500")
}
