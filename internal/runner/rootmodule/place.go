package rootmodule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// placeSettings lists what tells one place from another in each well-known backend, and leaves out credentials and
// tuning. Of the alternatives between bars, the first that has a value counts: a setting, a $variable or a =default.
// Those that begin with @ are addresses. Stored places depend on this table.
var placeSettings = map[string][]string{
	"s3":      {"bucket", "key", "@endpoints.s3|endpoint|$AWS_ENDPOINT_URL_S3|$AWS_S3_ENDPOINT|$AWS_ENDPOINT_URL"},
	"azurerm": {"storage_account_name", "container_name", "key"},
	"gcs":     {"bucket", "prefix"},
	"oss":     {"bucket", "prefix|=env:", "key|=terraform.tfstate"},
	"cos":     {"bucket", "prefix", "key|=terraform.tfstate"},
	"oci":     {"namespace", "bucket", "key|=terraform.tfstate"},
	"consul":  {"@address|$CONSUL_HTTP_ADDR", "datacenter", "path"},
	"http":    {"@address|$TF_HTTP_ADDRESS"},
	"pg": {
		"@conn_str|$PG_CONN_STR", "@$PGHOST", "$PGDATABASE", "schema_name|$PG_SCHEMA_NAME|=terraform_remote_state",
		"table_name|$PG_TABLE_NAME|=states",
	},
	"remote": {
		"@hostname|$TF_CLOUD_HOSTNAME|=app.terraform.io", "organization|$TF_CLOUD_ORGANIZATION",
		"workspaces.name|workspaces.prefix|workspaces.tags",
	},
	BackendKubernetes: {"@host|$KUBE_HOST", "namespace|$KUBE_NAMESPACE|=default", "secret_suffix"},
}

// Place says where the state is. It comes after init, which has by then evaluated the settings from all their sources.
func (m *Module) Place(backend Backend, namespace, stateKey, workspace string) (kind, place string, _ error) {
	if backend.Default {
		return api.BackendDefault, names.DefaultPlace(namespace, names.StateSuffix(stateKey)), nil
	}
	var initialised struct {
		Backend struct {
			Type   string
			Config map[string]any
		}
	}
	text, err := os.ReadFile(m.privatePath(backendRecord))
	if err = errors.Join(err, json.Unmarshal(text, &initialised)); err != nil || initialised.Backend.Type == "" {
		return "", "", errors.New("the engine did not record its backend, so the state's owner cannot be checked")
	}
	return m.PlaceWith(initialised.Backend.Type, initialised.Backend.Config, namespace, stateKey, workspace)
}

// PlaceWith is Place for a backend with these settings.
func (m *Module) PlaceWith(
	kind string, config map[string]any, namespace, stateKey, workspace string,
) (_, place string, _ error) {
	ownPlace := names.DefaultPlace(namespace, names.StateSuffix(stateKey))
	if kind == BackendKubernetes && config != nil && config["host"] == nil && config["in_cluster_config"] != true {
		config["host"] = m.serverOf(config)
	}
	switch place = PlaceOf(kind, inWorkspace(kind, config, workspace), namespace, m.env); {
	case workspace == "" && place == ownPlace:
		kind = api.BackendDefault
	case workspace == "":
		return kind, place, m.refuseBorrowedState(valueOf("key", config))
	case kind != "s3" && kind != "azurerm" && kind != "http":
		place = shorthash.Of(place, workspace)
	}
	return kind, place, nil
}

// inWorkspace gives a named workspace's state the key that the backend does, so that both ways to it are one place.
func inWorkspace(kind string, config map[string]any, workspace string) map[string]any {
	switch key := valueOf("key", config); {
	case workspace == "" || key == "":
	case kind == "s3":
		prefix, given := config["workspace_key_prefix"].(string)
		if !given {
			prefix = "env:"
		}
		config["key"] = path.Join(prefix, workspace, key)
	case kind == "azurerm":
		config["key"] = key + "env:" + workspace
	}
	return config
}

var workspaceKey = regexp.MustCompile(`^env:/([^/]+)/|env:([^/]+)$`)

// refuseBorrowedState stops a module that would see a named workspace's state while terraform.workspace is default.
func (m *Module) refuseBorrowedState(key string) error {
	named := workspaceKey.FindStringSubmatch(key)
	if named == nil {
		return nil
	}
	declared, err := m.Declarations()
	if name := named[1] + named[2]; err == nil && declared.UsesWorkspace() {
		err = fmt.Errorf("the backend's key leads to the state of workspace %s, but terraform.workspace would be "+
			"default in the module: set terraform.workspace: %[1]s, and take the workspace out of the key", name)
	}
	return err
}

