package process

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// killSession reaches the engine's children too, which have a process group of their own.
func killSession(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, err := unix.Getsid(pid); err == nil && session == leader {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
