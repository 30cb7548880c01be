package advance

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// errMoved asks for another pass.
var errMoved = execution.ErrMoved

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
	f.namespaceOrCRDDeleting = namespace == nil || namespace.DeletionTimestamp != nil
	if err != nil || f.namespaceOrCRDDeleting || f.ws.Spec.DeletionPolicy != api.DeletionDestroy {
		return err
	}
	f.namespaceOrCRDDeleting, err = kube.KindIsGoing(ctx, reader, "workspaces")
	return err
}

// gatherRun reads the latest run's objects, and what a deletion is part of.
func gatherRun(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	if err := gatherDeletion(ctx, reader, f); err != nil {
		return err
	}
	if err := gatherGuards(ctx, reader, f); err != nil {
		return err
	}
	progress := f.ws.Status.Run
	showsAnOperation := f.ws.Status.NextOperation != "" || (progress.Open() && progress.Operation != nil)
	if f.operations != nil || showsAnOperation {
		if err := gatherOperations(ctx, reader, f); err != nil {
			return err
		}
	}
	switch {
	case progress.IsProbe():
		return gatherProbe(ctx, reader, f)
	case progress.HasJob():
		setback := f.job.Setback
		f.job, err = execution.Gather(ctx, reader, f.ref(), f.now)
		f.run, f.job.Setback = f.job.Run, setback
	case progress != nil:
		f.run, err = kube.Find[api.Run](ctx, reader, f.ws.Namespace, f.runName())
	}
	return err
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
		if wanted.followed, err = readFollowed(ctx, reader, f.ws, wanted.project); err != nil {
			return err
		}
		if f.wantsDestroy() {
			wanted.Resolved, wanted.destroyCommit, err = inputs.ResolveDestroy(ctx, reader, f.ws, wanted.project)
		} else if wanted.Resolved, err = inputs.Resolve(ctx, reader, f.ws, wanted.project); err == nil {
			err = wanted.AddDefaults(ctx, reader, f.ws.Namespace, wanted.project, f.settings.Defaults)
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

// readFollowed costs no request where nothing applies before its merge. The Project may be nil.
func readFollowed(
	ctx context.Context, reader kube.Reader, ws *api.Workspace, project *api.Project,
) (*following.Entry, error) {
	mayFollow := ws.Status.Follows != nil || (project != nil && project.Spec.PullRequests.AppliesBeforeMerge())
	if !mayFollow || ws.Spec.Source.RepoURL == "" {
		return nil, nil
	}
	ledger, err := following.Read(ctx, reader, ws.Namespace)
	if err != nil {
		return nil, err
	}
	return ledger.Entries[ws.Name], nil
}
