// Package rollout decides, from a Rollout's steps and its members' statuses, who may run and at which commit.
package rollout

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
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

// Bound returns one selector that takes in all that the steps select, and perhaps more. It is narrow when there is
// one step, or when every step names the values of the same label.
func (s Steps) Bound() labels.Selector {
	if len(s) == 1 {
		return s[0]
	}
	first, _ := s[0].Requirements()
	for _, candidate := range first {
		if bound, err := labels.NewRequirement(candidate.Key(), selection.In, s.valuesOf(candidate.Key())); err == nil {
			return labels.NewSelector().Add(*bound)
		}
	}
	return labels.Everything()
}

// valuesOf lists the values that the steps accept for a label, or none when some step does not name them.
func (s Steps) valuesOf(key string) (values []string) {
	for _, selector := range s {
		requirements, _ := selector.Requirements()
		at := slices.IndexFunc(requirements, func(r labels.Requirement) bool {
			return r.Key() == key && (r.Operator() == selection.Equals || r.Operator() == selection.In)
		})
		if at < 0 {
			return nil
		}
		values = append(values, requirements[at].ValuesUnsorted()...)
	}
	return values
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
		// A probe starts only after a success, and one that has ended well leaves that success's ID standing.
		followsSuccess := status.LastSuccess.RunID == names.RunID(ws.UID, status.Run.Number-1) ||
			status.Run.Probe != nil || status.LastFullRun.GetRun().IsProbe()
		return status.CurrentRunTrigger == api.TriggerScheduled && followsSuccess
	}
	return status.StandingRun().Result().Succeeded() && status.IsReady()
}

func failed(ws *api.Workspace) bool {
	return ws.Status.Phase == api.PhaseFailed || ws.Status.Phase == api.PhaseValidationFailed
}
