// Package packaging has tool packages made when runs report a lack of them, and removed when nothing uses them.
package packaging

import (
	"context"
	"errors"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	maxPackages = 500
	unusedLife  = 30 * 24 * time.Hour
)

// Request starts a Job for each tool that a run had no package of. A Job is named after its package, so any number of
// runs start one between them. It also mends a package that the catalog lists and that has gone or was altered.
func Request(ctx context.Context, env host.Env, used []api.UsedTool) error {
	wanted := slices.DeleteFunc(slices.Clone(used), func(tool api.UsedTool) bool {
		return !tool.LacksPackage() || !toolpackage.IsForEveryone(tool.Tool, env.Settings.ProviderMirror)
	})
	if !env.Settings.MakesPackages() || len(wanted) == 0 {
		return nil
	}
	catalog, err := toolpackage.ReadCatalog(ctx, env.Client, env.Settings.SystemNamespace)
	if err == nil && !catalog.Exists {
		err = toolpackage.Editor{Client: env.Client, Namespace: env.Settings.SystemNamespace}.Create(ctx)
	}
	if err != nil {
		return err
	}
	for _, tool := range wanted {
		if _, isListed := catalog.Entries[tool.Tool]; isListed || len(catalog.Entries) < maxPackages {
			err = errors.Join(err, ensure(ctx, env, runjob.Packer(env.Settings, toolpackage.Make, tool.Tool)))
		}
	}
	return err
}

// Sweep removes the packages that no pod has been given for a month, and has image volumes probed once a day.
func Sweep(ctx context.Context, env host.Env) error {
	if !env.Settings.MakesPackages() {
		return nil
	}
	catalog, err := toolpackage.ReadCatalog(ctx, env.Client, env.Settings.SystemNamespace)
	var latest toolpackage.Entry
	for _, entry := range catalog.Entries {
		if env.Now().Sub(entry.Used) > unusedLife {
			err = errors.Join(err, ensure(ctx, env, runjob.Packer(env.Settings, toolpackage.Remove, entry.Tool)))
		} else if entry.Image != "" && entry.Used.After(latest.Used) {
			latest = entry
		}
	}
	if latest.Image == "" {
		return err
	}
	// An API server that does not know image volumes refuses the probe, which is an answer too.
	if failure := ensure(ctx, env, runjob.VolumeProbe(env.Settings, latest)); !kube.IsRefusal(failure) {
		err = errors.Join(err, failure)
	}
	return err
}

func ensure(ctx context.Context, env host.Env, job *batchv1.Job) error {
	if existing, err := kube.Find[batchv1.Job](ctx, env.Client, job.Namespace, job.Name); existing != nil ||
		err != nil {
		return err
	}
	return kube.IgnoreExists(env.Client.Create(ctx, job))
}
