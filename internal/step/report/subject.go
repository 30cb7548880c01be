package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// maxLocatedFile is the size up to which a file is searched for its blocks.
const maxLocatedFile = 1 << 20

// Subject is what a check was given. It completes a finding that names only a resource, a file or a line of the plan.
type Subject struct {
	// PlanJSON is the very text of MAGOS_PLAN_JSON.
	PlanJSON []byte
	// Source may be nil. Module is the root module's folder in it.
	Source fs.FS
	Module string

	// These are filled when first needed.
	addresses map[string]bool
	planLines [][]byte
	blocks    map[string][]block
}

// block is a resource, a data source or a module call.
type block struct {
	address     string
	first, last int32
}

var (
	addressLine   = regexp.MustCompile(`^\s*"address": (".*"),?$`)
	addressInText = regexp.MustCompile(`[\w-]+(\[[^\]]*\])?(\.[\w-]+(\[[^\]]*\])?)+`)
	// blockOfAddress finds the root module's block that an instance comes from.
	blockOfAddress = regexp.MustCompile(`^(data\.)?[\w-]+\.[\w-]+`)
)

func (s *Subject) locate(found result) result {
	if file := s.inSource(found.file); path.Base(found.file) == step.PlanFile && file == "" {
		found.resource = cmp.Or(found.resource, s.resourceAtLineOfPlan(found.line))
		found.file, found.line = "", 0
	} else if file != "" {
		found.file, found.resource = file, cmp.Or(found.resource, s.blockAt(file, found.line))
	}
	if found.resource == "" && found.file == "" {
		found.resource = s.onlyResourceIn(found.message)
	}
	if found.file == "" && found.resource != "" {
		found.file, found.line = s.declarationOf(found.resource)
	}
	return found
}

// inSource gives the path from the source's root, or "". Each tool has its own idea of what a path starts from.
func (s *Subject) inSource(uri string) string {
	if parsed, err := url.Parse(uri); err == nil {
		uri = parsed.Path
	}
	if uri == "" || s.Source == nil {
		return ""
	}
	var candidates []string
	for rest, isInside := "/"+uri, true; isInside; {
		if _, rest, isInside = strings.Cut(rest, "/"+step.SourceDir+"/"); isInside {
			candidates, rest = append(candidates, rest), "/"+rest
		}
	}
	for _, candidate := range append(candidates, path.Join(s.moduleDir(), uri), uri) {
		candidate = strings.TrimPrefix(path.Clean(candidate), "/")
		if _, err := fs.Stat(s.Source, candidate); err == nil {
			return candidate
		}
	}
	return ""
}

func (s *Subject) moduleDir() string { return path.Clean("./" + s.Module) }

func (s *Subject) isInPlan(address string) bool {
	if s.addresses == nil {
		var plan struct {
			Changes []struct{ Address string } `json:"resource_changes"`
		}
		_ = json.Unmarshal(s.PlanJSON, &plan) // Without it, findings only lack their resource.
		s.addresses = map[string]bool{}
		for _, change := range plan.Changes {
			s.addresses[change.Address] = true
		}
	}
	return s.addresses[address]
}

// resourceAtLineOfPlan relies on the form that ForCheck gives a plan: each resource begins with its address.
func (s *Subject) resourceAtLineOfPlan(line int32) (address string) {
	if s.planLines == nil {
		s.planLines = bytes.Split(s.PlanJSON, []byte("\n"))
	}
	for _, text := range slices.Backward(s.planLines[:min(int(line)+1, len(s.planLines))]) {
		match := addressLine.FindSubmatch(text)
		if match != nil && json.Unmarshal(match[1], &address) == nil && s.isInPlan(address) {
			return address
		}
	}
	return ""
}

func (s *Subject) onlyResourceIn(message string) string {
	named := slices.DeleteFunc(addressInText.FindAllString(message, -1),
		func(address string) bool { return !s.isInPlan(address) })
	if named = slices.Compact(named); len(named) != 1 {
		return ""
	}
	return named[0]
}

func (s *Subject) blockAt(file string, line int32) string {
	for _, block := range s.blocksOf(file) {
		if block.first <= line && line <= block.last {
			return block.address
		}
	}
	return ""
}

func (s *Subject) declarationOf(address string) (file string, line int32) {
	if s.Source == nil {
		return "", 0
	}
	wanted := blockOfAddress.FindString(address)
	entries, _ := fs.ReadDir(s.Source, s.moduleDir()) // Without them, findings only lack their file.
	for _, entry := range entries {
		file := path.Join(s.moduleDir(), entry.Name())
		for _, block := range s.blocksOf(file) {
			if block.address == wanted {
				return file, block.first
			}
		}
	}
	return "", 0
}

func (s *Subject) blocksOf(file string) []block {
	if s.blocks == nil {
		s.blocks = map[string][]block{}
	}
	if _, wasRead := s.blocks[file]; !wasRead {
		s.blocks[file] = readBlocks(s.Source, file)
	}
	return s.blocks[file]
}

func readBlocks(source fs.FS, file string) (blocks []block) {
	info, err := fs.Stat(source, file)
	isNative := path.Ext(file) == ".tf" || path.Ext(file) == ".tofu"
	if err != nil || !isNative || !info.Mode().IsRegular() || info.Size() > maxLocatedFile {
		return nil
	}
	text, _ := fs.ReadFile(source, file) // What can be parsed of it will do.
	parsed, _ := tfconfig.Parse(file, text)
	if parsed == nil {
		return nil
	}
	for _, found := range parsed.Body.(*hclsyntax.Body).Blocks {
		prefix, hasAddress := map[string]string{"resource": "", "data": "data.", "module": "module."}[found.Type]
		if lines := found.Range(); hasAddress {
			blocks = append(blocks,
				block{prefix + strings.Join(found.Labels, "."), int32(lines.Start.Line), int32(lines.End.Line)})
		}
	}
	return blocks
}
