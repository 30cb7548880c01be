package discovery

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const binaryAttribute = "terraform_binary"

var (
	// engineProgram finds the program's name in a path, or in a command that prints one.
	engineProgram = regexp.MustCompile(`(^|[\s/"'])(terraform|(open)?tofu)([-_]?v?[\d.]+|\$[{}\w]+)?(\.exe)?["'\s]*$`)
	enginePath    = regexp.MustCompile(`^(TG_TF_PATH|TERRAGRUNT_TFPATH)$`)
)

// engineIn is empty for a program that is neither engine.
func engineIn(program string) api.Engine {
	switch found := engineProgram.FindStringSubmatch(program); {
	case found == nil:
		return ""
	case found[2] == "terraform":
		return api.EngineTerraform
	default:
		return api.EngineOpenTofu
	}
}

// unitTools are what a unit's files say of the programs that run it. The versions are constraints.
type unitTools struct {
	engine                           api.Engine
	engineVersion, terragruntVersion string
}

func (f *finder) toolsOf(dir string, files []unitFile) (tools unitTools) {
	// A later file wins.
	last := func(name string) (text string, at yamltree.Position) {
		for _, file := range slices.Backward(files) {
			if file.body != nil && file.isMerged && file.body.Attributes[name] != nil {
				at = yamltree.Position{File: file.name, Line: file.body.Attributes[name].NameRange.Start.Line}
				return file.scope.text(file.body, name), at
			}
		}
		return "", at
	}
	program, at := last(binaryAttribute)
	if tools.engine = engineIn(program); tools.engine == "" && at.File != "" {
		f.warnOfUnknownEngine(dir, at)
	}
	tools.engineVersion, _ = last("terraform_version_constraint")
	tools.terragruntVersion, _ = last("terragrunt_version_constraint")
	return tools
}

// warnOfToolsInJSON is for a unit in JSON, which is not evaluated.
func (f *finder) warnOfToolsInJSON(d *folder) {
	if !d.has(tfconfig.UnitJSONFile) {
		return
	}
	file := path.Join(d.dir, tfconfig.UnitJSONFile)
	text, _ := fs.ReadFile(f.tree, file) // The run reports a file that cannot be read.
	if bytes.Contains(text, []byte(binaryAttribute)) {
		f.warnOfUnknownEngine(d.dir, yamltree.Position{File: file})
	}
}

// warnOfUnknownEngine speaks once of a file that many units include.
func (f *finder) warnOfUnknownEngine(dir string, at yamltree.Position) {
	problem := rendering.Problem{Severity: api.SeverityWarning, At: at, Message: binaryAttribute +
		" is left out, because it does not plainly name terraform or tofu: check terraform.engine"}
	if f.selects(dir) && !slices.Contains(f.Problems, problem) {
		f.Problems = append(f.Problems, problem)
	}
}

func (d *folder) useTools(root *Root, tools unitTools) {
	root.requiredVersion = cmp.Or(root.requiredVersion, tools.engineVersion)
	d.useEngine(root, tools.engine)
	root.Terraform.Version = cmp.Or(exact(tools.engineVersion), root.Terraform.Version)
	if version := cmp.Or(exact(tools.terragruntVersion), d.pins["terragrunt"]); version != "" {
		root.Terraform.Terragrunt = &api.Terragrunt{Version: version}
	}
}
