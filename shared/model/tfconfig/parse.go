package tfconfig

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

const (
	// MaxTerragruntBytes is the size of the largest Terragrunt file that is read.
	MaxTerragruntBytes = 1 << 20
	// maxNesting keeps the parser, which recurses, within its stack.
	maxNesting = 2000
)

// The files that make a folder a Terragrunt unit or stack.
const (
	UnitFile     = "terragrunt.hcl"
	UnitJSONFile = "terragrunt.hcl.json"
	StackFile    = "terragrunt.stack.hcl"
	// StackDir is where Terragrunt puts a stack's units.
	StackDir = ".terragrunt-stack"
	// CacheDir is where it copies a unit's module.
	CacheDir = ".terragrunt-cache"
)

// Parse reads a file in native syntax or, going by its name, in JSON.
func Parse(name string, text []byte) (*hcl.File, hcl.Diagnostics) {
	depth := 0
	for offset, char := range text {
		if depth += nesting[char]; depth > maxNesting {
			return nil, faultAt(name, text, offset, "Nested too deeply",
				fmt.Sprintf("The limit is %d open brackets.", maxNesting))
		}
		depth = max(depth, 0)
	}
	if strings.HasSuffix(name, ".json") {
		return hcljson.Parse(text, name)
	}
	return hclsyntax.ParseConfig(text, name, hcl.InitialPos)
}

var nesting = [256]int{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

// ParseTerragrunt is Parse with a limit on the size.
func ParseTerragrunt(name string, text []byte) (*hcl.File, hcl.Diagnostics) {
	if len(text) > MaxTerragruntBytes {
		return nil, faultAt(name, text, MaxTerragruntBytes, "File too large", fmt.Sprintf(
			"It passes the limit of %d MiB here. Move its data to a file that it reads.", MaxTerragruntBytes>>20))
	}
	return Parse(name, text)
}

func faultAt(name string, text []byte, offset int, summary, detail string) hcl.Diagnostics {
	at := hcl.Pos{Line: 1 + bytes.Count(text[:offset], []byte("\n")), Column: 1, Byte: offset}
	return hcl.Diagnostics{{
		Severity: hcl.DiagError, Summary: summary, Detail: detail,
		Subject: &hcl.Range{Filename: name, Start: at, End: at},
	}}
}

// Attribute returns one attribute of a body, or nil.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// StepName is the name in .name or ["name"], or empty for any other step.
func StepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}
