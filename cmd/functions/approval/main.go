// Command approval serves the approval function.
package main

import (
	"github.com/magos-serverless/magos/functions/approval"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	host.Main("approval", approval.New)
}
