// The webhook function receives the forges' webhooks.
package main

import (
	"github.com/magos-serverless/magos/functions/webhook"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.MainHTTP("webhook", webhook.New) }
