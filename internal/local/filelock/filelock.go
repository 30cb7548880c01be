// Package filelock keeps processes out of each other's folders. A lock ends with the process that holds it.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/magos-serverless/magos/internal/posix"
)

// ErrHeld says that another holder has the lock.
var ErrHeld = errors.New("the lock is held")

// Try takes the lock at path, or fails at once with ErrHeld.
func Try(path string) (release func(), err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the lock: %w", err)
	}
	if err := posix.TryLock(file); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrHeld
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = file.Close() }, nil
}

// Wait takes the lock at path as soon as it is free.
func Wait(ctx context.Context, path string) (release func(), err error) {
	for {
		if release, err := Try(path); !errors.Is(err, ErrHeld) {
			return release, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for the lock %s: %w", path, ctx.Err())
		case <-time.After(100 * time.Millisecond):
		}
	}
}
