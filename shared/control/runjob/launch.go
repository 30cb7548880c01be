package runjob

import (
	"context"
	"errors"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Launch creates the Job of one phase of a Run, and all that its pod needs. It may be repeated.
func Launch(ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase, options Options) error {
	job, err := Build(run, phase, options)
	if err != nil {
		return InvalidSpec{Cause: err}
	}
	if run.Spec.Preview == nil {
		if err := ensureBucketLinks(ctx, client, run, phase, job); err != nil {
			return err
		}
	}
	if err := EnsureAccess(ctx, client, run, phase); err != nil {
		return err
	}
	return kube.IgnoreExists(client.Create(ctx, job))
}

// Refusal words an error in creating a Run or its Job that repeating would not change. It is empty for any other.
func Refusal(err error) string {
	if _, invalid := errors.AsType[InvalidSpec](err); invalid || kube.IsRefusal(err) {
		return fmt.Sprintf("The runner could not be created: %.2000s", err)
	}
	return ""
}
