package packages

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// changeTime cannot be set back, as the time of modification can.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }

// isOnReadOnlyMount reports files that came in an image, which the node has checked against its digest.
func isOnReadOnlyMount(dir string) bool {
	var mount unix.Statfs_t
	return unix.Statfs(dir, &mount) == nil && mount.Flags&unix.ST_RDONLY != 0
}
