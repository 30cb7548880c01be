//go:build !linux

package process

import "syscall"

// Only Linux can tie a child's life to its parent's.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killSession(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
