package advance

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// mayStartCheck comes after the start checks, which are read only for a run that is likely.
func (f *facts) mayStartCheck() bool {
	d := newDecider(f)
	d.noteFollowing()
	return f.checks != nil && f.ws.Status.LastSuccess != nil && d.trigger() == api.TriggerScheduled
}

func gatherBasis(ctx context.Context, reader *kube.Memo, f *facts) (err error) {
	f.basis, err = kube.Find[api.Run](ctx, reader, f.ws.Namespace, names.Run(f.ws.Name, f.ws.Status.LastSuccess.RunID))
	return err
}

// gatherProbe is gatherRun for a probe. Of one that has ended, only the Job may be left.
func gatherProbe(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	progress, setback := f.ws.Status.Run, f.job.Setback
	if !progress.Open() {
		f.job.Job, err = execution.FindProbeJob(ctx, reader, f.ws)
		return err
	}
	name := names.Run(f.ws.Name, progress.Probe.BasisRunID)
	if f.basis, err = kube.Find[api.Run](ctx, reader, f.ws.Namespace, name); err != nil {
		return err
	}
	f.job, err = execution.GatherProbe(ctx, reader, f.ws, f.basis, f.now)
	f.run, f.job.Setback = f.job.Run, setback
	return err
}

func (f *facts) probeFoundNothing() bool {
	return f.currentJob().ProbeFinding(f.now) == runprotocol.FoundNothing
}

// launchProbe reads the Workspace again, since a probe that another replica has just recorded has no Job either.
func (a *Advancer) launchProbe(ctx context.Context, f *facts) (none execution.Setback, _ error) {
	if err := a.confirmUnchanged(ctx, f.ws); err != nil {
		return none, err
	}
	f.run = runprotocol.ProbeOrder(f.ws, f.basis)
	job := f.currentJob()
	err := job.Launch(ctx, a.env.Client, runjob.Options{Settings: f.settings}, f.now)
	if err == nil && job.Setback.Message == "" {
		a.env.Wake(ctx, events.TypeProbeStarted, struct{}{})
	}
	return job.Setback, err
}

// recordProbe is record for a probe. The deletion of its Job is the receipt for its notices.
func (a *Advancer) recordProbe(ctx context.Context, f *facts) error {
	if f.job.Job == nil {
		return nil
	}
	if err := a.tellRoutine(ctx, f); err != nil {
		return err
	}
	return a.removeProbeJob(ctx, f)
}

func (a *Advancer) removeProbeJob(ctx context.Context, f *facts) error {
	job := f.job.Job
	if f.job.Job = nil; job == nil {
		return nil
	}
	return execution.RemoveAll(ctx, a.env.Client, []batchv1.Job{*job})
}
