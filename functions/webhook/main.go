// The webhook function receives the forges' webhooks.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/webhook"
)

func main() { function.MainHTTP("webhook", webhook.New) }
