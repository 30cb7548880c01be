package rootmodule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// BackendKubernetes stands for the default backend, unless it is given settings.
	BackendKubernetes = "kubernetes"

	backendFile  = "zz_magos_backend_override.tf"
	settingsFile = backendDir + "/magos.tfbackend"
	// backendRecord is where init records the backend.
	backendRecord = engineDir + "/terraform.tfstate"
	// localFile comes after backendFile, and so wins over it.
	localFile = "zz_magos_local_override.tf"

	// defaultBlock sets all that TF_HTTP_ variables, meant for a data source, could otherwise change.
	defaultBlock = `terraform {
  backend "http" {
    update_method = "POST"
    lock_method   = "LOCK"
    unlock_method = "UNLOCK"
  }
}
`
)

// BackendOrder says where a Workspace wants its state.
type BackendOrder struct {
	Spec           *api.Backend
	ProviderConfig *api.NamedProviderConfig
	Namespace      string
	StateKey       string
	// Cluster holds the settings with which the kubernetes backend reaches the runner's own cluster.
	Cluster map[string]any
}

// Backend is where the state is.
type Backend struct {
	Type string `json:"type"`
	// Default is true when the runner must serve the state, as a backend of type http.
	Default bool `json:"default,omitempty"`
	// Files and then SettingsFile, if it is set, are the arguments of -backend-config.
	Files        []string `json:"files,omitempty"`
	SettingsFile string   `json:"settingsFile,omitempty"`
	// Settings names what that file sets.
	Settings []string `json:"-"`
	// Warning is set when the state may be shared by mistake.
	Warning string `json:"-"`
}

var (
	// locationSettings names the setting that tells one state from another in each well-known backend.
	locationSettings = map[string]string{
		"s3": "key", "azurerm": "key", "oci": "key", "gcs": "prefix", "oss": "prefix", "cos": "prefix",
		"consul": "path", "pg": "schema_name", BackendKubernetes: "secret_suffix",
	}
	// blockSettings are written as nested blocks. Every other setting is an attribute.
	blockSettings = []string{"remote.workspaces", "oss.assume_role", "cos.assume_role"}
	// clusterSettings choose a cluster.
	clusterSettings = []string{"host", "config_path", "config_paths", "in_cluster_config"}
	// clusterVariables are meant for the kubernetes provider, but the backend obeys them over its own settings.
	clusterVariables = []string{
		"KUBE_HOST", "KUBE_TOKEN", "KUBE_USER", "KUBE_PASSWORD", "KUBE_CLIENT_CERT_DATA", "KUBE_CLUSTER_CA_CERT_DATA",
	}
	terraformBlock = regexp.MustCompile(`(?m)^\s*terraform\s*\{`)
)

