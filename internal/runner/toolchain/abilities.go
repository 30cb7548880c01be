package toolchain

import (
	"github.com/hashicorp/go-version"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Abilities say where an engine takes variables, apart from a plan. It refuses -var-file anywhere else.
type Abilities struct {
	// loadsWithVariables is for modules' addresses, and opensStateWithVariables for backends and encryption.
	loadsWithVariables, opensStateWithVariables bool
	// AppliesWithVariables is for ephemeral ones. Such an engine compares the rest with the saved plan's.
	AppliesWithVariables bool
	ImportsByVariables   bool
}

func abilitiesOf(engine api.Engine, release string) Abilities {
	parsed, err := version.NewVersion(release)
	since := func(first string) bool {
		return err == nil && parsed.Core().GreaterThanOrEqual(version.Must(version.NewVersion(first)))
	}
	if engine == api.EngineOpenTofu {
		return Abilities{
			loadsWithVariables: since("1.8"), opensStateWithVariables: since("1.8"),
			AppliesWithVariables: since("1.10"), ImportsByVariables: since("1.7"),
		}
	}
	return Abilities{
		loadsWithVariables: since("1.15"), AppliesWithVariables: since("1.10"), ImportsByVariables: since("1.7"),
	}
}
