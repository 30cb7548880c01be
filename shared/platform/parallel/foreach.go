// Package parallel runs work side by side, and spares callers who want the same work done from repeating it.
package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// parallelism keeps one request from crowding the API server.
const parallelism = 8

type inOrderKey struct{}

// InOrder returns a context under which ForEach starts no goroutine, so that a simulation can replay a request.
func InOrder(ctx context.Context) context.Context {
	return context.WithValue(ctx, inOrderKey{}, true)
}

// ForEach works on all the items, a few at a time, and returns the first error.
func ForEach[T any](ctx context.Context, items []T, work func(*T) error) (err error) {
	if ctx.Value(inOrderKey{}) != nil {
		for i := range items {
			err = cmp.Or(err, work(&items[i]))
		}
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i := range items {
		group.Go(func() error { return work(&items[i]) })
	}
	return group.Wait()
}
