package discovery

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	// repositoryRoot stands for the root in the paths that expressions compute.
	repositoryRoot = "/repository"
	maxStackDepth  = 8
	maxStackBlocks = 10 * MaxRoots
	// maxLocalPasses bounds how long a chain of locals is followed.
	maxLocalPasses = 8
)

// parseTerragrunt returns nil for a file that is missing or broken.
func (f *finder) parseTerragrunt(file string) *hclsyntax.Body {
	body, known := f.terragrunt[file]
	in := f.folders[path.Dir(file)]
	if known || in == nil || !in.has(path.Base(file)) {
		return body
	}
	text, err := fs.ReadFile(f.tree, file)
	if err == nil {
		if parsed, problems := tfconfig.ParseTerragrunt(file, text); problems.HasErrors() {
			err = problems
		} else {
			body, _ = parsed.Body.(*hclsyntax.Body)
		}
	}
	if f.terragrunt[file] = body; err != nil {
		f.reportFault(in, file, err)
	}
	return body
}

func (f *finder) readTerragrunt(d *folder) {
	if d.has(tfconfig.StackFile) {
		f.hasUnits, d.stackUnits = true, f.readStack(d, d.dir, d.dir, 0)
	}
	body := f.parseTerragrunt(path.Join(d.dir, tfconfig.UnitFile))
	if f.hasUnits = f.hasUnits || (d.isUnit() && !exampleFolder.MatchString(d.dir)); body == nil {
		return
	}
	scope := f.scopeOf(body, d.dir, d.dir)
	for _, include := range blocksOf(body, "include") {
		d.includes = true
		if file, local := inRepository(d.dir, scope.text(include, "path")); local {
			if path.Base(file) == tfconfig.UnitFile {
				f.markUsed(path.Dir(file), d, "it is included by "+d.dir)
			}
			if included := f.parseTerragrunt(file); included != nil {
				f.readSource(d, included, f.scopeOf(included, d.dir, path.Dir(file)))
			}
		}
	}
	f.readSource(d, body, scope)
	d.usesValues = usesValues(body)
}

func usesValues(body *hclsyntax.Body) (uses bool) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		traversal, ok := node.(*hclsyntax.ScopeTraversalExpr)
		uses = uses || (ok && traversal.Traversal.RootName() == "values")
		return nil
	})
	return uses
}

func (f *finder) readSource(d *folder, body *hclsyntax.Body, scope scope) {
	d.placesState = d.placesState || placesState(body)
	for _, block := range blocksOf(body, "terraform") {
		if block.Attributes["source"] == nil {
			continue
		}
		source, _, _ := strings.Cut(scope.text(block, "source"), "?")
		d.source = cmp.Or(source, "unknown")
		if module, local := inRepository(d.dir, source); local && f.folders[module] != nil {
			d.source = module
			f.markUsed(module, d, "it is the module of the Terragrunt unit "+d.dir)
		}
	}
}

// readStack returns the units that the stack file in template would generate, were it in dir.
func (f *finder) readStack(owner *folder, template, dir string, depth int) (units []Root) {
	file := path.Join(template, tfconfig.StackFile)
	body := f.parseTerragrunt(file)
	if body == nil {
		if in := f.folders[template]; in != owner && in.fault != nil && !f.selects(template) {
			f.reportFault(owner, file, in.fault)
		}
		return nil
	}
	owner.usesValues = owner.usesValues || (depth == 0 && usesValues(body))
	scope := f.scopeOf(body, dir, dir)
	for _, block := range body.Blocks {
		if block.Type != "unit" && block.Type != "stack" {
			continue
		}
		f.stackBlocks++
		at := yamltree.Position{File: file, Line: block.TypeRange.Start.Line}
		written, _, _ := strings.Cut(scope.text(block.Body, "source"), "?")
		source, local := inRepository(template, written)
		if local = local && f.folders[source] != nil; local {
			f.markUsed(source, owner, "it is a template of the stack "+owner.dir)
		}
		name := scope.text(block.Body, "path")
		target := path.Join(dir, tfconfig.StackDir, name)
		if scope.text(block.Body, "no_dot_terragrunt_stack") == "true" {
			target = path.Join(dir, name)
		}
		switch {
		case name == "" || !fs.ValidPath(target) || (block.Type == "stack" && !local) || depth == maxStackDepth:
			f.report(api.SeverityWarning, at, "skipped, because only Terragrunt can tell which units this makes: "+
				"write their Workspaces")
			f.Undecided = append(f.Undecided, path.Join(owner.dir, tfconfig.StackDir))
		case f.stackBlocks > maxStackBlocks:
			f.reportFault(owner, file, fmt.Errorf("the stacks expand to more than %d units", maxStackBlocks))
			return nil
		case block.Type == "stack":
			if units = append(units, f.readStack(owner, source, target, depth+1)...); owner.broken {
				return nil
			}
		default:
			unit := owner.root()
			unit.Dir, unit.IsUnit, unit.At, unit.likeness = target, true, at,
				likenessOf(written+name, []string{written})
			if version := owner.pins["terragrunt"]; version != "" {
				unit.Terraform.Terragrunt = &api.Terragrunt{Version: version}
			}
			units = append(units, unit)
			f.markUsed(target, owner, "it is generated by the stack "+owner.dir)
		}
	}
	return units
}

func blocksOf(body *hclsyntax.Body, kind string) (bodies []*hclsyntax.Body) {
	for _, block := range body.Blocks {
		if block.Type == kind {
			bodies = append(bodies, block.Body)
		}
	}
	return bodies
}

// inRepository resolves a path that a file in dir gives.
func inRepository(dir, given string) (inside string, ok bool) {
	if rest, absolute := strings.CutPrefix(given, repositoryRoot+"/"); absolute {
		dir, given = ".", "./"+rest
	}
	inside = path.Join(dir, given)
	return inside, given != "" && !path.IsAbs(given) && fs.ValidPath(inside)
}
