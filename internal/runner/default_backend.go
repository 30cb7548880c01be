package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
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

func (r *runner) stateStore() statestore.Store {
	return statestore.For(r.client, r.run.Namespace, names.StateKey(r.run.Spec.Workspace, r.workspace()))
}

// serveState leads the engine's http backend to this Workspace's state, if that is in the default backend.
func (r *runner) serveState(work *workingCopy) (err error) {
	if !work.backend.Default {
		return nil
	}
	for _, name := range stateserver.AddressVariables {
		if os.Getenv(name) != "" {
			return fmt.Errorf("%s is set, and the default backend needs it for itself: "+
				"put the address in the data source's config, or set backend.type to http", name)
		}
	}
	served := &defaultBackend{}
	served.Server, err = stateserver.Start(r.stateStore(), r.run.Spec.ID, func(fault error) {
		served.fault.Store(&fault)
	})
	if err != nil {
		return err
	}
	r.served = served
	r.secrets.Add(served.URL)
	for _, name := range stateserver.AddressVariables {
		err = errors.Join(err, os.Setenv(name, served.URL))
	}
	return err
}

// stopServing adds to a run's failure what the server knows of it.
func (r *runner) stopServing(failure error) error {
	if r.served == nil {
		return failure
	}
	r.served.Close()
	if fault := r.served.fault.Load(); fault != nil && failure != nil {
		return fmt.Errorf("the default backend failed (%w): %w", *fault, failure)
	}
	return failure
}

// lockBehind returns the lock that an engine's error is about, or nil. Of an http backend's lock, some versions
// give only the ID.
func (r *runner) lockBehind(ctx context.Context, failure error) *api.StateLock {
	lock := lockIn(failure)
	if lock == nil || r.served == nil {
		return lock
	}
	if holder, _ := r.stateStore().Holder(ctx); holder != nil { // Without it, the ID still names the lock.
		return &api.StateLock{ID: holder.ID, Who: holder.Who, Created: holder.Created}
	}
	return lock
}

// unlock goes to the default backend itself, because Terraform's force-unlock does not tell an http backend the ID.
func (r *runner) unlock(ctx context.Context, engine *driver, id string) error {
	if r.served == nil {
		return engine.unlock(ctx, id)
	}
	_, err := r.stateStore().Unlock(ctx, id)
	return err
}

// markEmpty tells the functions, which cannot read an encrypted state, that there is nothing left to keep a copy of.
func (r *runner) markEmpty(ctx context.Context) {
	if state := r.run.Status.State; r.served == nil || state.Resources > 0 || state.EncryptedFor == "" {
		return
	}
	head, err := r.stateStore().Open(ctx)
	if err == nil {
		err = head.MarkEmpty(ctx)
	}
	if err != nil {
		r.warn("a copy of the empty state will be kept: %v", err)
	}
}
