// Package rollout decides, from a Rollout's steps and its members' statuses, who may run and at which commit.
package rollout

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/magos-serverless/magos/internal/names"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Steps are a Rollout's selectors, in order.
type Steps []labels.Selector

// StepsOf reads a Rollout's selectors.
func StepsOf(rollout *api.Rollout) (Steps, error) {
	var steps Steps
	for _, step := range rollout.Spec.Strategy.Steps {
		selector, err := metav1.LabelSelectorAsSelector(&step.Selector)
		if err != nil {
			return nil, fmt.Errorf("the selector of step %s is invalid: %w", step.Name, err)
		}
		steps = append(steps, selector)
	}
	return steps, nil
}

// Of returns the first step that selects the Workspace, or -1.
func (s Steps) Of(ws *api.Workspace) int {
	for i, selector := range s {
		if selector.Matches(labels.Set(ws.Labels)) {
			return i
		}
	}
	return -1
}

// Done reports whether a member has applied all that it knows of. A drift check that is still planning
// does not undo that, or frequent checks in one step would starve the next.
func Done(ws *api.Workspace) bool {
	status := &ws.Status
	if status.LastSuccess == nil || status.Run == nil || status.ObservedGeneration != ws.Generation ||
		ws.Annotations[api.AnnotationDetectedRevision] != "" {
		return false
	}
	if status.Run.Stage == api.StagePlanning {
		return status.CurrentRunTrigger == api.TriggerScheduled && status.LastSuccess.RunID == names.RunID(ws.UID, status.Run.Number-1)
	}
	return status.Run.Result().Succeeded() && status.IsReady()
}

func failed(ws *api.Workspace) bool {
	return ws.Status.Phase == api.PhaseFailed || ws.Status.Phase == api.PhaseValidationFailed
}
