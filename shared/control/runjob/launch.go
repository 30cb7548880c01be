package runjob

import (
	"context"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Launch creates the Job of one phase of a Run, and all that its pod needs. It may be repeated.
func Launch(ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase, options Options) error {
	options.Packages = findPackages(ctx, client, run, options.Settings)
	job, err := Build(run, phase, options)
	if err != nil {
		return InvalidSpec{Cause: err}
	}
	if !runprotocol.IsReadOnly(run) {
		if err := ensureBucketLinks(ctx, client, run, phase, job); err != nil {
			return err
		}
	}
	if err := EnsureAccess(ctx, client, run, phase); err != nil {
		return err
	}
	err = client.Create(ctx, job)
	if kube.IsRefusal(err) && HasPackages(job) { // A policy may allow no image volume, or no image of that registry.
		options.Packages = Packages{}
		job, _ = Build(run, phase, options) // It has been built with them.
		err = client.Create(ctx, job)
	}
	return kube.IgnoreExists(err)
}

// InvalidSpec is a fault of the spec, or of a Secret that it needs, which no retry can mend.
type InvalidSpec struct{ Cause error }

func (e InvalidSpec) Error() string { return e.Cause.Error() }
