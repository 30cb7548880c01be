package runner

import (
	"context"
	"errors"
	"fmt"
	"os"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/kube"
	"github.com/magos-serverless/magos/internal/runjob"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var errNotOurs = errors.New("this phase is not this pod's to run")

func (r *runner) reportIn(status *api.RunStatus) **api.Report {
	if r.applying {
		return &status.Apply
	}
	return &status.Plan
}

// claim takes the phase with a conditional write. Kubernetes may start a pod twice, but only one process gets past here.
func (r *runner) claim(ctx context.Context) error {
	mine := api.Report{Pod: os.Getenv(runjob.EnvPod), StartTime: new(metav1.Now().Rfc3339Copy())}
	if host, _ := os.Hostname(); host == mine.Pod {
		mine.Host = host
	}
	for sent := false; ; sent = true {
		run, err := kube.Find[api.Run](ctx, r.client, os.Getenv(runjob.EnvNamespace), os.Getenv(runjob.EnvRun))
		if err != nil {
			return fmt.Errorf("read the Run: %w", err)
		}
		if run == nil {
			return fmt.Errorf("%w: the Run is gone", errNotOurs)
		}
		report := r.reportIn(&run.Status)
		// A write whose answer was lost comes back as a conflict with itself.
		if held := *report; sent && held != nil && held.Pod == mine.Pod && held.StartTime.Equal(mine.StartTime) {
			r.run = run
			return nil
		}
		if obstacle := r.obstacleTo(run); obstacle != "" {
			return fmt.Errorf("%w: %s", errNotOurs, obstacle)
		}
		*report = mine.DeepCopy()
		if err := r.client.UpdateStatus(ctx, run); err == nil {
			r.run = run
			return nil
		} else if !apierrors.IsConflict(err) {
			return fmt.Errorf("claim the Run: %w", err)
		}
	}
}

func (r *runner) obstacleTo(run *api.Run) string {
	switch held := *r.reportIn(&run.Status); {
	case run.Spec.Void:
		return "the Run is void"
	case run.Status.Result != "":
		return "the Run has ended"
	case held != nil && held.Pod == "":
		return "it was cancelled"
	case held != nil:
		return "the pod " + held.Pod + " has claimed it"
	case r.applying && run.Spec.Apply == nil:
		return "the plan has not been released"
	default:
		return ""
	}
}

// confirmCurrent comes after the claim: a function that moves on either sees the claim, or is seen here.
func (r *runner) confirmCurrent(ctx context.Context) error {
	workspace, err := kube.Find[api.Workspace](ctx, r.client, r.run.Namespace, r.run.Spec.Workspace)
	if err != nil {
		return fmt.Errorf("read the Workspace: %w", err)
	}
	stage := api.StagePlanning
	if r.applying {
		stage = api.StageApplying
	}
	switch {
	case workspace == nil || workspace.UID != r.run.Spec.WorkspaceUID:
		return errors.New("the Workspace was deleted, so nothing was run")
	case workspace.Status.CurrentRunID != r.run.Spec.ID || workspace.Status.Run == nil || workspace.Status.Run.Stage != stage:
		return errors.New("the Workspace has moved on from this run, so nothing was run")
	case r.applying && workspace.Status.Run.PlanDigest != r.run.Spec.Apply.PlanDigest:
		return errors.New("the Workspace released another plan than this one, so nothing was applied")
	default:
		return nil
	}
}

// writeReport writes everything that the runner has learnt, and leaves the functions' fields as they are now.
func (r *runner) writeReport(ctx context.Context, report *api.Report) error {
	if report.Verdict != "" {
		report.EndTime = new(metav1.Now())
	}
	for {
		var latest api.Run
		if err := r.client.Get(ctx, r.run.Namespace, r.run.Name, &latest); err != nil {
			return err
		}
		if latest.UID != r.run.UID {
			return errors.New("the Run has been replaced")
		}
		status := r.run.Status.DeepCopy()
		status.Outcome, status.Plan, status.Apply = latest.Status.Outcome, latest.Status.Plan, latest.Status.Apply
		*r.reportIn(status) = report
		latest.Status = *status
		if err := r.client.UpdateStatus(ctx, &latest); !apierrors.IsConflict(err) {
			return err
		}
	}
}
