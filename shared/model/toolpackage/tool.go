// Package toolpackage names tool packages, and holds the format of the catalog that lists them.
//
// A package is a provider, an engine or Terragrunt that has been downloaded and verified once, and is kept unpacked.
package toolpackage

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Command is the runner's first argument for all work on packages, and the others follow it.
const (
	Command = "packages"
	// Make and Remove take a tool's name, version and platform.
	Make   = "make"
	Remove = "remove"
	// Copy takes the folder to which a package's image copies itself.
	Copy = "copy"
	// Probe takes the folder at which a package's image has been mounted.
	Probe = "probe"
)

// The variables of a Job that works on packages, besides those that it shares with runners.
const (
	EnvRegistry = "MAGOS_TOOL_REGISTRY"
	EnvDir      = "MAGOS_TOOL_PACKAGE_DIR"
)

// Folder is where packages lie in an image, and in a tool folder.
const Folder = "packages"

// These are the limits of the API's fields.
const maxNameLength, maxVersionLength = 200, 64

var (
	programs = []string{string(api.EngineTerraform), string(api.EngineOpenTofu), "terragrunt"}
	// publicRegistries need no credentials.
	publicRegistries = []string{"registry.terraform.io", "registry.opentofu.org"}

	providerAddress = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:[0-9]+)?(/[a-z0-9][a-z0-9_-]*){2}$`)
	exactVersion    = regexp.MustCompile(`^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$`)
	platform        = regexp.MustCompile(`^linux_(amd64|arm64)$`)
)

// IsProvider tells a provider from an engine and Terragrunt.
func IsProvider(tool api.Tool) bool { return !slices.Contains(programs, tool.Name) }

// Check comes before any use of a tool's name, which a run may have made up.
func Check(tool api.Tool) error {
	switch {
	case len(tool.Name) > maxNameLength || len(tool.Version) > maxVersionLength:
		return fmt.Errorf("a tool's name may have %d characters, and its version %d", maxNameLength, maxVersionLength)
	case IsProvider(tool) && !providerAddress.MatchString(tool.Name):
		return fmt.Errorf("%q is neither one of %s, nor a provider's full address such as %s/hashicorp/aws",
			tool.Name, strings.Join(programs, ", "), publicRegistries[1])
	case !exactVersion.MatchString(tool.Version):
		return fmt.Errorf("%q does not name one release of %s: give a version such as 1.2.3", tool.Version, tool.Name)
	case !platform.MatchString(tool.Platform):
		return fmt.Errorf("%q has no packages: they are made for linux_amd64 and linux_arm64", tool.Platform)
	}
	return nil
}

// IsForEveryone reports a tool that any namespace can fetch: a program, or a provider of the install's mirror or,
// without one, of a public registry. No other host is contacted on a run's word.
func IsForEveryone(tool api.Tool, providerMirror string) bool {
	host, _, _ := strings.Cut(tool.Name, "/")
	return Check(tool) == nil && (!IsProvider(tool) || providerMirror != "" || slices.Contains(publicRegistries, host))
}

// Key names a package in the catalog, in the registry and in the names of Jobs.
func Key(tool api.Tool) string {
	name := strings.ReplaceAll(path.Base(tool.Name), "_", "-")
	return fmt.Sprintf("%.20s-%s", name, shorthash.Of(tool.Name, tool.Version, tool.Platform))
}

// Path is a package's folder in a tool folder or an image.
func Path(tool api.Tool) string { return path.Join(Folder, tool.Name, tool.Version, tool.Platform) }
