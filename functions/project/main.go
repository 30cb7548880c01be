// Command project serves the project function.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/project"
)

func main() {
	function.Main("project", project.New)
}
