//go:build !linux

package step

// withoutNetwork has nothing to do on a person's machine, where a step has that person's rights.
func withoutNetwork(run func() error) error { return run() }
