//go:build !linux

package remote

// limitMemory does nothing here, where only local mode runs.
func limitMemory(int, uint64) {}
