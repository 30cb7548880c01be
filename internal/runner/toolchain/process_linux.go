package toolchain

import (
	"syscall"
)

// processAttributes keep a signal to the runner's group from reaching the engine twice, and an engine from outliving
// the runner.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
