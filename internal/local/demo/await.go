package demo

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	pollInterval = 100 * time.Millisecond
	sceneTimeout = 5 * time.Minute
)

// goal is a Workspace that is Applied and has published an output.
type goal struct {
	workspace, output, value string
	// meanwhile, when set, is called with each reading of a status that is about the current spec.
	meanwhile func(*api.Workspace) error
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pollInterval):
		return nil
	}
}

// await shows a Workspace's phases until it reaches the goal. A failure from before the wait may be on its way out,
// so only a later run's counts.
func (d *Demo) await(ctx context.Context, goal goal) error {
	ctx, cancel := context.WithTimeout(ctx, sceneTimeout)
	defer cancel()
	var workspace api.Workspace
	if err := d.client.Get(ctx, namespace, goal.workspace, &workspace); err != nil {
		return err
	}
	earlier := workspace.Status
	var shown string
	for {
		status := workspace.Status
		reached, err := d.reached(ctx, &workspace, goal)
		settledBefore := status.CurrentRunID == earlier.CurrentRunID && status.Phase == earlier.Phase &&
			(status.Phase == api.PhaseApplied || status.Phase == api.PhaseFailed)
		if line := describe(&workspace); line != shown && status.CurrentRunID != "" && (reached || !settledBefore) {
			shown = line
			d.say("%s", line)
		}
		switch {
		case reached:
			d.say("output %s = %q", goal.output, goal.value)
			return nil
		case status.Phase == api.PhaseFailed && status.CurrentRunID != earlier.CurrentRunID:
			return fmt.Errorf("workspace %s failed with %s: %s", goal.workspace, status.Reason, status.Message)
		case err == nil && goal.meanwhile != nil && status.ObservedGeneration == workspace.Generation:
			err = goal.meanwhile(&workspace)
		}
		if err == nil || apierrors.IsConflict(err) {
			err = cmp.Or(pause(ctx), d.client.Get(ctx, namespace, goal.workspace, &workspace))
		}
		if err != nil {
			return fmt.Errorf("wait for Workspace %s (%s, %s: %s): %w", goal.workspace, status.Phase, status.Reason,
				status.Message, err)
		}
	}
}

// reached matches the output with the run that the status calls Applied: the runner publishes outputs before
// the status changes, so the Workspace is read again after them.
func (d *Demo) reached(ctx context.Context, workspace *api.Workspace, goal goal) (bool, error) {
	if workspace.Status.Phase != api.PhaseApplied {
		return false, nil
	}
	outputs, err := kube.Find[corev1.Secret](ctx, d.client, namespace, names.Outputs(goal.workspace))
	if outputs == nil || string(outputs.Data[goal.output]) != goal.value {
		return false, err
	}
	var again api.Workspace
	err = d.client.Get(ctx, namespace, goal.workspace, &again)
	return err == nil && again.ResourceVersion == workspace.ResourceVersion, err
}

func describe(workspace *api.Workspace) string {
	status := workspace.Status
	line := fmt.Sprintf("%s: %s", cmp.Or(workspace.Annotations[api.AnnotationExternalName], workspace.Name),
		status.Phase)
	if status.Phase == api.PhasePlanning {
		return fmt.Sprintf("%s (run %s, trigger %s)", line, status.CurrentRunID, status.CurrentRunTrigger)
	}
	return line + ". " + status.Message
}

// awaitRendered returns the name of the Workspace that a claim with this logical name became.
func (d *Demo) awaitRendered(ctx context.Context, logicalName string) (string, error) {
	waiting, cancel := context.WithTimeout(ctx, sceneTimeout)
	defer cancel()
	for {
		var list api.WorkspaceList
		if err := cmp.Or(pause(waiting),
			d.client.List(waiting, kube.Query{Namespace: namespace, Labels: api.LabelClaimSource}, &list)); err != nil {
			var source api.ClaimSource
			_ = d.client.Get(ctx, namespace, "claims", &source) // It only adds to the message.
			return "", fmt.Errorf("wait for the claim %s (%s: %s): %w", logicalName, source.Status.Reason,
				source.Status.Message, err)
		}
		for _, workspace := range list.Items {
			if workspace.Annotations[api.AnnotationExternalName] == logicalName {
				return workspace.Name, nil
			}
		}
	}
}
