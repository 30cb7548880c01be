// Package parallel runs work side by side, and spares callers who want the same work done from repeating it.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// parallelism keeps one request from crowding the API server, or one forge.
	parallelism = 8
	// lanes is how many keys ByKey serves at once.
	lanes = 32
	// wide is for items that mostly ask the API server the same: the more ask at once, the more share one request.
	wide = 32
)

type inOrderKey struct{}

// InOrder returns a context under which ForEach starts no goroutine, so that a simulation can replay a request.
func InOrder(ctx context.Context) context.Context {
	return context.WithValue(ctx, inOrderKey{}, true)
}

// ForEach works on all the items, a few at a time, and returns the first error. A panic reaches the caller, once the
// other items are done.
func ForEach[T any](ctx context.Context, items []T, work func(*T) error) error {
	return forEach(ctx, items, parallelism, work)
}

// Wide is ForEach with many at a time.
func Wide[T any](ctx context.Context, items []T, work func(*T) error) error {
	return forEach(ctx, items, wide, work)
}

func forEach[T any](ctx context.Context, items []T, limit int, work func(*T) error) (err error) {
	if ctx.Value(inOrderKey{}) != nil || len(items) == 1 {
		for i := range items {
			err = cmp.Or(err, work(&items[i]))
		}
		return err
	}
	var group errgroup.Group
	var panicked atomic.Pointer[string]
	group.SetLimit(limit)
	for i := range items {
		group.Go(func() error {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			return work(&items[i])
		})
	}
	if err = group.Wait(); panicked.Load() != nil {
		panic(*panicked.Load())
	}
	return err
}

// ByKey is ForEach with a lane for each key, so that the slow items of one hold up no other's.
func ByKey[T any](ctx context.Context, items []T, key func(T) string, work func(T) error) error {
	var all [][]T
	laneOf := map[string]int{}
	for _, item := range items {
		at, known := laneOf[key(item)]
		if !known {
			at, all = len(all), append(all, nil)
			laneOf[key(item)] = at
		}
		all[at] = append(all[at], item)
	}
	return forEach(ctx, all, lanes, func(lane *[]T) error {
		return ForEach(ctx, *lane, func(item *T) error { return work(*item) })
	})
}

// Rotated starts somewhere else each minute, so that work which runs out of time does not always miss the same items.
func Rotated[T any](items []T, now time.Time) []T {
	// Steps of the golden ratio spread evenly, whatever the length and however many minutes lie between two calls.
	_, fraction := math.Modf(float64(now.Unix()/60) * math.Phi)
	start := int(fraction * float64(len(items)))
	return slices.Concat(items[start:], items[:start])
}

// All is ForEach for steps that differ.
func All(ctx context.Context, steps ...func() error) error {
	return ForEach(ctx, steps, func(step *func() error) error { return (*step)() })
}
