package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

const (
	objectName     = "object"
	variablePrefix = "variables."
	// interruptEvery is how many loop steps pass between looks at the context.
	interruptEvery = 100
)

// program is a compiled policy.
type program struct {
	conditions, variables []expression
	checks                []check
}

type expression struct {
	name string
	cel.Program
}

type check struct {
	test           expression
	message        string
	dynamicMessage *expression
}

func compile(rules spec) (*program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	compiled := &program{}
	// Conditions come first, so that they cannot see the variables.
	for _, condition := range rules.MatchConditions {
		test, _, err := compileExpression(env, "matchConditions."+condition.Name, condition.Expression, cel.BoolType)
		if err != nil {
			return nil, err
		}
		compiled.conditions = append(compiled.conditions, test)
	}
	for _, variable := range rules.Variables {
		value, kind, err := compileExpression(env, variablePrefix+variable.Name, variable.Expression, nil)
		if err != nil {
			return nil, err
		}
		if env, err = env.Extend(cel.Variable(value.name, kind)); err != nil {
			return nil, fmt.Errorf("%s: %w", value.name, err)
		}
		compiled.variables = append(compiled.variables, value)
	}
	for i, rule := range rules.Validations {
		name := fmt.Sprintf("validations[%d]", i)
		test, _, err := compileExpression(env, name, rule.Expression, cel.BoolType)
		if err != nil {
			return nil, err
		}
		next := check{test: test, message: strings.TrimSpace(rule.Message)}
		if next.message == "" {
			next.message = "failed expression: " + strings.TrimSpace(rule.Expression)
		}
		if rule.MessageExpression != "" {
			message, _, err := compileExpression(env, name+".messageExpression", rule.MessageExpression, cel.StringType)
			if err != nil {
				return nil, err
			}
			next.dynamicMessage = &message
		}
		compiled.checks = append(compiled.checks, next)
	}
	return compiled, nil
}

func compileExpression(env *cel.Env, name, source string, want *cel.Type) (expression, *cel.Type, error) {
	tree, issues := env.Compile(source)
	if err := issues.Err(); err != nil {
		return expression{}, nil, fmt.Errorf("%s: %w", name, err)
	}
	if want != nil && !tree.OutputType().IsExactType(want) {
		return expression{}, nil,
			fmt.Errorf("%s: its type is %s and must be %s: compare the value, or convert it with %s(...)", name,
				tree.OutputType(), want, want)
	}
	compiled, err := env.Program(tree, cel.InterruptCheckFrequency(interruptEvery))
	if err != nil {
		return expression{}, nil, fmt.Errorf("%s: %w", name, err)
	}
	return expression{name, compiled}, tree.OutputType(), nil
}

// run returns the message of the first validation that fails, or nothing.
func (p *program) run(ctx context.Context, plan map[string]any) (failure string, err error) {
	inputs := map[string]any{objectName: plan}
	var faults []error
	for _, condition := range p.conditions {
		matches, err := valueOf[bool](ctx, condition, inputs)
		if err == nil && !matches {
			return "", nil
		}
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return "", err
	}

	for _, variable := range p.variables {
		if _, taken := inputs[variable.name]; taken {
			return "", fmt.Errorf("%s is defined twice", variable.name)
		}
		inputs[variable.name] = sync.OnceValue(func() ref.Val {
			value, _, err := variable.ContextEval(ctx, inputs)
			if err != nil {
				return types.NewErr("%s: %v", variable.name, err)
			}
			return value
		})
	}
	for _, check := range p.checks {
		passed, err := valueOf[bool](ctx, check.test, inputs)
		if err != nil {
			return "", err
		}
		if !passed {
			return check.explain(ctx, inputs), nil
		}
	}
	return "", nil
}

func (c check) explain(ctx context.Context, inputs map[string]any) string {
	if c.dynamicMessage == nil {
		return c.message
	}
	message, err := valueOf[string](ctx, *c.dynamicMessage, inputs)
	switch {
	case err != nil:
		return "failed to evaluate message expression: " + err.Error()
	case strings.TrimSpace(message) == "":
		return c.message
	default:
		return message
	}
}

func valueOf[T any](ctx context.Context, e expression, inputs map[string]any) (T, error) {
	var none T
	result, _, err := e.ContextEval(ctx, inputs)
	if err != nil {
		return none, fmt.Errorf("%s: %w", e.name, err)
	}
	value, ok := result.Value().(T)
	if !ok {
		return none, fmt.Errorf("%s: the result is a %s and not a %T", e.name, result.Type().TypeName(), none)
	}
	return value, nil
}
