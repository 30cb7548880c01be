package rootmodule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const foreseenFile = "zz_magos_place.tf"

// Evaluator has the engine evaluate an expression in the root module, and returns the value as JSON.
type Evaluator func(expression string) ([]byte, error)

// ForeseeSettings returns those that init would record of where the state is. It opens no backend. given are the
// values of -backend-config that come before the runner's own. evaluate is needed only for OpenTofu's variables.
func (m *Module) ForeseeSettings(backend Backend, given []string, evaluate Evaluator) (map[string]any, error) {
	settings := foreseen{values: map[string]any{}, expressions: map[string]string{}}
	if err := m.foreseeBlock(settings); err != nil {
		return nil, err
	}
	for _, source := range slices.Concat(given, backend.Files, []string{backend.SettingsFile}) {
		if name, value, isPair := strings.Cut(source, "="); isPair {
			settings.values[name] = value
			delete(settings.expressions, name)
		} else if source != "" {
			if !filepath.IsAbs(source) {
				source = m.Path(source)
			}
			text, err := os.ReadFile(source)
			parsed, problems := tfconfig.Parse(filepath.Base(source), text)
			if err != nil || problems.HasErrors() {
				return nil, cmp.Or(err, error(problems))
			}
			settings.add(parsed.Body, text)
		}
	}
	var computed []string
	for _, name := range slices.Sorted(maps.Keys(settings.expressions)) {
		if choosesPlace(backend.Type, name) {
			computed = append(computed, fmt.Sprintf("%s = %s\n", name, settings.expressions[name]))
		}
	}
	if len(computed) == 0 {
		return settings.values, nil
	}
	locals := "locals {\nmagos_place = {\n" + strings.Join(computed, "") + "}\n}\n"
	if err := m.Write(foreseenFile, []byte(locals)); err != nil {
		return nil, err
	}
	text, err := evaluate("local.magos_place")
	if err == nil {
		err = json.Unmarshal(text, &settings.values)
	}
	return settings.values, errors.Join(err, m.Remove(foreseenFile))
}

func choosesPlace(kind, setting string) bool {
	return setting == "workspaces" || strings.HasPrefix(setting, "config_") ||
		strings.Contains(strings.Join(slices.Concat(placeSettings[kind], placeSettings["remote"]), " "), setting)
}

var backendSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"},
}}

func (m *Module) foreseeBlock(settings foreseen) error {
	declared, err := m.Declarations()
	if err != nil {
		return err
	}
	text, err := m.tree.ReadFile(declared.BackendFile)
	if err != nil {
		return err
	}
	file, _ := tfconfig.Parse(declared.BackendFile, text) // Declarations has done so.
	outer, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}}})
	for _, terraform := range outer.Blocks {
		inner, _, _ := terraform.Body.PartialContent(backendSchema)
		for _, block := range inner.Blocks {
			settings.add(block.Body, text)
		}
	}
	return nil
}

// foreseen has a backend's constant settings, and the text of the others.
type foreseen struct {
	values      map[string]any
	expressions map[string]string
}

// add lets a body's settings replace the earlier ones. A nested block counts as an object.
func (f foreseen) add(body hcl.Body, text []byte) {
	attributes, _ := body.JustAttributes() // Nested blocks are reported, and follow.
	for name, attribute := range attributes {
		f.set(name, string(attribute.Expr.Range().SliceBytes(text)), attribute.Expr)
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return
	}
	for _, block := range native.Blocks {
		object := hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange).SliceBytes(text)
		if expression, problems := hclsyntax.ParseExpression(object, "", hcl.InitialPos); !problems.HasErrors() {
			f.set(block.Type, string(object), expression)
		}
	}
}

func (f foreseen) set(name, text string, expression hcl.Expression) {
	value, problems := expression.Value(&hcl.EvalContext{})
	if problems.HasErrors() {
		f.expressions[name] = text
		return
	}
	var plain any
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // A constant always encodes.
	_ = json.Unmarshal(encoded, &plain)
	// The engine records a cloud block's tags as a set.
	if workspaces, isObject := plain.(map[string]any); isObject {
		tags, _ := workspaces["tags"].([]any)
		slices.SortFunc(tags, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	f.values[name] = plain
	delete(f.expressions, name)
}
