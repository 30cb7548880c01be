package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// annotate writes and signs the annotations that decide returns, if the Workspace is still as decide saw it.
// It returns the Workspace as it was written.
func (o *Operator) annotate(
	ctx context.Context, namespace, name string, decide func(*api.Workspace) (map[string]string, error),
) (ws *api.Workspace, err error) {
	user, err := o.User(ctx)
	if err != nil {
		return nil, fmt.Errorf("find out who acts: %w", err)
	}
	err = kube.RetryConflicts(func() error {
		if ws, err = o.Workspace(ctx, namespace, name); err != nil {
			return err
		}
		annotations, err := decide(ws)
		if err != nil {
			return err
		}
		return kube.EditMetadata(ctx, o.Client, ws, func(meta *metav1.ObjectMeta) {
			for key, value := range annotations {
				meta.Annotations[key], meta.Annotations[api.SignedBy(key)] = value, value+"/"+user
			}
		})
	})
	return ws, err
}

// stillWaiting refuses a verdict on any plan but the one that waits.
func stillWaiting(ws *api.Workspace, runID string) error {
	switch waiting := ws.Status.AwaitingApproval; {
	case waiting == nil:
		return refuse("run %s of %s is not waiting for approval, and no other plan is", runID, ws.Name)
	case waiting.RunID != runID:
		return refuse("run %s of %s is not waiting for approval: run %s is, so read that plan first", runID, ws.Name,
			waiting.RunID)
	default:
		return nil
	}
}

// Acknowledged is what a person has said that they know about a plan.
type Acknowledged struct {
	Violations, Outdated bool
}

// Approve releases the plan that the person was shown, and no other.
func (o *Operator) Approve(
	ctx context.Context, plan explain.WaitingPlan, acknowledged Acknowledged,
) (*api.Workspace, error) {
	user, err := o.User(ctx)
	if err != nil {
		return nil, fmt.Errorf("find out who approves: %w", err)
	}
	if err := o.require(ctx, plan, "approve"); err != nil {
		return nil, err
	}
	if err := o.awaitCount(ctx, plan); err != nil {
		return nil, err
	}
	return o.annotate(ctx, plan.Namespace, plan.Name, func(ws *api.Workspace) (map[string]string, error) {
		if err := stillWaiting(ws, plan.RunID); err != nil {
			return nil, cmp.Or(o.approvedBefore(ctx, ws, plan.RunID), err)
		}
		if ws.Status.AwaitingApproval.Needed > 0 && slices.Contains(ws.Status.Run.Approvers, user) {
			return nil, AlreadyApproved(explain.WhyNotCounted(ws, user))
		}
		if why := explain.WhyNotCounted(ws, user); why != "" {
			return nil, InapplicableRequest(why)
		}
		if isUncounted(ws) {
			return nil, refuse("another approval of run %s has yet to be counted: try again", plan.RunID)
		}
		if ws.Annotations[api.AnnotationRejected] == plan.RunID {
			return nil, refuse("run %s of %s has been rejected", plan.RunID, ws.Name)
		}
		if audited := api.FirstToAcknowledge(ws.Status.PolicyViolations); audited != nil && !acknowledged.Violations {
			return nil, refuse("run %s of %s %s: acknowledge its violations to approve it", plan.RunID, ws.Name,
				audited.Objection())
		}
		if outdated := ws.Status.AwaitingApproval.Outdated; outdated != nil && !acknowledged.Outdated {
			return nil, refuse("%s Approve run %s of %s on its own and acknowledge that, or ask for a fresh run",
				outdated, plan.RunID, ws.Name)
		}
		return map[string]string{api.AnnotationApproved: plan.RunID}, nil
	})
}

// AlreadyApproved answers an approval that has nothing left to do, as a repeat does whose first answer was lost.
type AlreadyApproved string

func (a AlreadyApproved) Error() string { return string(a) }

