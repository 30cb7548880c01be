package rootmodule

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const (
	importFile          = "magos_import.tf"
	importVariablesFile = "magos_import_variables.tf"
)

// AddImport has the next plan import one object. The address is written as it parses, so it can hold nothing else.
// With byVariables, the block reads the ID and the address's keys from variables, whose values are returned for the
// caller to pass on.
func (m *Module) AddImport(address, id string, byVariables bool) (map[string]string, error) {
	to, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil, errors.New(`that is no resource's address, such as aws_instance.web or ` +
			`module.app.aws_instance.web["a"]`)
	}
	variables := map[string]string{}
	expression := func(value cty.Value) string {
		if !byVariables || value.Type() != cty.String {
			return string(hclwrite.TokensForValue(value).Bytes())
		}
		name := fmt.Sprint("magos_import_", len(variables))
		variables[name] = value.AsString()
		return "var." + name
	}
	target := to.RootName()
	for _, step := range to[1:] {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			target += "[" + expression(index.Key) + "]"
		} else {
			target += "." + tfconfig.StepName(step)
		}
	}
	block := fmt.Appendf(nil, "import {\n  to = %s\n  id = %s\n}\n", target, expression(cty.StringVal(id)))
	// The engines refuse a sensitive ID or key.
	return variables, errors.Join(m.Write(importFile, block), m.declare(importVariablesFile, variables, false))
}
