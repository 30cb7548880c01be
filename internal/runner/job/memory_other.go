//go:build !linux

package job

// hideMemory has nothing to do in local mode, whose runs have their user's rights.
func hideMemory() error { return nil }
