// The pullrequest function previews pull requests, and reports to their forges.
package main

import (
	"github.com/magos-serverless/magos/functions/pullrequest"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() { host.Main("pullrequest", pullrequest.New) }
