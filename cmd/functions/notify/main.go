// The notify function drains the Workspaces' outboxes.
package main

import (
	"github.com/magos-serverless/magos/functions/notify"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.Main("notify", notify.New) }
