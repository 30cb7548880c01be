// Package runprotocol is what the functions and the runner agree on: how a pod is instructed, how it takes the
// plan or the apply of a Run, and how it reports on it.
package runprotocol

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// ErrNotOurs says that the caller must do nothing.
var ErrNotOurs = errors.New("this phase is not this pod's to run")

// Reserve takes the phase with a conditional write. Kubernetes may start a pod twice, but only one process gets past
// here.
func Reserve(
	ctx context.Context, client kube.Client, namespace, name string, phase Phase, mine api.Report,
) (*api.Run, error) {
	for sent := false; ; sent = true {
		run, err := kube.Find[api.Run](ctx, client, namespace, name)
		if err != nil {
			return nil, fmt.Errorf("read the Run: %w", err)
		}
		if run == nil {
			return nil, fmt.Errorf("%w: the Run is gone", ErrNotOurs)
		}
		// A write whose answer was lost comes back as a conflict with itself.
		if held := phase.Report(&run.Status); sent && held != nil && held.Pod == mine.Pod &&
			held.Process == mine.Process && held.StartTime.Equal(mine.StartTime) {
			return run, nil
		}
		if obstacle := obstacleTo(run, phase, mine.Pod); obstacle != "" {
			return nil, fmt.Errorf("%w: %s", ErrNotOurs, obstacle)
		}
		phase.SetReport(&run.Status, mine.DeepCopy())
		if err := client.UpdateStatus(ctx, run); err == nil {
			return run, nil
		} else if !apierrors.IsConflict(err) {
			return nil, fmt.Errorf("reserve the Run: %w", err)
		}
	}
}

func obstacleTo(run *api.Run, phase Phase, pod string) string {
	switch held := phase.Report(&run.Status); {
	case run.Spec.Void:
		return "the Run is void"
	case run.Status.Result != "":
		return "the Run has ended"
	case held != nil && held.Pod == "":
		return "it was cancelled"
	case held != nil:
		return "the pod " + held.Pod + " has reserved it"
	case pod != "" && run.Annotations[api.AnnotationWithoutPackages] == pod:
		return "another pod takes its place"
	case phase == Apply && (run.Spec.Apply == nil || IsReadOnly(run)):
		return "the plan has not been released"
	default:
		return ""
	}
}

// ConfirmCurrent comes after Reserve: a function that moves on either sees the reservation, or is seen here.
func ConfirmCurrent(ctx context.Context, client kube.Reader, run *api.Run, phase Phase) error {
	if IsReadOnly(run) {
		return nil // It changes nothing, and its Run is deleted when another takes its place.
	}
	workspace, err := kube.Find[api.Workspace](ctx, client, run.Namespace, run.Spec.Workspace)
	if err != nil {
		return fmt.Errorf("read the Workspace: %w", err)
	}
	switch {
	case workspace == nil || workspace.UID != run.Spec.OwnerUID:
		return errors.New("the Workspace was deleted, so nothing was run")
	case workspace.Status.CurrentRunID != run.Spec.ID || workspace.Status.Run == nil ||
		workspace.Status.Run.Stage != phase.Stage():
		return errors.New("the Workspace has moved on from this run, so nothing was run")
	case phase == Apply && workspace.Status.Run.PlanDigest != run.Spec.Apply.PlanDigest:
		return errors.New("the Workspace released another plan than this one, so nothing was applied")
	default:
		return nil
	}
}

// ErrFrozen says that an apply must not begin.
var ErrFrozen = errors.New("a freeze began after it was released, so nothing was applied")

// ConfirmNoFreeze is for a write, which may come long after it was ordered.
func ConfirmNoFreeze(ctx context.Context, client kube.Reader, run *api.Run, now time.Time) error {
	check := run.Spec.FreezeCheck()
	if check == nil {
		return nil
	}
	freezes, err := freeze.List(ctx, client, run.Namespace, check.SystemNamespace)
	if frozen := freeze.Of(freezes, run.Namespace, *check, now); frozen != nil {
		return fmt.Errorf("%w. %s", ErrFrozen, strings.TrimSuffix(frozen.String(), "."))
	}
	return err
}

// Report writes all that the runner has gathered in run's status, and leaves the functions' fields as they are now.
func Report(ctx context.Context, client kube.Client, run *api.Run, phase Phase, report *api.Report) error {
	if report.Verdict != "" {
		report.EndTime = new(metav1.Now())
	}
	for {
		var latest api.Run
		if err := client.Get(ctx, run.Namespace, run.Name, &latest); err != nil {
			return err
		}
		if latest.UID != run.UID {
			return errors.New("the Run has been replaced")
		}
		if phase == Plan && latest.Status.Apply != nil {
			return nil // This repeats a write whose answer was lost, and would now undo what the apply has found.
		}
		status := run.Status.DeepCopy()
		status.Outcome, status.Plan, status.Apply = latest.Status.Outcome, latest.Status.Plan, latest.Status.Apply
		phase.SetReport(status, report)
		latest.Status = *status
		if err := client.UpdateStatus(ctx, &latest); !apierrors.IsConflict(err) {
			return err
		}
	}
}
