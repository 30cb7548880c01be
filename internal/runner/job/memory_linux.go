package job

import "golang.org/x/sys/unix"

// hideMemory keeps the same user's other processes from tracing this one, and from reading it through /proc.
func hideMemory() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }
