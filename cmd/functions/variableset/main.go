// Command variableset serves the variableset function.
package main

import (
	"github.com/magos-serverless/magos/functions/variableset"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	host.Main("variableset", variableset.New)
}
