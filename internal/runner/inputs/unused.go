package inputs

import (
	"bytes"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// Unused names the Variable Sets' variables that the module does not declare. One whose place in the environment is
// named by the module or by its Terragrunt unit counts as used. So do all if the module cannot be read, or if a step
// gets the module's environment, since nothing tells what that reads.
func (v *Variables) Unused(module *rootmodule.Module, unitText []byte) (unused []string) {
	isBesideModule := func(step api.RunStep) bool { return !step.IsCheck() }
	if len(v.Run.Spec.Variables) == 0 || slices.ContainsFunc(v.Run.Spec.Steps, isBesideModule) {
		return nil
	}
	declared, err := module.Declarations()
	if err != nil {
		return nil
	}
	for _, variable := range v.Run.Spec.Variables {
		_, isDeclared := declared.Variables[variable.Name]
		inEnvironment := []byte(runprotocol.VariablePrefix + variable.Name)
		if !isDeclared && !bytes.Contains(declared.Text, inEnvironment) && !bytes.Contains(unitText, inEnvironment) {
			unused = append(unused, variable.Name)
		}
	}
	return unused
}
