package discovery

import (
	"bytes"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var (
	// settingsFile may be a var file or a backend file.
	settingsFile = regexp.MustCompile(`(?i)\.(tfbackend|hcl|conf|config|tfvars|tfvars\.json)$`)
	backendName  = regexp.MustCompile(`(?i)backend.*\.(hcl|conf|config|tfvars)$`)
	assignment   = regexp.MustCompile(`(?m)^\s*([\w-]+)\s*=`)
)

// backendSettings are the usual ones of each backend: first those that say where the state is, and then the others.
var backendSettings = map[string][2]*regexp.Regexp{
	"s3": oneOf(`bucket|key`, `region|profile|encrypt|acl|kms_key_id|dynamodb_\w+|use_\w+|skip_\w+|assume_role\w*|`+
		`role_arn|external_id|session_name|(access|secret)_key|token|(\w+_)?endpoints?|workspace_key_prefix|`+
		`force_path_style|shared_\w+_files?|\w+_account_ids|max_retries|insecure`),
	"azurerm": oneOf(`storage_account_name|container_name|key`, `resource_group_name|(subscription|tenant)_id|`+
		`client_\w+|use_\w+|oidc_\w+|access_key|sas_token|environment|snapshot|(msi_)?endpoint|metadata_host`),
	"gcs": oneOf(`bucket|prefix`, `credentials|access_token|impersonate_\w+|(kms_)?encryption_key|\w+_endpoint`),
	"oss": oneOf(`bucket|prefix|key`, `region|profile|encrypt|acl|(access|secret)_key|tablestore_\w+|endpoint`),
	"cos": oneOf(`bucket|prefix|key`, `region|encrypt|acl|secret_(id|key)|endpoint`),
	"oci": oneOf(`bucket|key`, `namespace|region|auth|\w+_ocid|fingerprint|private_key\w*|config_file_profile`),
	"http": oneOf(`address`, `(un)?lock_(address|method)|update_method|username|password|retry_\w+|`+
		`skip_cert_verification|client_\w+_pem`),
	"consul": oneOf(`path`, `address|scheme|datacenter|access_token|http_auth|gzip|lock|(ca|cert|key)_file`),
	"pg":     oneOf(`conn_str|schema_name`, `table_name|skip_\w+`),
	"kubernetes": oneOf(`secret_suffix`, `namespace|labels|host|token|insecure|config_\w+|in_cluster_config|`+
		`client_\w+|cluster_ca_certificate`),
	"remote": oneOf(`workspaces`, `hostname|organization|token`),
	"local":  oneOf(`path`, `workspace_dir`),
}

func oneOf(locating, others string) [2]*regexp.Regexp {
	return [2]*regexp.Regexp{
		regexp.MustCompile(`^(` + locating + `)$`), regexp.MustCompile(`^(` + locating + `|` + others + `)$`),
	}
}

// isSetting goes by every backend when the module's is not known, as when the template names it.
func isSetting(backend, name string) (known, locates bool) {
	_, isListed := backendSettings[backend]
	for kind, patterns := range backendSettings {
		if kind == backend || !isListed {
			known, locates = known || patterns[1].MatchString(name), locates || patterns[0].MatchString(name)
		}
	}
	return known, locates
}

// assignments are what a var file or a backend file sets.
type assignments struct {
	names []string
	// isRead is false for a file that is missing or broken, whose names are then a guess.
	isRead bool
}

func (f *finder) assignmentsIn(file string) assignments {
	found, known := f.assigned[file]
	if known {
		return found
	}
	text, err := fs.ReadFile(f.tree, file)
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	parsed, problems := tfconfig.Parse(file, text)
	if found.isRead = err == nil && !problems.HasErrors(); !found.isRead {
		for _, line := range assignment.FindAllSubmatch(text, -1) {
			found.names = append(found.names, string(line[1]))
		}
	} else {
		attributes, _ := parsed.Body.JustAttributes() // Blocks follow.
		found.names = slices.Collect(maps.Keys(attributes))
		if native, ok := parsed.Body.(*hclsyntax.Body); ok {
			for _, block := range native.Blocks {
				found.names = append(found.names, block.Type)
			}
		}
	}
	f.assigned[file] = found
	return found
}

// isBackendFile goes by what the file sets, and by its name only where that leaves a doubt. below is its path from the
// module's folder.
func (f *finder) isBackendFile(module *folder, file, below string) bool {
	declared, isNamedSo := module.declared, backendName.MatchString(below)
	isUnlocated := declared.Backend != "" && declared.Backend != "cloud" && declared.WorkspaceSelector == ""
	switch {
	case strings.HasSuffix(strings.ToLower(file), ".tfbackend"):
		return true
	case !isNamedSo && !isUnlocated:
		return false
	}
	content := f.assignmentsIn(file)
	var known, variables, completing, locating int
	for _, name := range content.names {
		isKnown, locates := isSetting(declared.Backend, name)
		_, isVariable := declared.Variables[name]
		if isVariable = isVariable && varFile.MatchString(file); isVariable && !isKnown {
			return false
		}
		completes := isKnown && isUnlocated && !slices.Contains(declared.BackendSettings, name)
		known, variables = known+count(isKnown), variables+count(isVariable)
		completing, locating = completing+count(completes), locating+count(completes && locates)
	}
	switch all := len(content.names); {
	case !isNamedSo:
		return locating > 0 && known == all && variables < all
	case all == 0 && !content.isRead: // The run says what is wrong with it, if the module may need it.
		return isUnlocated && len(declared.BackendSettings) == 0
	case all == 0:
		return true
	default:
		return known > 0 && (variables < all || completing > 0)
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
