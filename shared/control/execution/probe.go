package execution

import (
	"context"
	"errors"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// probes selects their Jobs and pods.
var probes = kube.Query{Labels: api.LabelProbe + "," + api.LabelManagedBy + "=" + api.ManagedBy}

// GatherProbe is Gather for a Workspace's open probe. Its Run is made from the basis, which may have gone, and
// the report in that from the pod.
func GatherProbe(
	ctx context.Context, reader kube.Reader, ws *api.Workspace, basis *api.Run, now time.Time,
) (f Facts, err error) {
	f.Kind = runprotocol.ProbeKind
	if basis == nil {
		return f, nil
	}
	f.Run = runprotocol.ProbeOrder(ws, basis)
	if f.Job, err = FindProbeJob(ctx, reader, ws); f.Job == nil {
		return f, err
	}
	ref := Ref{Namespace: ws.Namespace, Workspace: ws.Name, RunID: f.Run.Spec.ID, Kind: f.Kind}
	err = f.ReadPods(ctx, reader, ref, now)
	f.takeAnswer(basis)
	return f, err
}

// FindProbeJob reads the Job of the Workspace's latest run, which is a probe.
func FindProbeJob(ctx context.Context, reader kube.Reader, ws *api.Workspace) (*batchv1.Job, error) {
	name := runprotocol.ProbeKind.JobName(names.Run(ws.Name, ws.Status.CurrentRunID))
	return kube.Find[batchv1.Job](ctx, reader, ws.Namespace, name)
}

// takeAnswer lets no second pod take back what one has found.
func (f *Facts) takeAnswer(basis *api.Run) {
	var report *api.Report
	for i := range f.Pods {
		pod := &f.Pods[i]
		isFirstOrNothing := f.answer.Finding == "" || f.answer.Finding == runprotocol.FoundNothing
		if ended := RunnerEnd(pod); ended != nil && isFirstOrNothing {
			f.answer = runprotocol.ReadAnswer(f.Run, ended)
		}
		if runnerStarted(pod) {
			report = &api.Report{Pod: pod.Name}
		}
	}
	if f.answer.Finding == runprotocol.FoundNothing {
		f.Run.Status, report = f.answer.Status(f.Run, basis), &api.Report{Verdict: api.VerdictSucceeded}
	}
	f.Run.Status.Plan = report
}

// ProbeFinding is empty while the probe may yet answer. A real run knows what to do about any trouble, and says it
// better, so the only one that a probe waits out is the lack of a node.
func (f Facts) ProbeFinding(now time.Time) runprotocol.Finding {
	switch seen := f.Observe(now); {
	case f.answer.Finding != "":
		return f.answer.Finding
	case seen.State == Lost:
		return runprotocol.FoundNoAnswer
	case f.Run == nil, seen.State == GivenUp, f.podWithoutItsPackages(now) != "",
		seen.State == Stuck && seen.Reason != api.ReasonPodUnschedulable:
		return runprotocol.FoundNoWayToStart
	default:
		return ""
	}
}

// CollectProbes has each probe that has ended taken in, and reports whether there were any probes. A pod shows its
// runner's end before the Job does, which behind a sidecar never will.
func (s Sweeper) CollectProbes(ctx context.Context) (found bool, _ error) {
	jobs, err := s.listProbes(ctx)
	if len(jobs) == 0 {
		return false, err
	}
	var pods corev1.PodList
	err = s.Env.Client.List(ctx, probes, &pods)
	hasEnded := map[types.UID]bool{}
	for _, pod := range pods.Items {
		if job := metav1.GetControllerOf(&pod); job != nil && RunnerEnd(&pod) != nil {
			hasEnded[job.UID] = true
		}
	}
	ended := slices.DeleteFunc(jobs, func(job batchv1.Job) bool { return End(&job) == nil && !hasEnded[job.UID] })
	return true, errors.Join(err, s.settleProbes(ctx, ended))
}

func (s Sweeper) strayProbes(ctx context.Context) error {
	jobs, err := s.listProbes(ctx)
	return errors.Join(err, s.settleProbes(ctx, jobs))
}

func (s Sweeper) listProbes(ctx context.Context) ([]batchv1.Job, error) {
	var jobs batchv1.JobList
	err := s.Env.Client.List(ctx, probes, &jobs)
	return jobs.Items, err
}

// settleProbes deletes the Jobs that no Workspace waits for, and leaves the others to their Workspaces.
func (s Sweeper) settleProbes(ctx context.Context, jobs []batchv1.Job) error {
	return parallel.ForEach(ctx, jobs, func(job *batchv1.Job) error {
		name := job.Annotations[runjob.AnnotationWorkspace]
		if managed, err := s.Env.Manages(ctx, job.Namespace); !managed || name == "" {
			return err
		}
		ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, job.Namespace, name)
		switch {
		case err != nil:
			return err
		case ws != nil && ws.Status.Run.IsProbe() && ws.Status.CurrentRunID == job.Labels[api.LabelRunID]:
			return s.Advance(ctx, ws.Namespace, ws.Name)
		default:
			return kube.IgnoreNotFound(s.Env.Client.Delete(ctx, job))
		}
	})
}

// mayBeProbedAs is false once no probe is open or to come that would repeat a run.
func mayBeProbedAs(ws *api.Workspace, basisID string) bool {
	if ws == nil || ws.Status.LastSuccess == nil || ws.Status.LastSuccess.RunID != basisID {
		return false
	}
	status := &ws.Status
	hasMovedOn := status.Run != nil && !status.Run.Inputs.Same(status.LastSuccess.Inputs)
	return status.Run.Open() || (!ws.Spec.Suspend && status.NextReconcileTime != nil && !hasMovedOn)
}

// revokeIfOutdated ends the probes' account, with its copies of tokens, when no probe would use it.
func (s Sweeper) revokeIfOutdated(ctx context.Context, account *metav1.ObjectMeta, workspace, basisID string) error {
	ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, account.Namespace, workspace)
	if err != nil || mayBeProbedAs(ws, basisID) {
		return err
	}
	return kube.IgnoreNotFound(s.Env.Client.Delete(ctx, &corev1.ServiceAccount{ObjectMeta: *account}))
}
