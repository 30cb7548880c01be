// Command workspace serves the workspace function.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/workspace"
)

func main() {
	function.Main("workspace", workspace.New)
}
