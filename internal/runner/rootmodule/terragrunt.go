package rootmodule

import (
	"fmt"
	"path"
)

// RefuseTerragrunt stops at a Terragrunt unit. The engine alone would ignore its backend and inputs, and so create
// everything again in a new state.
func (m *Module) RefuseTerragrunt() error {
	for _, name := range []string{"terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl"} {
		if _, err := m.tree.Lstat(path.Join(m.dir, name)); err == nil {
			return fmt.Errorf(
				"the folder %q holds %s, and without Terragrunt everything would be created again in a new state. "+
					"Terragrunt is turned on by terraform.terragrunt.version, which this release does not have yet: "+
					"until then, point source.path at a plain root module", m.dir, name)
		}
	}
	return nil
}
