package backend

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/magos-serverless/magos/internal/stateserver"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// defaultBackend is the state's server, while a run uses one.
type defaultBackend struct {
	*stateserver.Server
	// fault is the latest that the server met, which the engine reports only as a status code.
	fault atomic.Pointer[error]
}

func (s *Session) stateStore() statestore.Store {
	return statestore.For(s.Client, s.Run.Namespace, names.StateKey(s.Run.Spec.Workspace, s.Workspace()))
}

// serveState leads the engine's http backend to this Workspace's state, if that is in the default backend.
func (s *Session) serveState() (err error) {
	if !s.Config.Default {
		return nil
	}
	for _, name := range stateserver.AddressVariables {
		if s.Env[name] != "" {
			return fmt.Errorf("%s is set, and the default backend needs it for itself: "+
				"put the address in the data source's config, or set backend.type to http", name)
		}
	}
	served := &defaultBackend{}
	served.Server, err = stateserver.Start(s.stateStore(), s.Run.Spec.ID, func(fault error) {
		served.fault.Store(&fault)
	})
	if err != nil {
		return err
	}
	s.served = served
	s.Log.Secrets.Add(served.URL)
	for _, name := range stateserver.AddressVariables {
		s.Env[name] = served.URL
	}
	return nil
}

// Close stops the default backend's server, and adds to a run's failure what that knows of it.
func (s *Session) Close(failure error) error {
	if s.served == nil {
		return failure
	}
	s.served.Close()
	if fault := s.served.fault.Load(); fault != nil && failure != nil {
		return fmt.Errorf("the default backend failed (%w): %w", *fault, failure)
	}
	return failure
}

// lockBehind returns the lock that an engine's error is about, or nil. Of an http backend's lock, some versions
// give only the ID.
func (s *Session) lockBehind(ctx context.Context, failure error) *api.StateLock {
	lock := lockIn(failure)
	if lock == nil || s.served == nil {
		return lock
	}
	if holder, _ := s.stateStore().Holder(ctx); holder != nil { // Without it, the ID still names the lock.
		return &api.StateLock{ID: holder.ID, Who: holder.Who, Created: holder.Created}
	}
	return lock
}

// unlock goes to the default backend itself, because Terraform's force-unlock does not tell an http backend the ID.
func (s *Session) unlock(ctx context.Context, id string) error {
	if s.served == nil {
		return s.Engine.Unlock(ctx, id)
	}
	_, err := s.stateStore().Unlock(ctx, id)
	return err
}

// MarkEmpty tells the functions, which cannot read an encrypted state, that there is nothing left to keep a copy of.
func (s *Session) MarkEmpty(ctx context.Context) {
	if state := s.Run.Status.State; s.served == nil || state.Resources > 0 || state.EncryptedFor == "" {
		return
	}
	head, err := s.stateStore().Open(ctx)
	if err == nil {
		err = head.MarkEmpty(ctx)
	}
	if err != nil {
		s.Warn("a copy of the empty state will be kept: %v", err)
	}
}
