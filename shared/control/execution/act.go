package execution

import (
	"context"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/git/githubapp"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const maxCauseRunes = 2000

// Setback is a failure to create a Run or a Job that its owner must show. The zero value is none.
type Setback struct {
	Message string
	// Lasts is true when asking again would change nothing.
	Lasts bool
}

// SetbackOf sorts an error in creating a Run, its Job or what they need. It returns one that is only to be retried.
func SetbackOf(err error) (Setback, error) {
	_, invalid := errors.AsType[runjob.InvalidSpec](err)
	switch {
	case invalid || kube.IsRefusal(err):
		cause := shorten.ToRunes(err.Error(), maxCauseRunes, shorten.Ellipsis)
		return Setback{Message: "The runner could not be created: " + cause, Lasts: true}, nil
	case errors.Is(err, githubapp.ErrUnavailable):
		// The error's own words may differ each time, and each change of a status wakes a function.
		return Setback{Message: "Waiting for GitHub, which has not given the App a token for the runner."}, nil
	default:
		return Setback{}, err
	}
}

// Create writes the Run. Its name follows from what the owner has committed, so only one replica's write succeeds.
func (f *Facts) Create(ctx context.Context, client kube.Client, run *api.Run) (err error) {
	switch err = client.Create(ctx, run); {
	case apierrors.IsAlreadyExists(err):
		return ErrMoved
	case err == nil:
		f.Run = run
	}
	f.Setback, err = SetbackOf(err)
	return err
}

// Launch creates the Run's Job, and all that its pod needs. It may be repeated.
func (f *Facts) Launch(ctx context.Context, client kube.Client, options runjob.Options, now time.Time) (err error) {
	if err := f.dropUnusablePackages(ctx, client, now); err != nil {
		return err
	}
	f.Setback, err = SetbackOf(runjob.Launch(ctx, client, f.Run, f.Kind.Phase, options))
	return err
}

// Cancel reserves the phase in the runner's place. Of the two conditional writes, only one can succeed.
func (f Facts) Cancel(ctx context.Context, client kube.Client, message string, now time.Time) error {
	f.Kind.Phase.SetReport(&f.Run.Status, &api.Report{
		Format: api.Format, Verdict: api.VerdictCancelled, Message: message, EndTime: new(metav1.NewTime(now)),
	})
	return kube.IgnoreNotFound(client.UpdateStatus(ctx, f.Run))
}

// Close removes what only an open run needs, and then gives the Run its outcome.
func Close(ctx context.Context, client kube.Client, run *api.Run, outcome api.Outcome) error {
	for _, kind := range runprotocol.KindsOf(run) {
		// Unreviewed code could give its verdict and then run on.
		if kind.ReadOnly || (Facts{Kind: kind, Run: run}).Verdict() == api.VerdictCancelled {
			if err := kube.IgnoreNotFound(client.Delete(ctx, jobOf(run, kind))); err != nil {
				return err
			}
		}
	}
	if err := runjob.RevokeAccess(ctx, client, run.Namespace, run.Name); err != nil {
		return err
	}
	for _, spent := range spentArtifacts(run) {
		if err := artifact.Delete(ctx, client, run.Namespace, spent); err != nil {
			return err
		}
	}
	run.Status.Outcome = outcome
	return kube.IgnoreNotFound(client.UpdateStatus(ctx, run))
}

// spentArtifacts hold secrets. A runner names them, so only names that it could have made are believed.
func spentArtifacts(run *api.Run) (spent []*api.Artifact) {
	if runprotocol.IsReadOnly(run) {
		return nil // Those go with the Run.
	}
	if plan := run.Status.SavedPlan; plan != nil && strings.Contains(plan.Name, run.Spec.ID) {
		spent = append(spent, plan)
	}
	if rescued := run.Spec.Restore; rescued != nil && run.Status.Restored {
		spent = append(spent, rescued)
	}
	if run.Spec.Apply == nil {
		spent = append(spent, run.Status.StateCopy) // The edit was not made.
	}
	return spent
}
