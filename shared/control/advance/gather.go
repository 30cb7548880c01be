package advance

import (
	"context"
	"errors"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// mountPatience lets a pod mount its volumes before its Events are searched for the reason that it has not.
const mountPatience = 10 * time.Second

// errMoved asks for another pass.
var errMoved = errors.New("the Workspace or its Run changed during the pass")

func (a *Advancer) newFacts(ws *api.Workspace) *facts {
	return &facts{now: a.env.Now().Truncate(time.Second), settings: a.env.Settings, ws: ws}
}

// gatherDeletion finds out whether a deletion is the namespace's or the CRD's. Either is marked before its
// Workspaces are, so it cannot be missed. If it cannot be read, nothing is destroyed.
func gatherDeletion(ctx context.Context, reader kube.Reader, f *facts) error {
	if !f.deleting() {
		return nil
	}
	namespace, err := kube.Find[corev1.Namespace](ctx, reader, "", f.ws.Namespace)
	f.beingSweptAway = namespace == nil || namespace.DeletionTimestamp != nil
	if err != nil || f.beingSweptAway || f.ws.Spec.DeletionPolicy != api.DeletionDestroy {
		return err
	}
	f.beingSweptAway, err = kube.KindIsGoing(ctx, reader, "workspaces")
	return err
}

// gatherRun reads the latest run's objects, and what a deletion is part of.
func gatherRun(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	if err := gatherDeletion(ctx, reader, f); err != nil {
		return err
	}
	if err := gatherSignatures(ctx, reader, f); err != nil {
		return err
	}
	progress := f.ws.Status.Run
	if f.operations != nil || f.ws.Status.NextOperation != "" || (progress.Open() && progress.Operation != nil) {
		if err := gatherOperations(ctx, reader, f); err != nil {
			return err
		}
	}
	if progress == nil {
		return nil
	}
	if f.run, err = kube.Find[api.Run](ctx, reader, f.ws.Namespace, f.runName()); err != nil || !progress.HasJob() {
		return err
	}
	if f.job, err = kube.Find[batchv1.Job](ctx, reader, f.ws.Namespace,
		names.Job(f.runName(), jobType(progress))); err != nil {
		return err
	}
	report := f.report()
	if report != nil && report.Verdict != "" {
		if !f.jobRunning() {
			return nil
		}
		return gatherPods(ctx, reader, f) // Its runner may have ended before the Job says so.
	}
	if f.run != nil && report == nil && f.jobRunning() && f.job.Status.StartTime == nil {
		return nil // The Job controller has not looked at it yet, so there is no pod to ask about.
	}
	if err := gatherPods(ctx, reader, f); err != nil {
		return err
	}
	if report != nil && f.jobRunning() {
		return nil
	}
	// A runner may have reserved or reported since the first read. Silence only counts if it has lasted.
	again, err := kube.Find[api.Run](ctx, reader, f.ws.Namespace, f.runName())
	if err == nil && ((again == nil) != (f.run == nil) ||
		(again != nil && again.ResourceVersion != f.run.ResourceVersion)) {
		return errMoved
	}
	return err
}

func gatherPods(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	f.pods, err = runjob.ListPods(ctx, reader, f.ws.Namespace, f.ws.Status.CurrentRunID, jobType(f.ws.Status.Run))
	if err != nil {
		return err
	}
	query := kube.Query{Namespace: f.ws.Namespace}
	switch {
	case len(f.pods) == 0 && f.job != nil:
		query.Fields = "reason=FailedCreate,involvedObject.uid=" + string(f.job.UID)
	case len(f.pods) > 0 && f.pods[0].Status.Phase == corev1.PodPending &&
		f.now.Sub(f.pods[0].CreationTimestamp.Time) > mountPatience:
		query.Fields = "reason=FailedMount,involvedObject.uid=" + string(f.pods[0].UID)
	default:
		return nil
	}
	var events corev1.EventList
	if err := reader.List(ctx, query, &events); err != nil {
		return err
	}
	if count := len(events.Items); count > 0 {
		f.podEvent = events.Items[count-1].Message
	}
	return nil
}

func gatherDesiredRun(ctx context.Context, reader *kube.Memo, f *facts) error {
	wanted := &desiredRun{}
	readRollout := func() (err error) {
		wanted.rollout, err = kube.Find[api.Rollout](ctx, reader, f.ws.Namespace, f.ws.Spec.ProjectRef.Name)
		return err
	}
	readInputs := func() (err error) {
		if wanted.project, err = kube.Find[api.Project](ctx, reader, f.ws.Namespace,
			f.ws.Spec.ProjectRef.Name); err != nil {
			return err
		}
		if f.wantsDestroy() {
			wanted.Resolved, wanted.destroyCommit, err = inputs.ResolveDestroy(ctx, reader, f.ws, wanted.project)
		} else {
			wanted.Resolved, err = inputs.Resolve(ctx, reader, f.ws, wanted.project)
		}
		if err == nil && f.ws.Status.StandingRun().Result() == api.ResultFailed {
			err = gatherCredentials(ctx, reader, f) // New ones are a reason to try again.
		}
		return err
	}
	// When a run is likely, the slowest read starts early. The Memo keeps its answer or its error for the start checks.
	readAhead := func() error {
		if f.ws.Spec.Source.RepoURL != "" && (f.ws.Status.Run == nil || f.detectedRevision() != "") {
			_, _ = address.ListSecrets(ctx, reader, f.ws.Namespace)
		}
		return nil
	}
	f.desired = wanted
	return parallel.All(ctx, readAhead, readRollout, readInputs)
}

// gatherAndDecide decides, gathering more facts for as long as the decision asks for them.
// The reader is a Memo, so that all of a Rollout's members are judged against the same version of each source.
func (a *Advancer) gatherAndDecide(ctx context.Context, reader *kube.Memo, f *facts) (decision, error) {
	for {
		var err error
		switch d := decide(f); {
		case d.need == needNothing:
			return d, nil
		case d.need == needOwnership:
			err = a.gatherOwnership(ctx, f)
		case d.need == needRules:
			err = gatherRules(ctx, reader, f, d.status.Projects)
		case f.desired == nil:
			err = gatherDesiredRun(ctx, reader, f)
		default:
			err = gatherStartChecks(ctx, reader, f)
		}
		if err != nil {
			return decision{}, err
		}
	}
}
