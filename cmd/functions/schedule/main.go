// Command schedule serves the schedule function.
package main

import (
	"github.com/magos-serverless/magos/functions/schedule"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	host.Main("schedule", schedule.New)
}
