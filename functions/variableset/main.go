// Command variableset serves the variableset function.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/variableset"
)

func main() {
	function.Main("variableset", variableset.New)
}
