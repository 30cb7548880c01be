// The gitpush function finds the Workspaces that a push changes and starts their runs.
package main

import (
	"github.com/magos-serverless/magos/functions/gitpush"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.Main("gitpush", gitpush.New) }
