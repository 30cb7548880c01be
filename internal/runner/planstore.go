package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/magos-serverless/magos/internal/runner/bucket"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

var errNoBucket = errors.New("the plan is in a bucket, but the Secret " + runprotocol.BucketSecret + " is gone")

func openBucket(j *job.Job) (bucket.Links, error) {
	links, err := j.Env.Mount(runprotocol.EnvBucketLinksDir)
	if err == nil && len(links) == 0 {
		err = errNoBucket
	}
	return links, err
}

func storePlan(ctx context.Context, j *job.Job, packed []byte, limit int) (*api.Artifact, error) {
	store, err := openBucket(j)
	if errors.Is(err, errNoBucket) {
		return artifact.PutWithin(ctx, j.Client, j.Run, artifact.SavedPlan, packed, limit)
	}
	if err != nil {
		return nil, err
	}
	return store.Put(ctx, j.Run, packed, limit)
}

func loadPlan(ctx context.Context, j *job.Job, ref *api.Artifact) ([]byte, error) {
	if ref.Store != api.StoreS3 {
		return artifact.ReadMounted(j.Env[runprotocol.EnvSavedPlanDir], ref)
	}
	store, err := openBucket(j)
	if err != nil {
		return nil, err
	}
	return store.Read(ctx, ref)
}

// readSavedPlan returns only the plan that was released.
func readSavedPlan(ctx context.Context, j *job.Job) (*savedplan.Saved, error) {
	ref, summary := j.Run.Status.SavedPlan, j.Run.Status.Summary
	switch {
	case ref == nil || summary == nil:
		return nil, errors.New("the Run records none")
	case ref.Digest != j.Run.Spec.Apply.PlanDigest:
		return nil, errors.New("its digest is not that of the plan which was released")
	case summary.Needs().Level() > j.Run.Spec.Policy.Level():
		return nil, fmt.Errorf("it has %s, which the policy %s does not allow", summary, j.Run.Spec.Policy)
	}
	packed, err := loadPlan(ctx, j, ref)
	if err != nil {
		return nil, err
	}
	return savedplan.Open(packed)
}

// discardPlan removes a spent plan from the bucket, which the functions never reach. They remove one kept in Secrets.
func discardPlan(ctx context.Context, j *job.Job) {
	ref := j.Run.Status.SavedPlan
	if ref.Store != api.StoreS3 {
		return
	}
	store, err := openBucket(j)
	if err == nil {
		err = store.Delete(ctx)
	}
	if err != nil {
		j.Warn("the spent plan %s is still in the bucket: %v", ref.Name, err)
	}
}
