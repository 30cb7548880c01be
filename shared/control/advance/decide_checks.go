package advance

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/judge"
)

// noteFindings takes over what a runner has reported of the policies and the checks.
func (d *decider) noteFindings() {
	found, progress := &d.run.Status, d.status.Run
	d.status.PolicyViolations, d.status.Cost = judge.Findings(d.run), found.Cost()
	if found.Summary == nil || found.ChecksSkipped || progress.Work() != api.RunReconcile {
		return
	}
	d.status.FindingKeys = found.FindingKeys
	progress.BlockedWithoutChanges = !found.Summary.HasChanges &&
		api.FirstBlocking(api.FindingsFrom(api.FromCheck, found.Violations)) != nil
}

// projectYetToCheck names a Project that binds the Workspace and now asks more of a plan than the saved one has
// passed. Policies are evaluated again by the apply, but a check cannot be, so the plan is made again.
func (s situation) projectYetToCheck() string {
	planned, wanted := &s.run.Spec.RunConfig, &s.desired.Config
	for _, project := range s.rules.projects {
		isUnpassed := func(step api.Step) bool {
			passed, current := findStep(planned, project.Name, step), findStep(wanted, project.Name, step)
			return step.CanHold() && (passed == nil || (current != nil && current.Rules != passed.Rules))
		}
		isAsStrict := func(limit api.CostLimit) bool {
			return limit.Project == project.Name && limit.ApproveAbove <= project.Spec.Cost.ApproveAbove
		}
		isRequired := func(selector metav1.LabelSelector) bool {
			return equality.Semantic.DeepEqual(&selector, project.RequiredPolicies())
		}
		lacksLimit := project.Spec.Cost != nil && !slices.ContainsFunc(planned.CostLimits, isAsStrict)
		// Only the plan has shown that its state comes from this Project.
		lacksPolicies := project.RequiredPolicies() != nil && !slices.ContainsFunc(wanted.RequiredPolicies, isRequired)
		if lacksLimit || lacksPolicies || slices.ContainsFunc(project.Spec.Steps, isUnpassed) {
			return project.Name
		}
	}
	return ""
}

func findStep(config *api.RunConfig, project string, wanted api.Step) *api.RunStep {
	for i, step := range config.Steps {
		if step.Project == project && equality.Semantic.DeepEqual(step.Step, wanted) {
			return &config.Steps[i]
		}
	}
	return nil
}

// stepsChanged includes a Project's, which are in no fingerprint.
func (s situation) stepsChanged() bool {
	return s.run != nil && !equality.Semantic.DeepEqual(s.run.Spec.Steps, s.desired.Config.Steps)
}

// afterFailedSteps is a sentence to end the message of an apply, or empty.
func afterFailedSteps(found *api.RunStatus) (sentences string) {
	for _, name := range found.FailedSteps {
		sentences += " Step " + name + " failed afterwards."
	}
	return sentences
}
