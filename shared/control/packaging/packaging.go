// Package packaging has tool packages made when runs report a lack of them, and removed when nothing uses them.
package packaging

import (
	"context"
	"errors"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	maxPackages = 500
	// maxJobs bounds what runs can start by their word. Finished Jobs count for as long as they are kept.
	maxJobs = 40
	// A package that nothing uses is kept for a month, or for two days when there is no room for more.
	unusedLife, unusedLifeWhenFull = 30 * 24 * time.Hour, 2 * 24 * time.Hour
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
	var jobs []*batchv1.Job
	for _, tool := range wanted {
		if _, isListed := catalog.Entries[tool.Tool]; isListed || len(catalog.Entries) < maxPackages {
			jobs = append(jobs, runjob.Packer(env.Settings, toolpackage.Make, tool.Tool))
		}
	}
	return ensure(ctx, env, jobs...)
}

// Sweep removes the packages that no pod has been given for a month, and has image volumes probed once a day.
func Sweep(ctx context.Context, env host.Env) error {
	if !env.Settings.MakesPackages() {
		return nil
	}
	catalog, err := toolpackage.ReadCatalog(ctx, env.Client, env.Settings.SystemNamespace)
	if err != nil {
		return err
	}
	life := unusedLife
	if len(catalog.Entries) >= maxPackages {
		life = unusedLifeWhenFull
	}
	var latest toolpackage.Entry
	var removals []*batchv1.Job
	for _, entry := range catalog.Entries {
		if env.Now().Sub(entry.Used) > life {
			removals = append(removals, runjob.Packer(env.Settings, toolpackage.Remove, entry.Tool))
		} else if entry.Image != "" && entry.Used.After(latest.Used) {
			latest = entry
		}
	}
	if err = ensure(ctx, env, removals...); latest.Image == "" {
		return err
	}
	// An API server that does not know image volumes refuses the probe, which is an answer too.
	if failure := ensure(ctx, env, runjob.VolumeProbe(env.Settings, latest)); !kube.IsRefusal(failure) {
		err = errors.Join(err, failure)
	}
	return err
}

// ensure creates the Jobs that do not exist, as far as there is room. A later run or sweep asks for the rest.
func ensure(ctx context.Context, env host.Env, jobs ...*batchv1.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	existing, err := kube.ListMetadata(ctx, env.Client, &batchv1.Job{},
		kube.Query{Namespace: jobs[0].Namespace, Labels: labels.Set(jobs[0].Labels).String()})
	if err != nil {
		return err
	}
	jobs = slices.DeleteFunc(jobs, func(job *batchv1.Job) bool {
		return slices.ContainsFunc(existing, func(other metav1.ObjectMeta) bool { return other.Name == job.Name })
	})
	for _, job := range jobs[:min(len(jobs), max(maxJobs-len(existing), 0))] {
		err = errors.Join(err, kube.IgnoreExists(env.Client.Create(ctx, job)))
	}
	return err
}
