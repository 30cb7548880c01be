// Package s3server runs a real S3-compatible server for tests.
package s3server

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// The keys that open the server, and its one bucket.
const (
	AccessKey = "magos-test"
	SecretKey = "magos-test-secret-key"
	Bucket    = "states"
)

// Start runs SeaweedFS on loopback, with one empty bucket that needs the keys.
func Start(t *testing.T) *minio.Client {
	t.Helper()
	dir := t.TempDir()
	identities := filepath.Join(dir, "identities.json")
	require.NoError(t, os.WriteFile(identities, fmt.Appendf(nil,
		`{"identities":[{"name":"test","credentials":[{"accessKey":%q,"secretKey":%q}],"actions":["Admin","Read",
			"Write","List"]}]}`, AccessKey, SecretKey), 0o600))

	args := []string{
		"-logtostderr", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=" + dir, "-master.telemetry=false",
		"-master.peers=none",
		"-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=1MiB",
		"-filer", "-filer.localSocket=filer.sock", "-s3", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
		"-s3.config=" + identities,
	}
	var ports []int
	for _, flag := range []string{
		"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port",
		"filer.port.grpc",
	} {
		port := testtools.ReservePort(t)
		ports, args = append(ports, port), append(args, fmt.Sprintf("-%s=%d", flag, port))
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	defer func() { _ = log.Close() }()
	command := exec.Command(testtools.Path(t, "weed"), args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, []string{"HOME=" + dir}, log, log
	server, err := process.Start(command)
	require.NoError(t, err)
	t.Cleanup(func() {
		server.Kill()
		// No flag moves these sockets.
		for _, port := range ports {
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-grpc-%d.sock", port))
			for _, socket := range sockets {
				assert.NoError(t, os.Remove(socket))
			}
		}
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the end of SeaweedFS's log:\n%s", text[max(0, len(text)-3000):])
		}
	})

	client, err := minio.New(fmt.Sprint("127.0.0.1:", ports[0]),
		&minio.Options{Creds: credentials.NewStaticV4(AccessKey, SecretKey, ""), Region: "us-east-1", MaxRetries: 1})
	require.NoError(t, err)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, client.MakeBucket(t.Context(), Bucket, minio.MakeBucketOptions{}))
	}, harness.Timeout, 200*time.Millisecond)
	// The gateway answers before it has a volume to write to.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := client.PutObject(t.Context(), Bucket, "probe", strings.NewReader("x"), 1, minio.PutObjectOptions{})
		require.NoError(c, err)
		require.NoError(c, client.RemoveObject(t.Context(), Bucket, "probe", minio.RemoveObjectOptions{}))
	}, harness.Timeout, 200*time.Millisecond)
	return client
}
