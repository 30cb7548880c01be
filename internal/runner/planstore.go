package runner

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/magos-serverless/magos/internal/runner/bucket"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

var errNoBucket = errors.New("the plan is in a bucket, but the Secret " + runprotocol.BucketSecret + " is gone")

// openBucket returns the namespace's bucket. Each has its own credentials, because a runner's module can read them.
func openBucket() (*bucket.Bucket, error) {
	settings, err := readMount(os.Getenv(runprotocol.EnvBucketDir))
	if err != nil {
		return nil, err
	}
	if len(settings) == 0 {
		return nil, errNoBucket
	}
	store, err := bucket.Open(settings)
	if err != nil {
		return nil, fmt.Errorf("the Secret %s: %w", runprotocol.BucketSecret, err)
	}
	return store, nil
}

func (r *runner) storePlan(ctx context.Context, packed []byte) (*api.Artifact, error) {
	store, err := openBucket()
	if errors.Is(err, errNoBucket) {
		return artifact.Put(ctx, r.client, r.run, artifact.SavedPlan, packed)
	}
	if err != nil {
		return nil, err
	}
	return store.Put(ctx, r.run, artifact.SavedPlan, packed)
}

func (r *runner) loadPlan(ctx context.Context, ref *api.Artifact) ([]byte, error) {
	if ref.Store != api.StoreS3 {
		return artifact.ReadMounted(os.Getenv(runprotocol.EnvSavedPlanDir), ref)
	}
	store, err := openBucket()
	if err != nil {
		return nil, err
	}
	return store.Read(ctx, ref)
}

// discardPlan removes a spent plan from the bucket, which the functions cannot reach. They remove one kept in Secrets.
func (r *runner) discardPlan(ctx context.Context) {
	ref := r.run.Status.SavedPlan
	if ref.Store != api.StoreS3 {
		return
	}
	store, err := openBucket()
	if err == nil {
		err = store.Delete(ctx, ref)
	}
	if err != nil {
		r.warn("the spent plan %s is still in the bucket: %v", ref.Name, err)
	}
}
