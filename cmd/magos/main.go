// Command magos is the product's CLI.
package main

import (
	"os"

	"github.com/magos-serverless/magos/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
