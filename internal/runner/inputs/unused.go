package inputs

import (
	"bytes"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// Unused names the Variable Sets' variables that the module does not declare. One whose place in the environment is
// named by the module or by its Terragrunt unit counts as used, and so do all if the module cannot be read.
func (v *Variables) Unused(module *rootmodule.Module, unitText []byte) (unused []string) {
	if len(v.Run.Spec.Variables) == 0 {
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