// approvedBefore is nil unless the run is known to have been approved.
func (o *Operator) approvedBefore(ctx context.Context, ws *api.Workspace, runID string) error {
	run, err := o.Run(ctx, ws, runID)
	if err != nil || explain.ApprovalOf(ws, run) == nil {
		return nil
	}
	if outcome := explain.ProgressOf(ws, run).Outcome; outcome != nil &&
		outcome.Result != api.ResultApplied && outcome.Result != api.ResultFailed {
		return nil // Its plan was given up all the same.
	}
	return AlreadyApproved(fmt.Sprintf("run %s of %s is not waiting for approval: %s has approved it", runID, ws.Name,
		cmp.Or(explain.Approver(ws, run), "someone")))
}

// require checks a verb that the admission policy checks too, but only where it is installed.
func (o *Operator) require(ctx context.Context, plan explain.WaitingPlan, verb string) error {
	if may, err := o.May(ctx, plan.Namespace, plan.Name, verb); may || err != nil {
		return err
	}
	user, _ := o.User(ctx) // It is only for the message.
	return apierrors.NewForbidden(schema.GroupResource{Resource: "Workspace"}, plan.Name,
		fmt.Errorf("%s may not %s in %s; ask for the ClusterRole magos-%[2]s", user, verb, plan.Namespace))
}

// isUncounted reports one of several approvals that no function has seen. Another would overwrite it.
func isUncounted(ws *api.Workspace) bool {
	waiting := ws.Status.AwaitingApproval
	return waiting != nil && waiting.Needed > 1 && ws.Annotations[api.AnnotationApproved] == waiting.RunID
}

func (o *Operator) awaitCount(ctx context.Context, plan explain.WaitingPlan) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		ws, err := o.Workspace(ctx, plan.Namespace, plan.Name)
		return err != nil || !isUncounted(ws), nil
	})
	if wait.Interrupted(err) {
		return nil // Approve says why.
	}
	return err
}

// Verdict is what became of one member of a group.
type Verdict struct {
	explain.WaitingPlan
	// Error is empty when the plan was approved.
	Error string `json:"error,omitempty"`
	Cause error  `json:"-"`
}

// ApproveAll approves each plan by its own run ID. One that is refused, as an outdated one always is, does not stop the
// others.
func (o *Operator) ApproveAll(ctx context.Context, plans []explain.WaitingPlan, violationsAcknowledged bool) []Verdict {
	verdicts := make([]Verdict, len(plans))
	for i, plan := range plans {
		verdicts[i].WaitingPlan = plan
	}
	_ = parallel.ForEach(ctx, verdicts, func(verdict *Verdict) error {
		_, err := o.Approve(ctx, verdict.WaitingPlan, Acknowledged{Violations: violationsAcknowledged})
		if _, repeated := errors.AsType[AlreadyApproved](err); err != nil && !repeated {
			verdict.Error, verdict.Cause = err.Error(), err
		}
		return nil
	})
	return verdicts
}

func mayRun(ws *api.Workspace) error {
	if ws.Spec.Suspend {
		return refuse("%s is suspended: resume it first", ws.Name)
	}
	return nil
}

// Reconcile asks for a fresh run, which replaces a plan that waits.
func (o *Operator) Reconcile(ctx context.Context, namespace, name string) (*api.Workspace, error) {
	return o.annotate(ctx, namespace, name, requestRun)
}

// ReconcileAfter is Reconcile for someone who has seen this run as the latest. A repeat changes nothing.
func (o *Operator) ReconcileAfter(ctx context.Context, namespace, name, runID string) (*api.Workspace, error) {
	return o.annotate(ctx, namespace, name, func(ws *api.Workspace) (map[string]string, error) {
		if latest := ws.Status.CurrentRunID; latest != runID {
			return nil, refuse("run %s of %s has started since, so look at that first", latest, name)
		}
		request, err := requestRun(ws)
		if explain.IsRequested(ws) {
			return nil, err
		}
		return request, err
	})
}

