package steps

import (
	"context"
	"encoding/json"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// runIfProvided runs the command, unless its container has started without something that the step names.
func runIfProvided(ctx context.Context, container environ.Env, order step.Order) step.Outcome {
	var needs []runprotocol.Need
	if err := json.Unmarshal([]byte(container[runprotocol.EnvStepNeeds]), &needs); err != nil {
		return step.Outcome{Fault: "could not be prepared: " + err.Error()}
	}
	for _, need := range needs {
		if !isMet(need, container) {
			return step.Outcome{Fault: "did not run, since " + need.Fault + ": add it, or mark it as optional"}
		}
	}
	return step.Run(ctx, order)
}

func isMet(need runprotocol.Need, container environ.Env) bool {
	if _, isSet := container[need.Variable]; !need.IsMount {
		return isSet
	}
	files, _ := container.Mount(need.Variable) // What cannot be read is as good as missing.
	_, hasFile := files[need.File]
	return hasFile || (need.File == "" && len(files) > 0)
}
