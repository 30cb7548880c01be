package flow

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var (
	typeAndName = []string{"type", "name"}
	fileSchema  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "locals"}, {Type: "variable", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}}, {Type: "output", LabelNames: []string{"name"}},
		{Type: "resource", LabelNames: typeAndName}, {Type: "data", LabelNames: typeAndName},
		{Type: "ephemeral", LabelNames: typeAndName},
	}}
	// engineArguments steer the engine, or let it log in. Nothing keeps their values.
	engineArguments = []string{"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "connection"}
)

// Read reads the root module in a folder, and the modules that init has listed in dataDir. If any cannot be read,
// a value may reach anything.
func Read(root, dataDir string, engine api.Engine) *Graph {
	var installed struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	_ = json.Unmarshal(text, &installed) // A module that is called and not listed is missed below.
	r := &reader{Graph: &Graph{}, engine: engine, dirs: map[string]string{}}
	for _, module := range installed.Modules {
		if r.dirs[module.Key] = module.Dir; !filepath.IsAbs(module.Dir) {
			r.dirs[module.Key] = filepath.Join(root, module.Dir)
		}
	}
	r.dirs[""] = root
	r.module(scope{})
	return r.Graph
}

type reader struct {
	*Graph
	engine api.Engine
	// dirs has each module's folder, by its key.
	dirs map[string]string
}

// scope is where an expression stands.
type scope struct {
	// calls are the names of the module calls that lead to it.
	calls []string
	file  []byte
	// iterators have what each and the dynamic blocks' variables stand for.
	iterators map[string][]string
}

// address is empty for the root module, and otherwise ends in a dot.
func (s scope) address() (address string) {
	for _, call := range s.calls {
		address += "module." + call + "."
	}
	return address
}

func (s scope) name(parts ...string) string {
	return strings.Join(s.calls, "/") + "|" + strings.Join(parts, ".")
}

func (s scope) iterating(variable string, over *hcl.Attribute) scope {
	if over != nil {
		refs := s.rule(over.Expr).refs
		s.iterators = maps.Collect(maps.All(s.iterators))
		s.iterators[variable] = refs
	}
	return s
}

func (r *reader) module(s scope) {
	dir, known := r.dirs[strings.Join(s.calls, ".")]
	if !known {
		r.opaque = true
		return
	}
	files, err := tfconfig.Files(os.DirFS(dir), ".", r.engine)
	r.opaque = r.opaque || err != nil
	first, calls, ignored := len(r.rules), map[string]bool{}, map[string]string{}
	for _, name := range files {
		s.file, err = os.ReadFile(filepath.Join(dir, name))
		file, problems := tfconfig.Parse(name, s.file)
		if err != nil || problems.HasErrors() {
			r.opaque = true
			return
		}
		content, _, _ := file.Body.PartialContent(fileSchema)
		for _, block := range content.Blocks {
			switch r.block(s, block); block.Type {
			case "module":
				calls[block.Labels[0]] = true
			case "resource": // An override file may hold the lifecycle block.
				ignored[s.name(block.Labels...)] += ignoredText(s, block.Body)
			}
		}
	}
	for _, rule := range r.rules[first:] {
		if text := ignored[rule.owner]; text != "" {
			argument, _, _ := strings.Cut(rule.sink.Path, ".")
			rule.sink.Ignored = rule.sink.Ignored || Mentions(text, argument)+Mentions(text, "all") > 0
		}
	}
	for _, call := range slices.Sorted(maps.Keys(calls)) {
		r.module(scope{calls: append(slices.Clone(s.calls), call)})
	}
}

func ignoredText(s scope, body hcl.Body) (text string) {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}})
	for _, block := range content.Blocks {
		if list := tfconfig.Attribute(block.Body, "ignore_changes"); list != nil {
			text += string(list.Expr.Range().SliceBytes(s.file)) + " "
		}
	}
	return text
}

