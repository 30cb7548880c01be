// The runner plans or applies one Run, inside a Job's pod.
package main

import (
	"os"

	"github.com/magos-serverless/magos/internal/runner"
)

func main() {
	os.Exit(runner.Main(os.Args[1:]))
}
