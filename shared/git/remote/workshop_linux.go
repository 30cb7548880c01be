package remote

import "golang.org/x/sys/unix"

// limitMemory can fail only for a process that has ended, or whose limit is lower already.
func limitMemory(pid int, bytes uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
}
