// Command deadletter is the sink for events that Knative has given up on.
package main

import (
	"github.com/magos-serverless/magos/functions/deadletter"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.Main("deadletter", deadletter.New) }
