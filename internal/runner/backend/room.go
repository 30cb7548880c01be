package backend

import (
	"context"
	"errors"
	"fmt"

	"github.com/magos-serverless/magos/internal/stateserver"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// expectedStateSize allows for the values that only the apply finds out.
func expectedStateSize(planned int) int {
	const leastMargin = 256 << 10
	return planned + planned/2 + leastMargin
}

// MakeRoom sees to it that a quota which fills during the apply cannot lose its state. The default backend makes its
// own room, as the engine takes the lock. Any other may refuse the state, which then needs room to be rescued in.
func (s *Session) MakeRoom(ctx context.Context, room *artifact.RescueRoom, plannedSize int) error {
	if s.served != nil {
		s.served.Expect(expectedStateSize(plannedSize))
		return nil
	}
	if err := room.Reserve(ctx, expectedStateSize(plannedSize)); err != nil {
		return withoutRoom(err)
	}
	return nil
}

// RoomRefusal is why the default backend kept the engine from starting, or nil.
func (s *Session) RoomRefusal() error {
	if s.served == nil {
		return nil
	}
	if fault := s.served.fault.Load(); fault == nil || !errors.Is(*fault, stateserver.ErrNotReserved) {
		return nil
	}
	return withoutRoom(*s.served.fault.Swap(nil))
}

func withoutRoom(cause error) error {
	if kube.IsOverQuota(cause) {
		return fmt.Errorf("nothing was applied: raise the namespace's quota of Secrets, or delete some (%w)", cause)
	}
	return fmt.Errorf("nothing was applied: %w", cause)
}
