package stateserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/magos-serverless/magos/shared/model/statestore"
)

// ErrNotReserved says that an engine was refused the lock, and so has changed nothing.
var ErrNotReserved = errors.New("its state could not be sure of a place")

// Expect has the server grant the lock only once it has made room for states of this compressed size.
func (s *Server) Expect(size int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.expectedSize = size
}

// reserve gives up a lock under which there is no room.
func (s *Server) reserve(ctx context.Context, lock string) error {
	if s.expectedSize == 0 || s.reservedUnder == lock {
		return nil
	}
	s.store.Room, s.reservedUnder = &statestore.Room{}, lock
	head, err := s.store.Open(ctx)
	if err == nil {
		err = head.Reserve(ctx, s.expectedSize)
	}
	if err == nil {
		return nil
	}
	s.release(ctx)
	_, unlockErr := s.store.Unlock(ctx, lock)
	return fmt.Errorf("%w: %w", ErrNotReserved, errors.Join(err, unlockErr))
}

// release leaves the slots alone if the lock has been broken, since its next holder may have filled them.
func (s *Server) release(ctx context.Context) {
	if s.store.Room == nil {
		return
	}
	if !s.store.Room.IsEmpty() {
		if holder, _ := s.store.Holder(ctx); holder != nil && holder.ID == s.reservedUnder {
			s.store.Release(ctx)
		}
	}
	s.store.Room, s.reservedUnder = nil, ""
}
