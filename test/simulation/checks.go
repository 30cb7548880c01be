package simulation

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// usesChecks reports a fleet whose two flaws are found by its Projects' checks, and not by policies. It draws no
// random number, so that the other schedules stay as they are.
func (w *world) usesChecks() bool { return w.policies && len(w.members)%2 == 0 }

func finds(found flaw) func(api.Step) bool {
	return func(step api.Step) bool { return step.Name == string(found) }
}

// toggleCheck adds a check to every Project, or takes it away.
func (w *world) toggleCheck(found flaw) {
	if slices.ContainsFunc(w.checks, finds(found)) {
		w.checks = slices.DeleteFunc(slices.Clone(w.checks), finds(found))
	} else {
		w.checks = append(slices.Clone(w.checks),
			api.Step{Name: string(found), When: api.AfterPlan, Command: []string{"check"}, Enforcement: effects[found]})
	}
	for _, m := range w.members {
		if stored, exists := w.api.Peek("Project", namespace, m.project).(*api.Project); exists {
			project := stored.DeepCopy()
			project.Spec.Steps = w.checks
			w.must(w.api.Update(w.ctx, project))
		}
	}
}

var effects = map[flaw]api.PolicyAction{denied: api.ActionDeny, audited: api.ActionAudit}

// objects reports that a policy or a check of the member's Project would now find the plan's flaw.
func (w *world) objects(p *plan) bool {
	found := p.wanted.module.flaw
	project, exists := w.api.Peek("Project", namespace, p.member.project).(*api.Project)
	return (exists && slices.ContainsFunc(project.Spec.Steps, finds(found))) ||
		w.api.Peek(policyKind, "", string(found)) != nil
}

// runChecks follows the runner: a probe has none, and a drift check that finds nothing runs none.
func (r *runner) runChecks(p *plan, hasChanges bool) {
	spec, status, found := &r.run.Spec, &r.run.Status, p.wanted.module.flaw
	status.ChecksSkipped = len(spec.Steps) > 0 &&
		(spec.Basis != nil || (spec.Trigger == api.TriggerScheduled && !hasChanges && !spec.ChecksEmptyPlan))
	for _, step := range spec.Steps {
		if !status.ChecksSkipped && finds(found)(step.Step) {
			status.Violations = append(status.Violations,
				api.Finding{Policy: step.Name, Source: api.FromCheck, Action: step.Enforcement})
		}
	}
}
