package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/policy"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// checkPolicies records the plan's violations. What follows from them is for the caller, or the functions, to decide.
func (r *runner) checkPolicies(ctx context.Context, policies []api.Policy, planJSON []byte) error {
	violations := policy.Evaluate(ctx, policies, planJSON)
	if err := ctx.Err(); err != nil {
		return err // The errors of an interrupted check say nothing of the plan.
	}
	for index := range violations {
		violation := &violations[index]
		violation.Message = r.presentable(violation.Message)
		r.log.Printf("Policy %s (%s): %s", violation.Policy, violation.Action, violation.Message)
	}
	r.run.Status.Violations = violations
	return nil
}

// recheckPolicies uses the policies of now, which may not be those that the plan passed.
func (r *runner) recheckPolicies(ctx context.Context, show func() ([]byte, error)) error {
	order := r.run.Spec.Apply
	if len(order.Policies) == 0 {
		r.run.Status.Violations = nil
		return nil
	}
	planJSON, err := show()
	if err != nil {
		return err
	}
	if err := r.checkPolicies(ctx, order.Policies, planJSON); err != nil {
		return err
	}
	for _, violation := range r.run.Status.Violations {
		if violation.Action != api.ActionAudit || !slices.Contains(order.Acknowledged, violation) {
			return fmt.Errorf("%w: %s: %s", errRefused, violation.Policy, violation.Message)
		}
	}
	return nil
}