func (r *reader) block(s scope, block *hcl.Block) {
	s = s.iterating("each", tfconfig.Attribute(block.Body, "for_each"))
	eachArgument(s, block.Body, "", func(s scope, path string, expr hcl.Expression) {
		switch top, _, _ := strings.Cut(path, "."); {
		case block.Type == "locals":
			r.define(s, s.name("local", path), expr)
		case block.Type == "variable" && path == "default":
			r.define(s, s.name("var", block.Labels[0]), expr)
		case block.Type == "terraform" && top == "encryption":
			rule := s.rule(expr)
			rule.sink = &Sink{Resource: Encryption}
			r.rules = append(r.rules, rule)
		case block.Type == "output" && path == OutputValue:
			r.output(s, block.Labels[0], expr)
		case slices.Contains(engineArguments, top) || strings.HasPrefix(path, "provisioner.connection."):
		case block.Type == "module":
			r.define(s, scope{calls: append(slices.Clone(s.calls), block.Labels[0])}.name("var", path), expr)
		case block.Type == "resource":
			r.argument(s, block.Labels, path, expr)
		case block.Type == "data" || block.Type == "ephemeral":
			rule := s.rule(expr)
			rule.target, rule.runsProgram = s.name(block.Type, block.Labels[0], block.Labels[1]),
				block.Labels[0] == "external"
			isFile := strings.HasPrefix(block.Labels[0], "local_")
			rule.readsFile = rule.readsFile || (isFile && mayBeElsewhere(rule.text))
			r.rules = append(r.rules, rule)
		}
	})
}

// define keeps the members of an object apart, so that a password does not taint the name beside it.
func (r *reader) define(s scope, target string, expr hcl.Expression) {
	object, isObject := expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		rule := s.rule(expr)
		rule.target = target
		r.rules = append(r.rules, rule)
		return
	}
	for _, item := range object.Items {
		if key := hcl.ExprAsKeyword(item.KeyExpr); key != "" {
			r.define(s, target+"."+key, item.ValueExpr)
			continue
		}
		// Under a key that is not plain, the value may be any member.
		for _, part := range []hcl.Expression{item.KeyExpr, item.ValueExpr} {
			rule := s.rule(part)
			rule.target = target
			r.rules = append(r.rules, rule)
		}
	}
}

func (r *reader) output(s scope, name string, expr hcl.Expression) {
	if depth := len(s.calls); depth > 0 {
		r.define(s, scope{calls: s.calls[:depth-1]}.name("module", s.calls[depth-1], name), expr)
		return
	}
	rule := s.rule(expr)
	rule.sink = &Sink{Resource: OutputPrefix + name, Path: OutputValue}
	r.rules = append(r.rules, rule)
}

func (r *reader) argument(s scope, labels []string, path string, expr hcl.Expression) {
	top, _, _ := strings.Cut(path, ".")
	rule := s.rule(expr)
	rule.owner, rule.runsProgram = s.name(labels...), top == "provisioner"
	// In JSON a nested block looks like an object, so its write-only arguments have no path.
	_, isNative := expr.(hclsyntax.Expression)
	hidesWriteOnly := !isNative && strings.Contains(rule.text, `_wo"`)
	rule.sink = &Sink{
		Resource: s.address() + strings.Join(labels, "."), Path: path, Ignored: rule.runsProgram || hidesWriteOnly,
	}
	if rule.sink.WriteOnly() == "" {
		rule.target = rule.owner + "." + top
	}
	r.rules = append(r.rules, rule)
}

// eachArgument visits the arguments of a body and of its nested blocks, dynamic or not.
func eachArgument(s scope, body hcl.Body, prefix string, visit func(s scope, path string, expr hcl.Expression)) {
	attributes, _ := body.JustAttributes() // Nested blocks are reported, and are read below.
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		visit(s, prefix+name, attributes[name].Expr)
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return
	}
	for _, block := range native.Blocks {
		if block.Type != "dynamic" || len(block.Labels) == 0 {
			eachArgument(s, block.Body, prefix+block.Type+".", visit)
			continue
		}
		iterator := block.Labels[0]
		if named := tfconfig.Attribute(block.Body, "iterator"); named != nil {
			iterator = hcl.ExprAsKeyword(named.Expr)
		}
		for _, content := range block.Body.Blocks {
			eachArgument(s.iterating(iterator, tfconfig.Attribute(block.Body, "for_each")), content.Body,
				prefix+block.Labels[0]+".", visit)
		}
	}
}
