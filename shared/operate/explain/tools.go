package explain

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
