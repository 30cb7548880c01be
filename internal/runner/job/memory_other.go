//go:build !linux

package job

// HideMemory has nothing to do in local mode, whose runs have their user's rights.
func HideMemory() error { return nil }
