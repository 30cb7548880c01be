// Command schedule serves the schedule function.
package main

import (
	"runtime/debug"

	"github.com/magos-serverless/magos/functions/schedule"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	debug.SetGCPercent(40) // A sweep holds an outline of every Workspace, and the default would double that.
	host.Main("schedule", schedule.New)
}
