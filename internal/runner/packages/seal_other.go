//go:build !linux

package packages

import "io/fs"

func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
func isOnReadOnlyMount(string) bool     { return false }
