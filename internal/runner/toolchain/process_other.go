//go:build !linux

package toolchain

import (
	"syscall"
)

// processAttributes leave the engine in the runner's group, which is all that can end it with the runner here.
func processAttributes() *syscall.SysProcAttr { return nil }
