package statestore

import (
	"context"
	"encoding/json"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// annotationLock is where the kubernetes backend describes the holder, so each of the two sees the other's locks.
const annotationLock = "app.terraform.io/lock-info"

// Lock describes a holder, as the engines do.
type Lock struct {
	ID        string
	Operation string `json:",omitempty"`
	Who       string `json:",omitempty"`
	Version   string `json:",omitempty"`
	Created   string `json:",omitempty"`
}

// Holder returns the present lock, or nil.
func (s Store) Holder(ctx context.Context) (*Lock, error) {
	lease, err := kube.Find[coordinationv1.Lease](ctx, s.Client, s.Namespace, s.LockName())
	return holderOf(lease), err
}

func holderOf(lease *coordinationv1.Lease) *Lock {
	if lease == nil || lease.Spec.HolderIdentity == nil {
		return nil
	}
	lock := &Lock{}
	_ = json.Unmarshal([]byte(lease.Annotations[annotationLock]), lock) // The ID is enough to release it.
	lock.ID = *lease.Spec.HolderIdentity
	return lock
}

// Lock takes the lock, or returns the other one that is in its way.
func (s Store) Lock(ctx context.Context, mine Lock) (other *Lock, _ error) {
	return s.replaceLock(ctx, mine.ID, &mine)
}

// Unlock releases the lock with this ID. Another is left alone, and returned.
func (s Store) Unlock(ctx context.Context, id string) (other *Lock, _ error) {
	return s.replaceLock(ctx, id, nil)
}

func (s Store) replaceLock(ctx context.Context, id string, next *Lock) (other *Lock, _ error) {
	for {
		lease, err := kube.Find[coordinationv1.Lease](ctx, s.Client, s.Namespace, s.LockName())
		if err != nil {
			return nil, fmt.Errorf("read the state's lock: %w", err)
		}
		switch holder := holderOf(lease); {
		case holder != nil && holder.ID != id:
			return holder, nil
		case (holder == nil) == (next == nil):
			return nil, nil
		}
		send := s.Client.Update
		if lease == nil {
			lease, send = &coordinationv1.Lease{
				ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.LockName(), Labels: s.engineLabels()},
			}, s.Client.Create
		}
		lease.Spec.HolderIdentity = nil
		delete(lease.Annotations, annotationLock)
		if next != nil {
			description, _ := json.Marshal(next) // Strings always encode.
			lease.Spec.HolderIdentity = &next.ID
			metav1.SetMetaDataAnnotation(&lease.ObjectMeta, annotationLock, string(description))
		}
		if err := send(ctx, lease); err == nil {
			return nil, nil
		} else if !kube.LostRace(err) {
			return nil, fmt.Errorf("write the state's lock: %w", err)
		}
	}
}
