// The claim function renders ClaimSources into Workspaces.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/claim"
)

func main() { function.Main("claim", claim.New) }
