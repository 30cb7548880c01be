//go:build unix

// Package posix holds the system calls that Windows lacks. The CLI links the runner and local mode on every system, and
// refuses there the commands that would reach these.
package posix

import (
	"os"
	"syscall"
)

// OwnGroup starts a process in a group of its own, which SignalGroup reaches.
func OwnGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// OwnSession starts a process out of the terminal's reach.
func OwnSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// SignalGroup signals a process and what it has started.
func SignalGroup(leader int, signal syscall.Signal) error { return syscall.Kill(-leader, signal) }

// Lock waits for a lock that lasts until the file is closed.
func Lock(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }

// TryLock is Lock, but fails with EWOULDBLOCK where that would wait.
func TryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// MakePipe makes a named pipe for its owner alone.
func MakePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// HasSecondName reports a regular file with a hard link.
func HasSecondName(path string) bool {
	var status syscall.Stat_t
	return syscall.Lstat(path, &status) == nil && status.Mode&syscall.S_IFMT == syscall.S_IFREG && status.Nlink > 1
}
