package function

import "golang.org/x/sync/errgroup"

// parallelism keeps one request from crowding the API server.
const parallelism = 8

// ForEach works on all the items, a few at a time, and returns the first error.
func ForEach[T any](items []T, work func(*T) error) error {
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i := range items {
		group.Go(func() error { return work(&items[i]) })
	}
	return group.Wait()
}
