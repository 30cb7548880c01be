// Package lockfile reads .terraform.lock.hcl, and changes the hashes in it.
package lockfile

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Name is the file's, in a root module's folder.
const Name = ".terraform.lock.hcl"

// Entry is one provider's block.
type Entry struct {
	Address     string   `hcl:"address,label"`
	Version     string   `hcl:"version"`
	Constraints string   `hcl:"constraints,optional"`
	Hashes      []string `hcl:"hashes,optional"`
}

// Lock has the entries by address.
type Lock map[string]Entry

// Parse takes an empty text for a file that does not exist.
func Parse(text []byte) (Lock, error) {
	var content struct {
		Providers []Entry  `hcl:"provider,block"`
		Rest      hcl.Body `hcl:",remain"`
	}
	file, problems := tfconfig.Parse(Name, text)
	if !problems.HasErrors() {
		problems = gohcl.DecodeBody(file.Body, nil, &content)
	}
	if problems.HasErrors() {
		return nil, problems
	}
	lock := Lock{}
	for _, entry := range content.Providers {
		lock[entry.Address] = entry
	}
	return lock, nil
}

// Same reports locks between which an engine would not rewrite the file.
func (l Lock) Same(other Lock) bool {
	return maps.EqualFunc(l, other, func(a, b Entry) bool {
		return a.Version == b.Version &&
			slices.Equal(slices.Sorted(slices.Values(a.Hashes)), slices.Sorted(slices.Values(b.Hashes)))
	})
}

// WithHashes gives the providers that hashes names those, written as an engine writes them. The text must parse.
func WithHashes(text []byte, hashes map[string][]string) []byte {
	file, _ := hclwrite.ParseConfig(text, Name, hcl.InitialPos)
	for _, block := range file.Body().Blocks() {
		if block.Type() != "provider" {
			continue
		}
		wanted, isNamed := hashes[block.Labels()[0]]
		if isNamed && len(wanted) == 0 {
			block.Body().RemoveAttribute("hashes")
		}
		if len(wanted) == 0 {
			continue
		}
		list := bytes.NewBufferString("[\n")
		for _, hash := range wanted {
			fmt.Fprintf(list, "    %q,\n", hash)
		}
		list.WriteString("  ]")
		block.Body().SetAttributeRaw("hashes", hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: list.Bytes()}})
	}
	return hclwrite.Format(file.Bytes())
}
