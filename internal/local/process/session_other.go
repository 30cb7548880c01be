//go:build !linux

package process

import (
	"syscall"

	"github.com/magos-serverless/magos/internal/posix"
)

// Only Linux can tie a child's life to its parent's.
func attributes() *syscall.SysProcAttr { return posix.OwnSession() }

func killSession(leader int) { _ = posix.SignalGroup(leader, syscall.SIGKILL) }
