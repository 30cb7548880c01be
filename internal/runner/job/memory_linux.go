package job

import "golang.org/x/sys/unix"

// HideMemory keeps the same user's other processes from tracing this one, and from reading it through /proc.
func HideMemory() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }
