package discovery

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// scope evaluates what can be known without running anything: locals, and the functions that compute paths.
type scope struct{ *hcl.EvalContext }

func (f *finder) scopeOf(body *hclsyntax.Body, unitDir, fileDir string) scope {
	absolute := func(dir string) string { return path.Join(repositoryRoot, dir) }
	relative := func(from, to string) string {
		between, _ := filepath.Rel(absolute(from), absolute(to)) // Both are absolute.
		return filepath.ToSlash(between)
	}
	s := scope{&hcl.EvalContext{Functions: map[string]function.Function{
		"get_repo_root":      constant(repositoryRoot),
		"get_terragrunt_dir": constant(absolute(unitDir)), "get_original_terragrunt_dir": constant(absolute(unitDir)),
		"get_parent_terragrunt_dir": constant(absolute(fileDir)), "get_path_from_repo_root": constant(unitDir),
		"get_path_to_repo_root":      constant(relative(unitDir, ".")),
		"path_relative_to_include":   constant(relative(fileDir, unitDir)),
		"path_relative_from_include": constant(relative(unitDir, fileDir)),
		"dirname":                    textFunction(path.Dir), "basename": textFunction(path.Base),
		"find_in_parent_folders": textFunction(func(name string) string {
			for dir := unitDir; dir != "."; {
				dir = path.Dir(dir)
				if _, err := fs.Stat(f.tree, path.Join(dir, cmp.Or(name, tfconfig.UnitFile))); err == nil {
					return absolute(path.Join(dir, cmp.Or(name, tfconfig.UnitFile)))
				}
			}
			return ""
		}),
	}}}
	locals, pending := map[string]cty.Value{}, hclsyntax.Attributes{}
	for _, block := range blocksOf(body, "locals") {
		maps.Copy(pending, block.Attributes)
	}
	for range maxLocalPasses {
		s.Variables = map[string]cty.Value{"local": cty.ObjectVal(locals)}
		known := len(locals)
		for name, attribute := range pending {
			if value, ok := s.value(attribute); ok {
				locals[name] = value
				delete(pending, name)
			}
		}
		if len(locals) == known {
			break
		}
	}
	return s
}

// evaluate leaves loops alone, whose cost a small file could make huge.
func (s scope) evaluate(attribute *hclsyntax.Attribute) (cty.Value, bool) {
	loops := hclsyntax.VisitAll(attribute.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if _, isLoop := node.(*hclsyntax.ForExpr); isLoop {
			return hcl.Diagnostics{{Severity: hcl.DiagError}}
		}
		return nil
	})
	if loops.HasErrors() {
		return cty.NilVal, false
	}
	value, problems := attribute.Expr.Value(s.EvalContext)
	return value, !problems.HasErrors() && value.IsWhollyKnown()
}

// value is only ever a boolean or a short string.
func (s scope) value(attribute *hclsyntax.Attribute) (cty.Value, bool) {
	value, ok := s.evaluate(attribute)
	if !ok || value.IsNull() {
		return cty.NilVal, false
	}
	return value, value.Type() == cty.Bool || (value.Type() == cty.String && len(value.AsString()) <= 1024)
}

// text is empty when the attribute is absent, or its value cannot be known.
func (s scope) text(body *hclsyntax.Body, name string) string {
	if body.Attributes[name] == nil {
		return ""
	}
	switch value, ok := s.value(body.Attributes[name]); {
	case !ok:
		return ""
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True())
	default:
		return value.AsString()
	}
}

func constant(value string) function.Function {
	return textFunction(func(string) string { return value })
}

// textFunction is given its first argument, or empty without one.
func textFunction(compute func(string) string) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.String}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(compute(append(args, cty.StringVal(""))[0].AsString())), nil
		},
	})
}