// serverOf is the cluster that a kubernetes backend's kubeconfig names, or empty for the runner's own.
func (m *Module) serverOf(config map[string]any) string {
	var paths []string
	several, _ := config["config_paths"].([]any)
	for _, given := range several {
		paths = append(paths, fmt.Sprint(given))
	}
	if given := cmp.Or(valueOf("config_path", config), m.env["KUBE_CONFIG_PATH"]); given != "" {
		paths = []string{given}
	}
	if len(paths) == 0 || strings.HasSuffix(paths[0], "../kubeconfig") { // The link is local mode's way home.
		return ""
	}
	for i, given := range paths {
		if rest, inHome := strings.CutPrefix(given, "~/"); inHome {
			paths[i] = path.Join(m.env["HOME"], rest)
		} else if !path.IsAbs(given) {
			paths[i] = m.Path(given)
		}
	}
	chosen := &clientcmd.ConfigOverrides{}
	chosen.CurrentContext = cmp.Or(valueOf("config_context", config), m.env["KUBE_CTX"])
	cluster, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		&clientcmd.ClientConfigLoadingRules{Precedence: paths}, chosen).ClientConfig()
	if err != nil {
		return ""
	}
	return cluster.Host
}

// PlaceOf hashes a backend's location, as a pod in this namespace would resolve it.
func PlaceOf(kind string, config map[string]any, namespace string, env environ.Env) string {
	if kind == "cloud" {
		kind = "remote" // Two ways to the same service.
	}
	settings, known := placeSettings[kind]
	if !known {
		return shorthash.Of(kind, string(indented(config)))
	}
	parts := []string{kind}
	for _, setting := range settings {
		alternatives, isAddress := strings.CutPrefix(setting, "@")
		value := ""
		for source := range strings.SplitSeq(alternatives, "|") {
			if name, isVariable := strings.CutPrefix(source, "$"); isVariable {
				value = cmp.Or(value, env[name])
			} else {
				value = cmp.Or(value, valueOf(source, config))
			}
		}
		if isAddress {
			value = plainAddress(value, namespace)
		}
		parts = append(parts, strings.Trim(value, "/"))
	}
	return shorthash.Of(parts...)
}

func valueOf(source string, config map[string]any) string {
	if value, isDefault := strings.CutPrefix(source, "="); isDefault {
		return value
	}
	var value any = config
	for step := range strings.SplitSeq(source, ".") {
		if blocks, _ := value.([]any); len(blocks) > 0 {
			value = blocks[0]
		}
		members, _ := value.(map[string]any)
		value = members[step]
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

var (
	connectionWord = regexp.MustCompile(`\b(host|port|dbname|user)\s*=\s*'?([^\s']*)`)
	serviceSuffix  = regexp.MustCompile(`\.svc(\.cluster\.local)?\.?$`)
	// amazonS3 serves every bucket under many names.
	amazonS3 = regexp.MustCompile(`^s3[-.a-z0-9]*\.amazonaws\.com$`)
)

// plainAddress drops what does not choose the place: the scheme, credentials, a usual port and a database's options.
func plainAddress(address, namespace string) string {
	if !strings.Contains(address, "://") {
		words := map[string]string{}
		for _, word := range connectionWord.FindAllStringSubmatch(address, -1) {
			words[word[1]] = word[2]
		}
		if len(words) > 0 {
			address = words["host"] + ":" + words["port"] + "/" + cmp.Or(words["dbname"], words["user"])
		}
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host, port := serviceSuffix.ReplaceAllString(strings.ToLower(parsed.Hostname()), ""), parsed.Port()
	switch {
	case amazonS3.MatchString(host):
		return ""
	case host != "" && host != "localhost" && !strings.ContainsAny(host, ".:"):
		host += "." + namespace // A Service's short name.
	}
	if port != "" && !slices.Contains([]string{"80", "443", "5432"}, port) {
		host += ":" + port
	}
	if strings.HasPrefix(parsed.Scheme, "postgres") && strings.Trim(parsed.Path, "/") == "" {
		parsed.Path = "/" + parsed.User.Username() // The database is then named after the user.
	}
	if parsed.RawQuery != "" && strings.HasPrefix(parsed.Scheme, "http") {
		return host + parsed.Path + "?" + parsed.RawQuery
	}
	return host + parsed.Path
}
