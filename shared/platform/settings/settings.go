// Package settings holds the install-wide settings, which every function reads from MAGOS_* variables.
package settings

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/kelseyhightower/envconfig"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/egress"
)

// InstallNamespace is where both installs put the product, and the default of SystemNamespace.
const InstallNamespace = "magos-system"

// Settings are the same for every function of one install.
type Settings struct {
	SystemNamespace string `split_words:"true" default:"magos-system"`
	// NamespaceSelector, when set, limits the install to the namespaces whose labels match it.
	NamespaceSelector string `split_words:"true"`

	RunnerImage         string        `split_words:"true" default:"dev.local/magos/runner"`
	RunnerGracePeriod   time.Duration `split_words:"true" default:"1h"`
	ToolDir             string        `split_words:"true"`
	TerraformMirrorURL  string        `split_words:"true"`
	OpentofuMirrorURL   string        `split_words:"true"`
	TerragruntMirrorURL string        `split_words:"true"`
	ProviderMirror      string        `split_words:"true"`
	// ToolRegistry is the image repository that holds tool packages.
	ToolRegistry string `split_words:"true"`
	// ToolPackageDir holds them in local mode, which sets it.
	ToolPackageDir string `ignored:"true"`
	// ClusterAssignsUsers keeps every runner pod from naming a user or a group, as OpenShift demands.
	ClusterAssignsUsers bool `split_words:"true"`

	// Defaults are for every Workspace, and may be nil.
	Defaults *api.Defaults   `ignored:"true"`
	Egress   egress.Settings `ignored:"true"`

	DriftInterval time.Duration `split_words:"true" default:"3m"`
	// DriftIntervalIsDefault is true when nobody has named it, so that checks which download may be spaced further.
	DriftIntervalIsDefault bool `ignored:"true"`

	RetryBase   time.Duration `split_words:"true" default:"20s"`
	MaxAttempts int32         `split_words:"true" default:"6"`
	RunHistory  int           `split_words:"true" default:"10"`
	// HistoryDays is how long a record is kept at least. Zero keeps it for ever.
	HistoryDays int `split_words:"true" default:"400"`
	// ConsoleURL is the console's public address, for links in messages.
	ConsoleURL string `split_words:"true"`
	// SourceGracePeriod is how long an optional source that was in use must stay away to count as gone.
	SourceGracePeriod time.Duration `split_words:"true" default:"2m"`
	// MaxRunners caps runner Jobs across the cluster. Zero means no cap.
	MaxRunners int32 `split_words:"true" default:"0"`
	// PathFilter skips the commits that leave a Workspace's paths alone.
	PathFilter bool `split_words:"true" default:"true"`
	// LocalRepositories lets a repoURL name a folder on the disk of the functions and runners. Local mode sets it.
	LocalRepositories bool `split_words:"true"`
}

// FromEnvironment reads the settings.
func FromEnvironment() (Settings, error) {
	var settings Settings
	if err := envconfig.Process("magos", &settings); err != nil {
		return Settings{}, fmt.Errorf("read settings: %w", err)
	}
	settings.DriftIntervalIsDefault = os.Getenv("MAGOS_DRIFT_INTERVAL") == ""
	var badDefaults, badEgress error
	settings.Defaults, badDefaults = ParseDefaults(os.Getenv(EnvDefaults))
	settings.Egress, badEgress = egress.Read(os.Getenv)
	if err := errors.Join(badDefaults, badEgress); err != nil {
		return Settings{}, fmt.Errorf("read settings: %w", err)
	}
	return settings, nil
}

// MakesPackages reports that there is a place for tool packages.
func (s Settings) MakesPackages() bool { return s.ToolRegistry != "" || s.ToolPackageDir != "" }