// SetBackend chooses, in this order, spec.backend's type, the ProviderConfig, the module's own backend and the default.
func (m *Module) SetBackend(order BackendOrder) (Backend, error) {
	declared, err := m.Declarations()
	if err != nil {
		return Backend{}, err
	}
	block, settings, err := order.choose(declared.Backend, m.env)
	if err != nil {
		return Backend{}, err
	}
	var backend Backend
	var inFiles []string
	if backend.Files, inFiles, err = m.readBackendFiles(order.Spec); err != nil {
		return backend, err
	}
	if declared.Backend == "" && order.ProviderConfig == nil && len(inFiles) > 0 && order.Spec.Type == "" {
		return backend, errors.New("backend.configFiles has settings, but the module has no backend block: " +
			"set backend.type")
	}
	if block != nil {
		if declared, err = m.overrideBackend(backendFile, block); err != nil {
			return backend, err
		}
		declared.BackendSettings = append(declared.BackendSettings, inFiles...)
		if declared.Backend == BackendKubernetes && len(settings)+len(declared.BackendSettings) == 0 {
			addresses := []string{"address", "lock_address", "unlock_address"}
			return Backend{Type: "http", Default: true, Settings: addresses}, m.Write(backendFile, []byte(defaultBlock))
		}
		// The module's own backend is never completed, since that could lead away from a state that exists.
		if backend.Warning, err = order.complete(declared, settings, m.env); err != nil {
			return backend, err
		}
	}
	if backend.Type = declared.Backend; backend.Type == "local" || backend.Type == "inmem" || backend.Type == "" {
		return backend, errors.New("the local backend would leave the state on the pod's disk, where it is lost: " +
			"use another backend, or none to keep the state in a Secret")
	}
	if backend.Type == "cloud" && len(settings)+len(backend.Files) > 0 {
		return backend, errors.New("a cloud block takes no settings from backend.config or backend.configFiles: " +
			"put them in the block, or in TF_CLOUD_ variables")
	}
	if backend.Settings = inFiles; len(settings) == 0 {
		return backend, nil
	}
	text, err := encodeSettings(backend.Type, settings)
	if err != nil {
		return backend, err
	}
	backend.Settings = append(slices.Sorted(maps.Keys(settings)), inFiles...)
	backend.SettingsFile, err = m.writePrivate(settingsFile, text)
	return backend, err
}

// overrideBackend fails when the block would not be in force, since the engines take the last file by name.
func (m *Module) overrideBackend(name string, block []byte) (tfconfig.Declarations, error) {
	if err := m.Write(name, block); err != nil {
		return tfconfig.Declarations{}, err
	}
	declared, err := m.Declarations()
	if last := path.Base(declared.BackendFile); err == nil && declared.Backend != "" && last > name {
		err = fmt.Errorf("the backend in %s would win over the runner's: give that file a name before %s", last, name)
	}
	return declared, err
}

// readBackendFiles copies backend.configFiles, and returns the copies and the names that they set.
func (m *Module) readBackendFiles(spec *api.Backend) (files, settings []string, _ error) {
	for _, given := range cmp.Or(spec, &api.Backend{}).ConfigFiles {
		inside, text, err := m.ReadSource(given)
		if err != nil {
			return nil, nil, fmt.Errorf("backend.configFiles: %w", err)
		}
		parsed, problems := tfconfig.Parse(inside, text)
		if problems.HasErrors() {
			return nil, nil, fmt.Errorf("backend.configFiles: %w", problems)
		}
		attributes, _ := parsed.Body.JustAttributes() // Nested blocks are reported, and do not matter here.
		// The engines would take a name with = in it for a setting.
		name := fmt.Sprintf("%s/%d-%s", backendDir, len(files)+1, strings.ReplaceAll(path.Base(inside), "=", "-"))
		if name, err = m.writePrivate(name, text); err != nil {
			return nil, nil, err
		}
		files, settings = append(files, name), append(settings, slices.Sorted(maps.Keys(attributes))...)
	}
	return files, settings, nil
}

// ForgetBackend lets the next init take another backend, as -reconfigure would if a cloud block allowed that flag.
func (m *Module) ForgetBackend() error { return os.RemoveAll(m.privatePath(backendRecord)) }

// WithLocalBackend has the module read a state file for as long as use runs.
func (m *Module) WithLocalBackend(stateFile string, use func() error) error {
	file := hclwrite.NewEmptyFile()
	file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("backend", []string{"local"}).Body().
		SetAttributeValue("path", cty.StringVal(stateFile))
	if _, err := m.overrideBackend(localFile, file.Bytes()); err != nil {
		return err
	}
	return errors.Join(use(), m.Remove(localFile))
}

