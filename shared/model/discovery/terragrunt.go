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
	"github.com/magos-serverless/magos/shared/model/resemblance"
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
	f.hasUnits = f.hasUnits || (d.isUnit() && !exampleFolder.MatchString(d.dir))
	files := f.filesOfUnit(d.dir, d.dir)
	if len(files) == 0 {
		f.warnOfToolsInJSON(d)
		return
	}
	own := files[len(files)-1]
	for _, file := range files {
		if file != own && path.Base(file.name) == tfconfig.UnitFile {
			f.markUsed(path.Dir(file.name), d, "it is included by "+d.dir)
		}
		if file.body != nil {
			f.readSource(d, file.body, file.scope)
		}
	}
	d.includes, d.usesValues = len(blocksOf(own.body, "include")) > 0, usesValues(own.body)
	d.tools = f.toolsOf(d.dir, files)
}

// unitFile is one of the files that configure a unit. Its body is nil if it is missing or broken.
type unitFile struct {
	name  string
	body  *hclsyntax.Body
	scope scope
	// isMerged is false for an include that is there only to be referred to.
	isMerged bool
}

// filesOfUnit returns what the unit's file in template includes, and then that file, as they would be read in dir.
func (f *finder) filesOfUnit(template, dir string) (files []unitFile) {
	own := unitFile{name: path.Join(template, tfconfig.UnitFile), isMerged: true}
	if own.body = f.parseTerragrunt(own.name); own.body == nil {
		return nil
	}
	own.scope = f.scopeOf(own.body, dir, dir)
	for _, include := range blocksOf(own.body, "include") {
		name, local := inRepository(dir, own.scope.text(include, "path"))
		if !local {
			continue
		}
		file := unitFile{
			name: name, body: f.parseTerragrunt(name), isMerged: own.scope.text(include,
				"merge_strategy") != "no_merge",
		}
		if file.body != nil {
			file.scope = f.scopeOf(file.body, dir, path.Dir(name))
		}
		files = append(files, file)
	}
	return append(files, own)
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
		d.hasArguments = d.hasArguments || len(blocksOf(block, "extra_arguments")) > 0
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
				resemblance.Of(written+name, []string{written})
			var files []unitFile
			if local {
				files = f.filesOfUnit(source, target)
			}
			owner.useTools(&unit, f.toolsOf(owner.dir, files))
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
