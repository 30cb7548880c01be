package rootmodule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var (
	stateKeyPlaceholder = regexp.MustCompile(`\$?\{\{\s*tfStateKey\s*\}\}`)
	placeholder         = regexp.MustCompile(stateKeyPlaceholder.String() + `|\$\{\{\s*secrets\.([^\s{}]*)\s*\}\}`)
	templateEscaper     = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// AddProviders writes the blocks of ProviderConfigs. Where the module has the same block, theirs are merged over it.
func (m *Module) AddProviders(configs []api.NamedProviderConfig, stateKey string) error {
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
		// Strings in a JSON configuration are templates.
		settings, err := settingsOf(config, stateKey, templateEscaper.Replace)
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

// settingsOf reads a ProviderConfig's config and fills in its placeholders. Secrets come from the environment.
func settingsOf(config api.NamedProviderConfig, stateKey string, escape func(string) string) (map[string]any, error) {
	settings, err := decodeObject([]byte(config.Spec.Config))
	if err != nil {
		return nil, fmt.Errorf("the config of ProviderConfig %s is not a JSON object: %w", config.Name, err)
	}
	mapStrings(settings, func(text string) string {
		return escape(placeholder.ReplaceAllStringFunc(text, func(found string) string {
			if stateKeyPlaceholder.MatchString(found) {
				return stateKey
			}
			name := placeholder.FindStringSubmatch(found)[1]
			if !slices.ContainsFunc(config.Spec.Secrets, func(secret api.ProviderSecret) bool {
				return secret.Name == name
			}) {
				err = fmt.Errorf("the config of ProviderConfig %s uses secrets.%s: add %s to its secrets", config.Name,
					name, name)
			}
			return os.Getenv(name)
		}))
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
