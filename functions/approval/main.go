// Command approval serves the approval function.
package main

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/approval"
)

func main() {
	function.Main("approval", approval.New)
}
