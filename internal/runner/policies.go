package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/policy"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var errRefused = errors.New("the policies now object to this plan, so nothing was applied")

// checkPolicies leaves it to the functions to decide what follows from a violation.
func checkPolicies(ctx context.Context, w *work) error {
	return recordViolations(ctx, w, w.Run.Spec.Policies)
}

func recordViolations(ctx context.Context, w *work, policies []api.Policy) error {
	violations := policy.Evaluate(ctx, policies, w.planJSON)
	if err := ctx.Err(); err != nil {
		return err // The errors of an interrupted check say nothing of the plan.
	}
	for index := range violations {
		violation := &violations[index]
		violation.Message = w.Log.Presentable(violation.Message)
		w.Log.Printf("Policy %s (%s): %s", violation.Policy, violation.Action, violation.Message)
	}
	w.Run.Status.Violations = append(violations, api.FindingsFrom(api.FromCheck, w.Run.Status.Violations)...)
	return nil
}

// recheckPolicies uses the policies of now, which may not be those that the plan passed.
func recheckPolicies(ctx context.Context, w *work) (err error) {
	order := w.Run.Spec.Apply
	if len(order.Policies) == 0 {
		w.Run.Status.Violations = api.FindingsFrom(api.FromCheck, w.Run.Status.Violations)
		return nil
	}
	if w.planJSON == nil { // An edit has its own.
		if w.planJSON, err = w.engine.Show(ctx, w.planFile()); err != nil {
			return err
		}
	}
	if err := recordViolations(ctx, w, order.Policies); err != nil {
		return err
	}
	for _, violation := range api.FindingsFrom(api.FromPolicy, w.Run.Status.Violations) {
		if violation.Action != api.ActionAudit || !slices.Contains(order.Acknowledged, violation) {
			return fmt.Errorf("%w: %s: %s", errRefused, violation.Policy, violation.Message)
		}
	}
	return nil
}
