// The gitpush function finds the Workspaces that a push changes and starts their runs.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/gitpush"
)

func main() { function.Main("gitpush", gitpush.New) }
