// Package tfconfig reads a folder of Terraform or OpenTofu configuration, without running anything.
package tfconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// ErrSyntax marks a configuration that cannot be parsed. The engine explains such a fault better.
var ErrSyntax = errors.New("the configuration cannot be read")

// Declarations are what one folder's configuration says of itself.
type Declarations struct {
	Variables map[string]Variable
	Outputs   []string
	// Backend is the backend's type, "cloud" for a cloud block, or empty. BackendSettings names what it sets.
	Backend         string
	BackendSettings []string
	// WorkspaceSelector is what a cloud block or a remote backend finds its workspaces by: name, tags or prefix.
	WorkspaceSelector string
	// BackendFile is the path of the file whose block is in force.
	BackendFile string
	// Encryption is a hash of the files that configure OpenTofu's encryption, or empty.
	Encryption      string
	RequiredVersion string
	// LocalModules are the paths of the modules that it calls in the same source.
	LocalModules []string
	// Resources has the address of each resource and module call.
	Resources []string
	// Text is that of all its files.
	Text []byte

	Empty, ConfiguresProvider bool
	// Opaque is true when the configuration may read files outside its folder in ways that cannot be followed.
	Opaque bool
}

// Variable is an input variable.
type Variable struct {
	// Type is cty.NilType when none is declared.
	Type cty.Type
	// Defaults are those of the type's optional attributes.
	Defaults              *typeexpr.Defaults
	Ephemeral, HasDefault bool
}

// UsesWorkspace reports whether the configuration mentions the name of the engine's workspace.
func (d Declarations) UsesWorkspace() bool { return workspaceName.Match(d.Text) }

// ClimbsOut reports text that may hold a path which leads out of its folder.
func ClimbsOut(text []byte) bool { return upwards.Match(text) }

// Ephemeral names the variables that no plan stores.
func (d Declarations) Ephemeral() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Variables)), func(name string) bool {
		return !d.Variables[name].Ephemeral
	})
}

var (
	configFile    = regexp.MustCompile(`^([^.].*)\.(tf|tofu)(\.json)?$`)
	overrideFile  = regexp.MustCompile(`(^|_)override\.(tf|tofu)(\.json)?$`)
	workspaceName = regexp.MustCompile(`\b(terraform|tofu)\.workspace\b`)
	// upwards finds ".." as a path segment, and the functions that can climb without it.
	upwards = regexp.MustCompile(`(^|[^.\w])\.\.($|[^.\w])|\bdirname\s*\(`)

	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "variable", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}}, {Type: "output", LabelNames: []string{"name"}},
		{Type: "provider", LabelNames: []string{"name"}}, {Type: "resource", LabelNames: []string{"type", "name"}},
	}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}, {Type: "encryption"},
		{Type: "state_store", LabelNames: []string{"type"}},
	}}
)

// Read reads the configuration in a folder, as an engine would.
func Read(tree fs.FS, dir string, engine api.Engine) (Declarations, error) {
	declared := Declarations{Variables: map[string]Variable{}, Empty: true}
	files, err := Files(tree, dir, engine)
	if err != nil {
		return declared, err
	}
	for _, name := range files {
		text, err := fs.ReadFile(tree, path.Join(dir, name))
		if err != nil {
			return declared, fmt.Errorf("%q is a broken link or leads outside the source: %w", path.Join(dir, name),
				errors.Unwrap(err))
		}
		if problems := declared.read(path.Join(dir, name), text); problems.HasErrors() {
			return declared, fmt.Errorf("%w: %w", ErrSyntax, problems)
		}
	}
	return declared, nil
}

// IsConfigFile reports a name that either engine would load.
func IsConfigFile(name string) bool { return configFile.MatchString(name) }

// Files lists the files that the engine would load, in its order: override files come last.
func Files(tree fs.FS, dir string, engine api.Engine) ([]string, error) {
	entries, err := fs.ReadDir(tree, dir)
	if err != nil {
		return nil, fmt.Errorf("read the module's folder: %w", err)
	}
	exists := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	var primary, overrides []string
	for _, entry := range entries {
		parts := configFile.FindStringSubmatch(entry.Name())
		switch {
		case parts == nil || entry.IsDir():
		case engine != api.EngineOpenTofu && parts[2] == "tofu":
		case engine == api.EngineOpenTofu && parts[2] == "tf" && exists(parts[1]+".tofu"+parts[3]):
		case overrideFile.MatchString(entry.Name()):
			overrides = append(overrides, entry.Name())
		default:
			primary = append(primary, entry.Name())
		}
	}
	return append(primary, overrides...), nil
}

