package explain

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
)

var toolSources = map[api.ToolSource]string{
	api.FromPackage:     "came from its package",
	api.FromDownload:    "had no package, and was downloaded",
	api.FromFolder:      "had no package, and came from the mirror's folder",
	api.FromOwnDownload: "was downloaded, since the Workspace chooses its own sources of providers",
}

func tools(footprint api.Footprint) (sentences []string) {
	for _, used := range footprint.Tools {
		sentences = append(sentences, fmt.Sprintf("%s (%d MiB) %s.", used.Tool, used.SizeMiB, toolSources[used.From]))
	}
	return sentences
}

// SpacingRemedy says how to have spaced checks come more often.
const SpacingRemedy = "For more checks, set MAGOS_TOOL_REGISTRY so that tools come from packages, or name an " +
	"interval in spec.sync."

func spacing(status *api.WorkspaceStatus) string {
	if !cadence.IsSpaced(status.Schedule) {
		return ""
	}
	return " Checks come " + status.Schedule + ". " + SpacingRemedy
}
