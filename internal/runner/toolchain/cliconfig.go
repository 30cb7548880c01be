package toolchain

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const envConfigFile = "TF_CLI_CONFIG_FILE"

// cliConfig says where the engine finds providers, besides the tool folder and the install's mirror.
type cliConfig struct {
	// overrides has the folder of each provider that is run unhashed, by address.
	overrides map[string]string
	// standIns is a folder that init looks in first. For the settled addresses it looks nowhere else.
	standIns string
	settled  []string
}

func (t *Toolchain) installHasSources() bool {
	return t.providerFolder() != "" || t.Env[runprotocol.EnvProviderMirror] != ""
}

// configFile replaces all other configuration where the install has sources of providers. Otherwise it is one of
// those that the engine finds by itself, beside the credentials that a hook may write.
func (t *Toolchain) configFile() string {
	if t.installHasSources() {
		return t.Scratch("cli.tfrc")
	}
	return t.Scratch("home/.terraform.d/magos.tfrc")
}

// ownsConfig reports that the engine reads configFile, and no other that could say where providers come from.
func (t *Toolchain) ownsConfig() bool {
	if t.installHasSources() {
		return t.Env[envConfigFile] == t.configFile()
	}
	home := t.Scratch("home")
	exists := func(name string) bool { _, err := os.Stat(filepath.Join(home, name)); return err == nil }
	return t.Env["HOME"] == home && t.Env[envConfigFile]+t.Env["TERRAFORM_CONFIG"]+t.Env["XDG_CONFIG_HOME"] == "" &&
		!slices.ContainsFunc([]string{".terraformrc", ".tofurc", ".terraform.d/plugins"}, exists)
}

// providerFolder is empty when the tool folder has no providers.
func (t *Toolchain) providerFolder() string {
	toolDir := t.Env[runprotocol.EnvToolDir]
	if providers := filepath.Join(toolDir, "providers"); toolDir != "" && isFolder(providers) {
		return providers
	}
	return ""
}

func (t *Toolchain) writeConfig(c cliConfig) error {
	text := c.text(t.providerFolder(), t.Env[runprotocol.EnvProviderMirror])
	return errors.Join(os.MkdirAll(filepath.Dir(t.configFile()), 0o700),
		os.WriteFile(t.configFile(), []byte(text), 0o600))
}

// text takes providers from the tool folder when it has them, and otherwise from the mirror or, with none, from their
// registries. It is empty when the engine's defaults will do.
func (c cliConfig) text(folder, mirror string) string {
	if folder+mirror+c.standIns == "" && len(c.overrides) == 0 {
		return ""
	}
	var methods strings.Builder
	if len(c.overrides) > 0 {
		methods.WriteString("  dev_overrides {\n")
		for _, address := range slices.Sorted(maps.Keys(c.overrides)) {
			fmt.Fprintf(&methods, "    %q = %q\n", address, c.overrides[address])
		}
		methods.WriteString("  }\n")
	}
	add := func(method, setting string, excluded []string) {
		quoted := make([]string, len(excluded))
		for i, address := range excluded {
			quoted[i] = strconv.Quote(address)
		}
		fmt.Fprintf(&methods, "  %s {\n    %s\n    exclude = [%s]\n  }\n", method, setting, strings.Join(quoted, ", "))
	}
	if c.standIns != "" {
		add("filesystem_mirror", fmt.Sprintf("path = %q", c.standIns), nil)
	}
	if folder != "" {
		add("filesystem_mirror", fmt.Sprintf("path = %q", folder), c.settled)
	}
	switch {
	case mirror == "":
		add("direct", "", c.settled)
	case strings.Contains(mirror, "://"):
		add("network_mirror", fmt.Sprintf("url = %q", strings.TrimSuffix(mirror, "/")+"/"), c.settled)
	default:
		add("filesystem_mirror", fmt.Sprintf("path = %q", mirror), c.settled)
	}
	return "provider_installation {\n" + methods.String() + "}\n"
}
