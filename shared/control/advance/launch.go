package advance

import (
	"context"
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/kmeta"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// launchPatience is too short for a pod to be created, start its engine and be deleted.
const launchPatience = 3 * time.Second

// launch creates what the committed stage lacks.
func (a *Advancer) launch(ctx context.Context, f *facts) (none execution.Setback, _ error) {
	if f.ws.Status.Run.IsProbe() {
		return a.launchProbe(ctx, f)
	}
	client, progress, job := a.env.Client, f.ws.Status.Run, f.currentJob()
	if f.run == nil {
		run, err := a.orderRun(ctx, f)
		if err == nil {
			err = job.Create(ctx, client, run)
		}
		if f.run = job.Run; err != nil || f.run == nil {
			return job.Setback, err
		}
		// Given time, another replica may have started this run, and someone deleted its Run and Job. The engine
		// would still be stopping, and the reservation that keeps a second one out would have gone with that Run.
		if a.env.Now().Sub(f.now) > launchPatience {
			if err := job.ReadPods(ctx, client, f.ref(), f.now); err != nil || job.HasLivePod() {
				return none, err
			}
		}
	}
	if f.run.Spec.Void {
		return none, nil
	}
	if f.lacksApplyOrder() {
		if err := a.orderApply(ctx, f); err != nil {
			return execution.SetbackOf(err)
		}
	}
	level, _ := logLevel(f.ws)
	options := runjob.Options{Settings: f.settings, LogLevel: level}
	if err := job.Launch(ctx, client, options, f.now); err != nil || job.Setback.Message != "" {
		return job.Setback, err
	}
	if addsToHistory := progress.Stage == api.StagePlanning && progress.Number > 1; !addsToHistory {
		return none, nil
	}
	return none, a.pruneHistory(ctx, f)
}

func (a *Advancer) orderRun(ctx context.Context, f *facts) (*api.Run, error) {
	run := newRun(f)
	if err := a.markOperation(ctx, f.ws); err != nil {
		return nil, err
	}
	if err := a.noteOwnedPlace(ctx, f.ws, &run.Spec); err != nil {
		return nil, err
	}
	return run, a.completeOrder(ctx, f, &run.Spec)
}

// newRun writes the order for the committed run. It is void if the inputs have moved since the commit, or a Job shows
// that the first was deleted. It still takes the name, so that no slower replica writes a live one for a run that is
// being given up.
func newRun(f *facts) *api.Run {
	status, progress := &f.ws.Status, f.ws.Status.Run
	run := runprotocol.OrderOf(f.ws)
	run.Labels = names.RunLabels(f.ws.Name, status.CurrentRunID)
	run.Spec.RunConfig, run.Spec.Requests = f.desired.Config, progress.Requests
	if unmerged := progress.Unmerged; unmerged != nil {
		run.Spec.Files, run.Annotations = unmerged.Files, map[string]string{api.AnnotationUnmerged: unmerged.URL}
	}
	if run.Spec.Files != nil {
		run.Labels[following.LabelRun] = "true"
	}
	run.Spec.UnlockID = progress.Requests.Unlock
	if last := status.LastFullRun.GetRun(); last != nil {
		run.Spec.ChecksEmptyPlan = last.BlockedWithoutChanges
	}
	hasOtherInputs := !f.desired.Inputs.Same(progress.Inputs) || f.desired.Inputs.Defaults != progress.Inputs.Defaults
	run.Spec.Void = hasOtherInputs || f.checks.policyError != "" || f.job.Job != nil
	if !run.Spec.Void {
		run.Spec.Policies = f.checks.policies
	}
	// A foreground deletion removes what a Workspace owns at once, and a destroy still needs these Runs then.
	if f.ws.Spec.DeletionPolicy != api.DeletionDestroy {
		run.OwnerReferences = []metav1.OwnerReference{*kmeta.NewControllerRef(f.ws)}
	}
	if interrupted := status.Recovery.Interrupted; interrupted != nil && interrupted.Ended {
		run.Spec.UnlockHost = interrupted.Host
	}
	if hold := status.Recovery.Hold; hold != nil {
		run.Spec.Restore, run.Spec.ExpectedState = hold.Rescued, nil
	}
	if progress.Operation.Type().ReplacesState() {
		run.Spec.ExpectedState = nil
	}
	return run.DeepCopy()
}

func (a *Advancer) orderApply(ctx context.Context, f *facts) error {
	status := &f.ws.Status
	order := api.ApplyOrder{
		PlanDigest: status.Run.PlanDigest, Approval: status.Run.Approval, Policies: f.checks.policies,
		Acknowledged: api.FindingsFrom(api.FromPolicy, status.PolicyViolations), OverriddenBy: status.Run.OverriddenBy,
	}
	if order.OverriddenBy == "" {
		order.Freezes = new(f.freezeCheck())
	}
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]string{"resourceVersion": f.run.ResourceVersion},
		"spec":     map[string]api.ApplyOrder{"apply": order},
	})
	if err != nil {
		return err
	}
	return a.env.Client.Patch(ctx, f.run, patch)
}
