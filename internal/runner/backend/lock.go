package backend

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var (
	lockField = regexp.MustCompile(`(?m)^\s*(ID|Who|Created):[ \t]*(.*?)\s*$`)
	// httpLock is the http backend's word on the holder. Some versions go on to describe their own attempt instead.
	httpLock = regexp.MustCompile(`already\s+locked:\s+ID=(\S+)`)
)

// lockIn returns the lock that an engine's error describes, or nil.
func lockIn(err error) *api.StateLock {
	failure, ok := errors.AsType[*toolchain.Error](err)
	if !ok {
		return nil
	}
	before, description, _ := strings.Cut(failure.Stderr, "Lock Info:")
	fields := map[string]string{}
	for _, field := range lockField.FindAllStringSubmatch(description, 3) {
		fields[field[1]] = field[2]
	}
	if holder := httpLock.FindStringSubmatch(before); holder != nil && holder[1] != fields["ID"] {
		return &api.StateLock{ID: holder[1]}
	}
	if fields["ID"] == "" {
		return nil
	}
	return &api.StateLock{ID: fields["ID"], Who: fields["Who"], Created: fields["Created"]}
}

// mayRelease allows only the lock that a person named, or one taken by a runner that is known to have ended.
func mayRelease(lock *api.StateLock, order *api.RunSpec) bool {
	isOfEndedRunner := order.UnlockHost != "" && strings.HasSuffix(lock.Who, "@"+order.UnlockHost)
	return lock.ID == order.UnlockID || isOfEndedRunner
}

// Unlocking runs a command, and once more if a lock stopped it that this run may release.
func (s *Session) Unlocking(ctx context.Context, command func() error) error {
	err := command()
	lock := s.lockBehind(ctx, err)
	if lock == nil || s.Run.Status.ReleasedLock != nil || !mayRelease(lock, &s.Run.Spec) {
		return s.NoteLock(ctx, err)
	}
	s.Log.Printf("Releasing the state lock %s of %s", lock.ID, lock.Who)
	if err := s.unlock(ctx, lock.ID); err != nil {
		s.Run.Status.Lock = lock
		return fmt.Errorf("release the state lock %s: %w", lock.ID, err)
	}
	s.Run.Status.ReleasedLock = lock
	return s.NoteLock(ctx, command())
}

// NoteLock puts the lock that caused an error, if one did, in the status.
func (s *Session) NoteLock(ctx context.Context, err error) error {
	if lock := s.lockBehind(ctx, err); lock != nil {
		s.Run.Status.Lock = lock
	}
	return err
}
