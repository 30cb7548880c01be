// The claim function renders ClaimSources into Workspaces.
package main

import (
	"github.com/magos-serverless/magos/functions/claim"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.Main("claim", claim.New) }