func (d *Declarations) read(name string, text []byte) hcl.Diagnostics {
	file, problems := Parse(name, text)
	if problems.HasErrors() {
		return problems
	}
	d.Empty, d.Text = d.Empty && isEmpty(file.Body), append(append(d.Text, text...), '\n')
	content, _, problems := file.Body.PartialContent(fileSchema)
	unexplained := slices.Clone(text)
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			problems = problems.Extend(d.readSettings(block.Body, text))
		case "variable":
			d.Variables[block.Labels[0]] = d.Variables[block.Labels[0]].with(block.Body)
		case "output":
			d.Outputs = append(d.Outputs, block.Labels[0])
		case "provider":
			d.ConfiguresProvider = d.ConfiguresProvider || !onlyAlias(block.Body)
		case "resource":
			d.Resources = append(d.Resources, strings.Join(block.Labels, "."))
		case "module":
			d.Resources = append(d.Resources, "module."+block.Labels[0])
			source, at := constant(block.Body, "source", cty.String)
			if source == cty.NilVal {
				d.Opaque = d.Opaque || !at.Empty()
			} else if address := source.AsString(); strings.HasPrefix(address, "./") ||
				strings.HasPrefix(address, "../") {
				d.LocalModules = append(d.LocalModules, address)
				clear(unexplained[at.Start.Byte:at.End.Byte])
			} else if path.IsAbs(address) {
				d.Opaque = true
			}
		}
	}
	d.Opaque = d.Opaque || upwards.Match(unexplained)
	return problems
}

// bareTypes are the engines' short forms, which HCL itself does not know.
var bareTypes = map[string]cty.Type{"list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType)}

// with adds what a block declares, since an override file may repeat the block.
func (v Variable) with(body hcl.Body) Variable {
	if value, _ := constant(body, "ephemeral", cty.Bool); value != cty.NilVal {
		v.Ephemeral = value.True()
	}
	if declared := Attribute(body, "type"); declared != nil {
		v.Type, v.Defaults, _ = typeexpr.TypeConstraintWithDefaults(declared.Expr) // The engine reports a wrong one.
		if bare, isBare := bareTypes[hcl.ExprAsKeyword(declared.Expr)]; isBare {
			v.Type = bare
		}
	}
	v.HasDefault = v.HasDefault || Attribute(body, "default") != nil
	return v
}

// onlyAlias finds the block with which an old child module says that its caller passes a provider.
func onlyAlias(body hcl.Body) bool {
	attributes, problems := body.JustAttributes()
	return !problems.HasErrors() && len(attributes) == 1 && attributes["alias"] != nil
}

func (d *Declarations) readSettings(body hcl.Body, file []byte) hcl.Diagnostics {
	if value, _ := constant(body, "required_version", cty.String); value != cty.NilVal {
		d.RequiredVersion = value.AsString()
	}
	content, _, problems := body.PartialContent(terraformSchema)
	for _, block := range content.Blocks {
		if block.Type == "encryption" {
			d.Encryption = shorthash.Of(d.Encryption, string(file))
			continue
		}
		d.Backend, d.BackendFile = block.Type, block.DefRange.Filename
		if block.Type == "backend" {
			d.Backend = block.Labels[0]
		}
		settings, _ := block.Body.JustAttributes() // Nested blocks are reported, and do not matter here.
		d.BackendSettings, d.WorkspaceSelector = slices.Collect(maps.Keys(settings)), workspaceSelector(block.Body)
	}
	return problems
}

func workspaceSelector(backend hcl.Body) string {
	content, _, _ := backend.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "workspaces"}}})
	for _, block := range content.Blocks {
		for _, name := range []string{"name", "tags", "prefix"} {
			if Attribute(block.Body, name) != nil {
				return name
			}
		}
	}
	return ""
}

func isEmpty(body hcl.Body) bool {
	if native, ok := body.(*hclsyntax.Body); ok {
		return len(native.Blocks)+len(native.Attributes) == 0
	}
	attributes, problems := body.JustAttributes()
	return len(attributes) == 0 && !problems.HasErrors()
}

// constant returns an attribute's value, or NilVal when it is absent or computed, and where its expression stands.
func constant(body hcl.Body, name string, kind cty.Type) (cty.Value, hcl.Range) {
	attribute := Attribute(body, name)
	if attribute == nil {
		return cty.NilVal, hcl.Range{}
	}
	value, problems := attribute.Expr.Value(&hcl.EvalContext{})
	value, err := convert.Convert(value, kind)
	if problems.HasErrors() || err != nil || value.IsNull() || !value.IsKnown() {
		return cty.NilVal, attribute.Expr.Range()
	}
	return value, attribute.Expr.Range()
}
