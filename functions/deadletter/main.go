// Command deadletter is the sink for events that Knative has given up on.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/deadletter"
)

func main() { function.Main("deadletter", deadletter.New) }
