// Package policy checks a plan against Kyverno ValidatingPolicies in JSON mode. It fails closed and reaches no network.
package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// timeLimit bounds one policy, since the cost cap does not see inside library functions.
const timeLimit = time.Minute

// spec is the part of a ValidatingPolicy's spec that JSON mode uses. It leaves out failurePolicy, because an error
// always blocks.
type spec struct {
	Evaluation struct {
		Mode string `json:"mode"`
	} `json:"evaluation"`
	ValidationActions []string     `json:"validationActions"`
	MatchConditions   []named      `json:"matchConditions"`
	Variables         []named      `json:"variables"`
	Validations       []validation `json:"validations"`
}

type named struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

type validation struct {
	Expression        string `json:"expression"`
	Message           string `json:"message"`
	MessageExpression string `json:"messageExpression"`
}

// Evaluate returns one violation for each policy that the plan fails or that cannot be evaluated, in the policies'
// order. A message may quote the plan, sensitive values included: redact it before it is stored.
func Evaluate(ctx context.Context, policies []api.Policy, planJSON []byte) []api.Finding {
	if len(policies) == 0 {
		return nil
	}
	plan, planErr := readPlan(planJSON)
	var violations []api.Finding
	for _, policy := range policies {
		action, message, err := api.ActionError, "", planErr
		if err == nil {
			action, message, err = evaluate(ctx, policy, plan)
		}
		if err != nil {
			action, message = api.ActionError, err.Error()
		}
		if action != "" {
			violations = append(violations, api.Finding{Policy: policy.Name, Action: action, Message: message})
		}
	}
	return violations
}

// readPlan makes numbers doubles, as Kyverno does.
func readPlan(planJSON []byte) (plan map[string]any, _ error) {
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return nil, fmt.Errorf("the plan's JSON cannot be read: %w", err)
	}
	if plan == nil {
		return nil, errors.New("the plan's JSON is null")
	}
	return plan, nil
}

// evaluate returns no action when the plan passes, or when the policy does not apply to it.
func evaluate(ctx context.Context, policy api.Policy, plan map[string]any) (api.PolicyAction, string, error) {
	var rules spec
	if err := json.Unmarshal(policy.Spec.Raw, &rules); err != nil {
		return "", "", fmt.Errorf("the policy's spec cannot be read: %w", err)
	}
	if rules.Evaluation.Mode != "JSON" {
		return "", "", errors.New(
			"the policy is not in JSON mode: set spec.evaluation.mode to JSON, or take it out of the selector")
	}
	if len(rules.Validations) == 0 {
		return "", "", errors.New("the policy checks nothing: add spec.validations")
	}
	program, err := compile(rules)
	if err != nil {
		return "", "", fmt.Errorf("the policy does not compile: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	failure, err := program.run(ctx, plan)
	if err != nil {
		return "", "", fmt.Errorf("the policy could not be evaluated: %w", err)
	}
	if failure == "" {
		return "", "", nil
	}
	return rules.action(), failure, nil
}

func (s spec) action() api.PolicyAction {
	if len(s.ValidationActions) > 0 && !slices.ContainsFunc(s.ValidationActions, func(action string) bool {
		return action != "Audit"
	}) {
		return api.ActionAudit
	}
	return api.ActionDeny
}
