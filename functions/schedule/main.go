// Command schedule serves the schedule function.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/schedule"
)

func main() {
	function.Main("schedule", schedule.New)
}
