package harness

import (
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// MountRunToken writes a run's token to a folder as the kubelet would, for a test that starts a runner itself.
func (h *H) MountRunToken(run *api.Run) (dir string) {
	const key = corev1.ServiceAccountTokenKey
	secret := Await(h, names.RunAccount(run.Name), "the run's token",
		func(secret *corev1.Secret) bool { return len(secret.Data[key]) > 0 })
	dir = h.T.TempDir()
	require.NoError(h.T, os.WriteFile(filepath.Join(dir, key), secret.Data[key], 0o600))
	return dir
}
