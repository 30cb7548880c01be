package orchestration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/s3server"
)

// A file stands for a bucket. Its folder comes from the ProviderConfig, as an account would.
const bucketModule = `
variable "account" {}
variable "bucket_name" {}
variable "environment" {}
variable "region" {}
variable "tier" { default = "standard" }

resource "local_file" "bucket" {
  filename = "${var.account}/${var.bucket_name}"
  content  = "${var.environment} ${var.region} ${var.tier}"
}

output "bucket_arn" { value = "arn:${var.region}:${basename(local_file.bucket.filename)}" }
`

const processorModule = `
variable "source_bucket" {}
variable "source_region" {}
output "reads" { value = "${var.source_bucket} in ${var.source_region}" }
`

func example(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "shared", "model", "claimfile", "testdata", "examples", name))
	require.NoError(t, err)
	return string(text)
}

func TestABucketItsVariantAndAConsumer(t *testing.T) {
	t.Parallel()
	h, s3, eu, us := withProject(t), s3server.Start(t), t.TempDir(), t.TempDir()
	for name, account := range map[string]string{"aws-foo-eu": eu, "aws-foo-us": us} {
		h.Create(&api.ProviderConfig{ObjectMeta: h.Meta(name), Spec: api.ProviderConfigSpec{
			Type: "local", Source: "hashicorp/local", Env: map[string]string{"TF_VAR_account": account},
		}})
	}
	h.Create(
		&corev1.Secret{
			ObjectMeta: h.Meta("s3"), StringData: map[string]string{
				"id": s3server.AccessKey, "key": s3server.SecretKey,
			},
		},
		&api.ProviderConfig{ObjectMeta: h.Meta("tfstate-foo-staging"), Spec: api.ProviderConfigSpec{
			Type: "s3",
			Config: fmt.Sprintf(
				`{"bucket": %q, "key": "{{ tfStateKey }}", "region": "us-east-1", "endpoints": {"s3": %q},
					"use_path_style": true,
				"secret_key": "${{ secrets.S3_KEY }}", "access_key": "${{ secrets.S3_ID }}",
				"skip_credentials_validation": true, "skip_requesting_account_id": true,
					"skip_metadata_api_check": true}`, s3server.Bucket, s3.EndpointURL()),
			Secrets: []api.ProviderSecret{
				{Name: "S3_ID", SecretKeyRef: api.KeyRef{NameRef: api.NameRef{Name: "s3"}, Key: "id"}},
				{Name: "S3_KEY", SecretKeyRef: api.KeyRef{NameRef: api.NameRef{Name: "s3"}, Key: "key"}},
			},
		}})
	primary, copied := filepath.Join(eu, "foo-staging-data"), filepath.Join(us, "foo-staging-data-dr")
	awaitBucket := func(path, content string) {
		h.Eventually(path+" to hold "+content, func() bool {
			found, _ := os.ReadFile(path)
			return string(found) == content
		})
	}

	t.Log("with no module, the claims render and nothing runs")
	bucket, processor := example(t, "bucket.yaml"), example(t, "processor.yaml")
	f := follow(h, map[string]string{"claims/bucket/claim.yaml": bucket, "claims/processor/claim.yaml": processor})
	f.requireStanding("s3-bucket", "s3-bucket-dr-us", "data-processor")
	all := f.workspaces()
	parent, variant, consumer := all["s3-bucket"], all["s3-bucket-dr-us"], all["data-processor"]
	require.Nil(t, awaitReason(h, parent.Name, api.ReasonNoModule, "").Status.Run)
	require.Nil(t, awaitReason(h, variant.Name, api.ReasonNoModule, "").Status.Run)

	t.Log("with modules, parent and variant apply into separate states, and the consumer gets the variant's output")
	f.push(f.repo.Commit(map[string]string{
		"claims/bucket/main.tf": bucketModule, "claims/processor/main.tf": processorModule,
		"claims/processor/claim.yaml": processor + "    policy: apply\n",
	}))
	awaitBucket(primary, "staging eu-west-1 standard")
	awaitBucket(copied, "staging-dr us-west-1 standard")
	h.AwaitOutput(consumer.Name, "reads", "arn:us-west-1:foo-staging-data-dr in us-west-1")
	h.AwaitPhase(parent.Name, api.PhaseApplied)
	var states []string
	for object := range s3.ListObjects(t.Context(), s3server.Bucket, minio.ListObjectsOptions{Recursive: true}) {
		require.NoError(t, object.Err)
		states = append(states, object.Key)
	}
	require.ElementsMatch(t, []string{parent.Spec.StateKey, variant.Spec.StateKey}, states)
	require.NotContains(t, h.Kubectl("get", "workspaces,runs,jobs,pods,configmaps,events", "-o", "json"),
		s3server.SecretKey)

	t.Log("a change of the parent reaches the variant, except where it is overridden")
	bucket = strings.Replace(bucket, "region: eu-west-1", "region: eu-north-1\n      tier: cold", 1)
	f.push(f.repo.Commit(map[string]string{"claims/bucket/claim.yaml": bucket}))
	awaitBucket(primary, "staging eu-north-1 cold")
	awaitBucket(copied, "staging-dr us-west-1 cold")
	lastRun := h.AwaitPhase(parent.Name, api.PhaseApplied).Status.CurrentRunID

	t.Log("removing the variant removes only it")
	withoutVariant, _, _ := strings.Cut(bucket, "    variants:")
	f.push(f.repo.Commit(map[string]string{"claims/bucket/claim.yaml": withoutVariant}))
	f.requireStanding("s3-bucket", "data-processor")
	require.NoFileExists(t, copied)
	require.FileExists(t, primary)
	require.Equal(t, lastRun, f.workspaces()["s3-bucket"].Status.CurrentRunID)

	t.Log("deleting the claim's file removes the parent and every variant")
	f.push(f.repo.Commit(map[string]string{"claims/bucket/claim.yaml": bucket}))
	awaitBucket(copied, "staging-dr us-west-1 cold")
	f.push(f.repo.Remove("claims/bucket/claim.yaml"))
	f.requireStanding("data-processor")
	require.NoFileExists(t, primary)
	require.NoFileExists(t, copied)
}
