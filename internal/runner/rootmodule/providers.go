package rootmodule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	secretsFile  = "magos_secrets.tf"
	secretPrefix = "magos_provider_secret_"
)

// IsProviderSecret reports a variable that AddProviders has declared.
func IsProviderSecret(variable string) bool { return strings.HasPrefix(variable, secretPrefix) }

var (
	stateKeyPlaceholder = regexp.MustCompile(`\$?\{\{\s*tfStateKey\s*\}\}`)
	secretPlaceholder   = regexp.MustCompile(`\$\{\{\s*secrets\.([^\s{}]*)\s*\}\}`)
	templateEscaper     = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// AddProviders writes the blocks of ProviderConfigs. Where the module has the same block, theirs are merged over it.
// The blocks read each secret from a variable, whose value is returned for the caller to pass on.
func (m *Module) AddProviders(configs []api.NamedProviderConfig, stateKey string) (map[string]string, error) {
	secrets := map[string]string{}
	err := m.writeProviders(configs, stateKey, func(name string) string {
		variable := secretPrefix + shorthash.Of(name)
		secrets[variable] = m.env[name]
		return "${var." + variable + "}"
	})
	if err != nil {
		return nil, err
	}
	return secrets, m.declare(secretsFile, secrets, true)
}

// declare writes a file that declares string variables, if there are any.
func (m *Module) declare(file string, variables map[string]string, sensitive bool) error {
	if len(variables) == 0 {
		return nil
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		text = fmt.Appendf(text, "variable %q {\n  type      = string\n  sensitive = %t\n}\n", name, sensitive)
	}
	return m.Write(file, text)
}

// asTemplate keeps text as it is in a JSON configuration, whose strings are templates, whatever follows it.
func asTemplate(text string) string {
	start := strings.TrimRight(text, "$")
	if start == text {
		return templateEscaper.Replace(text)
	}
	return templateEscaper.Replace(start) + `${"` + text[len(start):] + `"}`
}

func (m *Module) writeProviders(configs []api.NamedProviderConfig, stateKey string, secret func(string) string) error {
	required, defaults, aliased := map[string]any{}, map[string]any{}, map[string][]any{}
	for _, config := range configs {
		spec := config.Spec
		if requirement := requirementOf(spec); len(requirement) > 0 {
			required[spec.Type] = requirement
		}
		if spec.Inline != "" {
			if err := m.Write("magos_provider_"+config.Name+".tf", inlineText(spec, stateKey)); err != nil {
				return err
			}
			continue
		}
		settings, err := settingsOf(config, stateKey, asTemplate, secret)
		switch {
		case err != nil:
			return err
		case len(settings) == 0:
		case settings["alias"] != nil:
			aliased[spec.Type] = append(aliased[spec.Type], settings)
		case defaults[spec.Type] != nil:
			return fmt.Errorf("the ProviderConfig %s is the second for the provider %s: "+
				"give one of them an alias in its config", config.Name, spec.Type)
		default:
			defaults[spec.Type] = settings
		}
	}

	overrides := map[string]any{}
	if len(required) > 0 {
		overrides["terraform"] = map[string]any{"required_providers": required}
	}
	if len(defaults) > 0 {
		overrides["provider"] = defaults
	}
	if len(overrides) > 0 {
		if err := m.Write("zz_magos_providers_override.tf.json", indented(overrides)); err != nil {
			return err
		}
	}
	// An override file cannot introduce an alias.
	if len(aliased) > 0 {
		return m.Write("magos_providers.tf.json", indented(map[string]any{"provider": aliased}))
	}
	return nil
}

func requirementOf(spec api.ProviderConfigSpec) map[string]string {
	requirement := map[string]string{}
	if spec.Source != "" {
		requirement["source"] = spec.Source
	}
	if spec.Version != "" {
		requirement["version"] = spec.Version
	}
	return requirement
}

func inlineText(spec api.ProviderConfigSpec, stateKey string) []byte {
	return []byte(stateKeyPlaceholder.ReplaceAllLiteralString(spec.Inline, stateKey) + "\n")
}

// settingsOf reads a ProviderConfig's config. secret fills in each secret by its name, and literal spells the rest.
func settingsOf(
	config api.NamedProviderConfig, stateKey string, literal, secret func(string) string,
) (map[string]any, error) {
	settings, err := decodeObject([]byte(config.Spec.Config))
	if err != nil {
		return nil, fmt.Errorf("the config of ProviderConfig %s is not a JSON object: %w", config.Name, err)
	}
	mapStrings(settings, func(text string) string {
		text = stateKeyPlaceholder.ReplaceAllLiteralString(text, stateKey)
		var filled strings.Builder
		done := 0
		for _, at := range secretPlaceholder.FindAllStringSubmatchIndex(text, -1) {
			name := text[at[2]:at[3]]
			if !slices.ContainsFunc(config.Spec.Secrets, func(known api.ProviderSecret) bool {
				return known.Name == name
			}) {
				err = fmt.Errorf("the config of ProviderConfig %s uses secrets.%s: add %s to its secrets", config.Name,
					name, name)
			}
			filled.WriteString(literal(text[done:at[0]]) + secret(name))
			done = at[1]
		}
		return filled.String() + literal(text[done:])
	})
	return settings, err
}

// decodeObject keeps the digits of numbers. No text at all is an empty object.
func decodeObject(text []byte) (map[string]any, error) {
	object := map[string]any{}
	if text = bytes.TrimSpace(text); len(text) == 0 || string(text) == "null" {
		return object, nil
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return object, decoder.Decode(&object)
}

func mapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for index := range value {
			value[index] = mapStrings(value[index], change)
		}
	case map[string]any:
		for key := range value {
			value[key] = mapStrings(value[key], change)
		}
	}
	return value
}
