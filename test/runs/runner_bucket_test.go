package runs_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/s3server"
)

func TestPlansAreKeptInTheNamespacesBucket(t *testing.T) {
	f := newFixture(t, tofu)
	s3 := s3server.Start(t)
	f.secret(runprotocol.BucketSecret, map[string]string{
		"endpoint": s3.EndpointURL().String(), "bucket": s3server.Bucket, "prefix": "plans/",
		"accessKeyID": s3server.AccessKey, "secretAccessKey": s3server.SecretKey + "\n",
	})
	f.inline(oneResource)
	f.spec.AutoApply = new(false)
	f.start()

	run := f.parked()
	plan := run.Status.SavedPlan
	require.Equal(t, api.StoreS3, plan.Store)
	assert.True(t, strings.HasPrefix(plan.Name, fmt.Sprintf("plans/%s/%s", f.Namespace, run.Name)), plan.Name)
	var chunks corev1.SecretList
	f.List(artifact.LabelKind, &chunks)
	assert.Empty(t, chunks.Items)

	assert.NotRegexp(t, runprotocol.BucketSecret, f.Kubectl("get", "jobs", "-o", "yaml"),
		"no pod has the bucket's keys")

	object, err := s3.GetObject(t.Context(), s3server.Bucket, plan.Name, minio.GetObjectOptions{})
	require.NoError(t, err)
	packed, err := io.ReadAll(object)
	require.NoError(t, err)
	content, err := artifact.Unpack(plan, packed)
	require.NoError(t, err)
	saved, err := savedplan.Open(content)
	require.NoError(t, err)
	assert.NotContains(t, string(bytes.Join(saved.Secrets, nil)), s3server.SecretKey,
		"the bucket must not hold its own key")

	_, err = s3.PutObject(t.Context(), s3server.Bucket, plan.Name,
		strings.NewReader(strings.Repeat("x", int(plan.Size))), plan.Size, minio.PutObjectOptions{})
	require.NoError(t, err)
	f.approve(run)
	assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Apply.Message, "its digest is not the recorded one")

	f.edit(func(spec *api.WorkspaceSpec) { spec.AutoApply = new(true) })
	spent := f.endedAs(2, api.ResultApplied).Status.SavedPlan
	_, err = s3.StatObject(t.Context(), s3server.Bucket, spent.Name, minio.StatObjectOptions{})
	assert.Equal(t, minio.NoSuchKey, minio.ToErrorResponse(err).Code)
}
