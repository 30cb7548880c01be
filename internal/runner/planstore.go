package runner

import (
	"context"
	"errors"
	"os"

	"github.com/magos-serverless/magos/internal/runner/bucket"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

var errNoBucket = errors.New("the plan is in a bucket, but the Secret " + runprotocol.BucketSecret + " is gone")

func openBucket() (bucket.Links, error) {
	links, err := readMount(os.Getenv(runprotocol.EnvBucketLinksDir))
	if err == nil && len(links) == 0 {
		err = errNoBucket
	}
	return links, err
}

func (r *runner) storePlan(ctx context.Context, packed []byte, limit int) (*api.Artifact, error) {
	store, err := openBucket()
	if errors.Is(err, errNoBucket) {
		return artifact.PutWithin(ctx, r.client, r.run, artifact.SavedPlan, packed, limit)
	}
	if err != nil {
		return nil, err
	}
	return store.Put(ctx, r.run, packed, limit)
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

// discardPlan removes a spent plan from the bucket, which the functions never reach. They remove one kept in Secrets.
func (r *runner) discardPlan(ctx context.Context) {
	ref := r.run.Status.SavedPlan
	if ref.Store != api.StoreS3 {
		return
	}
	store, err := openBucket()
	if err == nil {
		err = store.Delete(ctx)
	}
	if err != nil {
		r.warn("the spent plan %s is still in the bucket: %v", ref.Name, err)
	}
}
