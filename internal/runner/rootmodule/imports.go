package rootmodule

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const importFile = "magos_import.tf"

// AddImport has the next plan import one object. The address is written as it parses, so it can hold nothing else.
func (m *Module) AddImport(address, id string) error {
	to, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return fmt.Errorf(`%q is no resource's address, such as aws_instance.web or module.app.aws_instance.web["a"]`,
			address)
	}
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("import", nil).Body()
	body.SetAttributeTraversal("to", to)
	body.SetAttributeValue("id", cty.StringVal(id))
	return m.Write(importFile, file.Bytes())
}
