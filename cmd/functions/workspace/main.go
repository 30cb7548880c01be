// Command workspace serves the workspace function.
package main

import (
	"github.com/magos-serverless/magos/functions/workspace"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	host.Main("workspace", workspace.New)
}