// choose returns the block that replaces the module's own, if any, and the settings that go with either.
func (o BackendOrder) choose(own string, env environ.Env) (block []byte, settings map[string]any, err error) {
	kind, settings := "", map[string]any{}
	if o.Spec != nil {
		kind = o.Spec.Type
	}
	if config := o.ProviderConfig; config != nil && (kind == "" || kind == config.Spec.Type) {
		kind = config.Spec.Type
		if config.Spec.Inline != "" {
			if block = inlineText(config.Spec, o.StateKey); !terraformBlock.Match(block) {
				block = fmt.Appendf(nil, "terraform {\n%s}\n", block)
			}
		} else if settings, err = settingsOf(*config, o.StateKey,
			func(text string) string { return text }, func(name string) string { return env[name] }); err != nil {
			return nil, nil, err
		}
	}
	if o.Spec != nil && o.Spec.Config != nil {
		given, err := decodeObject(o.Spec.Config.Raw)
		if err != nil {
			return nil, nil, fmt.Errorf("backend.config: %w", err)
		}
		mapStrings(given, func(text string) string {
			return stateKeyPlaceholder.ReplaceAllLiteralString(text, o.StateKey)
		})
		maps.Copy(settings, given)
	}
	if kind == "" && own == "" {
		kind = BackendKubernetes
	}
	if block == nil && kind != "" {
		block = fmt.Appendf(nil, "terraform {\n  backend %q {}\n}\n", kind)
	}
	return block, settings, nil
}

// complete adds the settings that give the Workspace a state of its own.
func (o BackendOrder) complete(
	declared tfconfig.Declarations, settings map[string]any, env environ.Env,
) (warning string, err error) {
	isSet := func(name string) bool {
		return settings[name] != nil || slices.Contains(declared.BackendSettings, name)
	}
	location, known := locationSettings[declared.Backend]
	if known && !isSet(location) {
		settings[location] = o.location(declared.Backend)
	} else if config := o.ProviderConfig; config != nil && o.Spec == nil &&
		!stateKeyPlaceholder.MatchString(config.Spec.Config+config.Spec.Inline) {
		warning = fmt.Sprintf("every Workspace that uses the backend %s has the same state: "+
			"put {{ tfStateKey }} in its location", config.Name)
	}
	if declared.Backend != BackendKubernetes {
		return warning, nil
	}
	if !isSet("namespace") {
		settings["namespace"] = o.Namespace
	}
	if slices.ContainsFunc(clusterSettings, isSet) {
		return warning, nil
	}
	for _, name := range clusterVariables {
		if env[name] != "" {
			return "", fmt.Errorf("%s would send the kubernetes backend's requests elsewhere: "+
				"configure the provider in its block, or choose a backend", name)
		}
	}
	maps.Copy(settings, o.Cluster)
	return warning, nil
}

// location includes the namespace, since one bucket may serve many. Stored states depend on it, so it cannot change.
func (o BackendOrder) location(backend string) string {
	switch locationSettings[backend] {
	case "secret_suffix":
		return names.StateSuffix(o.StateKey)
	case "schema_name":
		return "magos_" + shorthash.Of(o.Namespace, o.StateKey)
	case "key":
		return o.Namespace + "/" + o.StateKey + "/terraform.tfstate"
	default:
		return o.Namespace + "/" + o.StateKey
	}
}

// encodeSettings writes native syntax, whose strings both engines read the same way.
func encodeSettings(backend string, settings map[string]any) ([]byte, error) {
	file := hclwrite.NewEmptyFile()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		var value ctyjson.SimpleJSONValue
		if err := value.UnmarshalJSON(indented(settings[name])); err != nil || !hclsyntax.ValidIdentifier(name) {
			return nil, fmt.Errorf("%q is not a setting of the %s backend", name, backend)
		}
		if !value.Type().IsObjectType() || !slices.Contains(blockSettings, backend+"."+name) {
			file.Body().SetAttributeValue(name, value.Value)
			continue
		}
		block, members := file.Body().AppendNewBlock(name, nil).Body(), value.AsValueMap()
		for _, member := range slices.Sorted(maps.Keys(members)) {
			block.SetAttributeValue(member, members[member])
		}
	}
	return file.Bytes(), nil
}
