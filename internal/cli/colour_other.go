//go:build !windows

package cli

import "io"

func takesColour(io.Writer) bool { return true }
