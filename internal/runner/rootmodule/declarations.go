package rootmodule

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
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// ErrSyntax marks a configuration that cannot be parsed. The engine explains such a fault better.
var ErrSyntax = errors.New("the configuration cannot be read")

// Declarations are what the runner needs to know of one folder's configuration.
type Declarations struct {
	// Variables maps each input variable to whether it is ephemeral.
	Variables map[string]bool
	// Backend is the backend's type, "cloud" for a cloud block, or empty.
	Backend string
	// Encryption is a hash of the files that configure OpenTofu's encryption, or empty.
	Encryption string

	empty           bool
	backendSettings []string
	localModules    []string
	// opaque is true when the configuration may read files outside its folder in ways that cannot be followed.
	opaque bool
}

// Ephemeral names the variables that no plan stores.
func (d Declarations) Ephemeral() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Variables)), func(name string) bool {
		return !d.Variables[name]
	})
}

var (
	configFile   = regexp.MustCompile(`^([^.].*)\.(tf|tofu)(\.json)?$`)
	overrideFile = regexp.MustCompile(`(^|_)override\.(tf|tofu)(\.json)?$`)
	// upwards finds ".." as a path segment, and the functions that can climb without it.
	upwards = regexp.MustCompile(`(^|[^.\w])\.\.($|[^.\w])|\bdirname\s*\(`)

	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "variable", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}},
	}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}, {Type: "encryption"},
		{Type: "state_store", LabelNames: []string{"type"}},
	}}
)

// Declarations reads the root module as it is now.
func (m *Module) Declarations() (Declarations, error) {
	return m.declarationsIn(m.dir)
}

func (m *Module) declarationsIn(dir string) (Declarations, error) {
	declared := Declarations{Variables: map[string]bool{}, empty: true}
	files, err := m.configFiles(dir)
	if err != nil {
		return declared, err
	}
	for _, name := range files {
		text, err := m.tree.ReadFile(path.Join(dir, name))
		if err != nil {
			return declared, fmt.Errorf("%q is a broken link or leads outside the source: %w", path.Join(dir, name),
				errors.Unwrap(err))
		}
		if problems := declared.read(name, text); problems.HasErrors() {
			return declared, fmt.Errorf("%w: %w", ErrSyntax, problems)
		}
	}
	return declared, nil
}

// configFiles lists the files that the engine would load, in its order: override files come last.
func (m *Module) configFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(m.tree.FS(), dir)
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
		case m.engine != api.EngineOpenTofu && parts[2] == "tofu":
		case m.engine == api.EngineOpenTofu && parts[2] == "tf" && exists(parts[1]+".tofu"+parts[3]):
		case overrideFile.MatchString(entry.Name()):
			overrides = append(overrides, entry.Name())
		default:
			primary = append(primary, entry.Name())
		}
	}
	return append(primary, overrides...), nil
}

func parse(name string, text []byte) (*hcl.File, hcl.Diagnostics) {
	if strings.HasSuffix(name, ".json") {
		return hcljson.Parse(text, name)
	}
	return hclsyntax.ParseConfig(text, name, hcl.InitialPos)
}

func (d *Declarations) read(name string, text []byte) hcl.Diagnostics {
	file, problems := parse(name, text)
	if problems.HasErrors() {
		return problems
	}
	d.empty = d.empty && isEmpty(file.Body)
	content, _, problems := file.Body.PartialContent(fileSchema)
	unexplained := slices.Clone(text)
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			problems = problems.Extend(d.readSettings(block.Body, text))
		case "variable":
			ephemeral := d.Variables[block.Labels[0]]
			if value, _ := constant(block.Body, "ephemeral", cty.Bool); value != cty.NilVal {
				ephemeral = value.True()
			}
			d.Variables[block.Labels[0]] = ephemeral
		case "module":
			source, at := constant(block.Body, "source", cty.String)
			if source == cty.NilVal {
				d.opaque = d.opaque || !at.Empty()
			} else if address := source.AsString(); strings.HasPrefix(address, "./") ||
				strings.HasPrefix(address, "../") {
				d.localModules = append(d.localModules, address)
				clear(unexplained[at.Start.Byte:at.End.Byte])
			} else if path.IsAbs(address) {
				d.opaque = true
			}
		}
	}
	d.opaque = d.opaque || upwards.Match(unexplained)
	return problems
}

func (d *Declarations) readSettings(body hcl.Body, file []byte) hcl.Diagnostics {
	content, _, problems := body.PartialContent(terraformSchema)
	for _, block := range content.Blocks {
		if block.Type == "encryption" {
			d.Encryption = shorthash.Of(d.Encryption, string(file))
			continue
		}
		d.Backend = block.Type
		if block.Type == "backend" {
			d.Backend = block.Labels[0]
		}
		settings, _ := block.Body.JustAttributes() // Nested blocks are reported, and do not matter here.
		d.backendSettings = slices.Collect(maps.Keys(settings))
	}
	return problems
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
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	attribute := content.Attributes[name]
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
