package tfconfig

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var (
	asksForNames = regexp.MustCompile(`\b(fileset|fileexists)\s*\(|"external"\s*:`)
	forgives     = regexp.MustCompile(`\b(try|can)\s*\(`)
	readsFile    = regexp.MustCompile(`\b(file\w*|templatefile)\s*\(`)

	ownFolder = &hcl.EvalContext{Variables: map[string]cty.Value{
		"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal("."), "root": cty.StringVal(".")}),
	}}
)

// MayProbeElsewhere reports a file of configuration, or a template, that can ask whether a file exists outside its
// module's folder, and go on either way. Such a question opens nothing, so it cannot be observed.
func MayProbeElsewhere(name string, text []byte) bool {
	if !bytes.Contains(text, []byte("file")) && !bytes.Contains(text, []byte("external")) {
		return false
	}
	if IsConfigFile(name) && !strings.HasSuffix(name, ".json") {
		file, problems := Parse(name, text)
		return problems.HasErrors() || probes(file.Body.(*hclsyntax.Body), false)
	}
	isTemplate := IsConfigFile(name) || bytes.Contains(text, []byte("${")) || bytes.Contains(text, []byte("%{"))
	return isTemplate && (asksForNames.Match(text) || forgives.Match(text) && readsFile.Match(text))
}

// probes takes any function that reads a file for a question where its failure is forgiven.
func probes(within hclsyntax.Node, isForgiven bool) (found bool) {
	_ = hclsyntax.VisitAll(within, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			runsProgram := len(node.Labels) == 2 && node.Labels[0] == "external"
			found = found || runsProgram
		case *hclsyntax.FunctionCallExpr:
			switch name := strings.TrimPrefix(node.Name, "core::"); {
			case name == "try" || name == "can":
				found = found || !isForgiven && probes(node, true)
			case name == "fileset" || name == "fileexists" || isForgiven && strings.HasPrefix(name, "file"):
				found = found || !staysInOwnFolder(node.Args)
			case name == "templatefile":
				found = found || isForgiven // It would forgive the template's own calls too.
			}
		}
		return nil
	})
	return found
}

func staysInOwnFolder(paths []hclsyntax.Expression) bool {
	for _, path := range paths {
		value, problems := path.Value(ownFolder)
		if problems.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() ||
			strings.Contains(value.AsString(), "..") {
			return false
		}
	}
	return true
}
