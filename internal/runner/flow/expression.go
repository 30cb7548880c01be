package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var (
	fileCall = regexp.MustCompile(`\b(?:template)?file(?:base64)?(?:md5|sha\d+)?\s*\(\s*([^\n]{0,24})`)
	// inModule matches the start of a path that stays beside the configuration.
	inModule = regexp.MustCompile(`^\\?"?(\$\{\s*)?path\.|^\\?"[\w.]`)
)

func mayBeElsewhere(path string) bool { return !inModule.MatchString(path) }

// rule describes an expression, and leaves its target to the caller.
func (s scope) rule(expr hcl.Expression) rule {
	found := rule{text: string(expr.Range().SliceBytes(s.file))}
	for _, call := range fileCall.FindAllStringSubmatch(found.text, -1) {
		found.readsFile = found.readsFile || mayBeElsewhere(call[1])
	}
	afterIndex := attributesAfterIndexes(expr)
	for _, traversal := range expr.Variables() {
		if refs, isIterator := s.iterators[traversal.RootName()]; isIterator {
			found.refs = append(found.refs, refs...)
		} else {
			found.refs = append(found.refs, s.name(stepsOf(traversal, afterIndex[traversal.SourceRange()])...))
		}
	}
	return found
}

// stepsOf names what a reference leads to, as far as that is plain, and without the key of an instance.
func stepsOf(traversal, afterIndex hcl.Traversal) (steps []string) {
	instanceAt := 2
	switch traversal.RootName() {
	case "var", "local":
		instanceAt = -1
	case "data", "ephemeral":
		instanceAt = 3
	}
	if len(traversal) == instanceAt {
		traversal = slices.Concat(traversal, hcl.Traversal{hcl.TraverseIndex{}}, afterIndex)
	}
	for at, step := range traversal {
		if _, isIndex := step.(hcl.TraverseIndex); isIndex && at == instanceAt {
			continue
		}
		name := tfconfig.StepName(step)
		if name == "" || strings.Contains(name, ".") {
			break
		}
		steps = append(steps, name)
	}
	return steps
}

// attributesAfterIndexes finds the id of a.b[count.index].id and of a.b[*].id, by where a.b stands.
func attributesAfterIndexes(expr hcl.Expression) map[hcl.Range]hcl.Traversal {
	found := map[hcl.Range]hcl.Traversal{}
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
			switch node := node.(type) {
			case *hclsyntax.RelativeTraversalExpr:
				if index, isIndex := node.Source.(*hclsyntax.IndexExpr); isIndex {
					found[index.Collection.Range()] = node.Traversal
				}
			case *hclsyntax.SplatExpr:
				if each, isPlain := node.Each.(*hclsyntax.RelativeTraversalExpr); isPlain && each.Source == node.Item {
					found[node.Source.Range()] = each.Traversal
				}
			}
			return nil
		})
	}
	return found
}
