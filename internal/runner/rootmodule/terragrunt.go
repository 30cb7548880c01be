package rootmodule

import (
	"fmt"
	"path"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// RefuseTerragrunt stops at a Terragrunt unit. The engine alone would ignore its backend and inputs, and so create
// everything again in a new state.
func (m *Module) RefuseTerragrunt() error {
	for _, name := range []string{tfconfig.UnitFile, tfconfig.UnitJSONFile, tfconfig.StackFile} {
		if _, err := m.tree.Lstat(path.Join(m.dir, name)); err == nil {
			return fmt.Errorf(
				"the folder %q holds %s, and without Terragrunt everything would be created again in a new state: "+
					"set terraform.terragrunt.version", m.dir, name)
		}
	}
	return nil
}
