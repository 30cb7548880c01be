// Command project serves the project function.
package main

import (
	"github.com/magos-serverless/magos/functions/project"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	host.Main("project", project.New)
}