func refuseHeld(ws *api.Workspace) error {
	return refuse("the runs of %s are held until the state of run %s is restored or accepted; magos why says how",
		ws.Name, ws.Status.Recovery.Hold.RunID)
}

func refuseRemoved(ws *api.Workspace) error {
	return refuse("the root of %s has been removed from git: bring it back, or use magos destroy or magos forget",
		ws.Name)
}

func requestRun(ws *api.Workspace) (map[string]string, error) {
	hasNothingToPlan := ws.IsRendered() && ws.IsRemoved() && inputs.DestroyBasis(&ws.Status) != ""
	if hasNothingToPlan && ws.DeletionTimestamp == nil {
		return nil, refuseRemoved(ws)
	}
	if ws.Status.Recovery.Hold != nil {
		return nil, refuseHeld(ws)
	}
	return map[string]string{api.AnnotationReconcileRequest: time.Now().UTC().Format(time.RFC3339Nano)}, mayRun(ws)
}

// Unlock asks for a run that first releases the lock which stopped the last one.
func (o *Operator) Unlock(ctx context.Context, namespace, name, lockID string) (*api.Workspace, error) {
	return o.annotate(ctx, namespace, name, func(ws *api.Workspace) (map[string]string, error) {
		switch lock := ws.Status.Recovery.Lock; {
		case lock == nil:
			return nil, refuse("no lock stopped the latest run of %s", name)
		case lock.ID != lockID:
			return nil, refuse("the lock of %s is %s, held by %s since %s: make sure that its holder has ended, "+
				"then name that lock", name, lock.ID, lock.Who, lock.Created)
		}
		return map[string]string{api.AnnotationUnlock: lockID}, mayRun(ws)
	})
}

// RestoreState asks for a run that first pushes the state which this run rescued.
func (o *Operator) RestoreState(ctx context.Context, namespace, name, runID string) (*api.Workspace, error) {
	return o.annotate(ctx, namespace, name, func(ws *api.Workspace) (map[string]string, error) {
		if hold := ws.Status.Recovery.Hold; hold != nil && hold.Rescued == nil {
			return nil, refuse("run %s of %s rescued no state: repair the backend, then accept its state",
				hold.RunID, name)
		}
		return map[string]string{api.AnnotationRestoreState: runID}, heldBy(ws, runID)
	})
}

// AcceptState lifts the hold that this run raised, and takes the backend's state as it is.
func (o *Operator) AcceptState(ctx context.Context, namespace, name, runID string) (*api.Workspace, error) {
	return o.annotate(ctx, namespace, name, func(ws *api.Workspace) (map[string]string, error) {
		return map[string]string{api.AnnotationAcceptState: runID}, heldBy(ws, runID)
	})
}

func heldBy(ws *api.Workspace, runID string) error {
	switch hold := ws.Status.Recovery.Hold; {
	case hold == nil:
		return refuse("the runs of %s are not held for its state", ws.Name)
	case hold.RunID != runID:
		return refuse("the hold on %s was raised by run %s: read why, then name that run", ws.Name, hold.RunID)
	default:
		return mayRun(ws)
	}
}

// Suspend stops new runs, or lets them start again.
func (o *Operator) Suspend(ctx context.Context, namespace, name string, suspend bool) (*api.Workspace, error) {
	ws, err := o.Workspace(ctx, namespace, name)
	if err != nil {
		return nil, err
	}
	user, err := o.User(ctx)
	if err != nil || ws.Spec.Suspend == suspend {
		return ws, err
	}
	signature := map[string]string{api.SignedBy(api.AnnotationSuspend): fmt.Sprintf("%t/%s", suspend, user)}
	patch, _ := json.Marshal(map[string]any{ // Strings always encode.
		"metadata": map[string]any{"annotations": signature}, "spec": map[string]bool{"suspend": suspend},
	})
	return ws, o.Client.Patch(ctx, ws, patch)
}
