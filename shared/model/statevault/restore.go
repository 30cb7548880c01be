package statevault

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const restorer = "magos state restore"

// Read returns a kept state as the engine wrote it, and the values to mask that go with it.
func (v Vault) Read(ctx context.Context, kept *Copy) (raw []byte, masked map[string][]byte, _ error) {
	var secret corev1.Secret
	if err := v.Client.Get(ctx, v.Namespace, kept.meta.Name, &secret); err != nil {
		return nil, nil, err
	}
	packed, masked := secret.Data[keyState], map[string][]byte{}
	for key, keptKey := range maskedKeys {
		if len(secret.Data[keptKey]) > 0 {
			masked[key] = secret.Data[keptKey]
		}
	}
	for index := range kept.parts {
		if err := v.Client.Get(ctx, v.Namespace, kept.partName(index), &secret); err != nil {
			return nil, nil, err
		}
		packed = append(packed, secret.Data[keyState]...)
	}
	raw, err := artifact.Decompress("the kept state "+kept.ID, packed, artifact.MaxContent)
	return raw, masked, err
}

// Restore puts the newest lost state of a place back, unless one with resources is there.
func (v Vault) Restore(ctx context.Context, store statestore.Store) (err error) {
	lost, err := v.Lost(ctx, store.Namespace)
	if err != nil {
		return err
	}
	if lost = slices.DeleteFunc(lost, func(kept *Copy) bool { return kept.Suffix != store.Suffix }); len(lost) == 0 {
		return fmt.Errorf("no state is kept for %s in namespace %s: magos state kept lists those that are",
			store.Suffix, store.Namespace)
	}
	kept := slices.MaxFunc(lost, func(a, b *Copy) int { return a.Time.Compare(b.Time) })
	raw, masked, err := v.Read(ctx, kept)
	if err != nil {
		return err
	}
	lock := statestore.Lock{ID: rand.Text(), Who: restorer}
	if other, err := store.Lock(ctx, lock); err != nil {
		return err
	} else if other != nil {
		return fmt.Errorf("the state is locked by %s: try again when that has ended", other.Who)
	}
	defer func() {
		_, failure := store.Unlock(context.WithoutCancel(ctx), lock.ID)
		err = errors.Join(err, failure)
	}()
	head, err := store.Open(ctx)
	if err != nil {
		return err
	}
	if !head.TracksNothing() {
		return fmt.Errorf("a new state with resources is in its place: destroy those first, "+
			"or take the kept one with magos state kept %s", kept.ID)
	}
	if err := v.restoreMasked(ctx, store, masked); err != nil {
		return err
	}
	if err := head.Save(ctx, raw, restorer); err != nil {
		return err
	}
	if err := v.Keep(ctx, store); err != nil {
		return err
	}
	// Keep has set the old copy aside.
	aside := v.secret(latestName(store)+"-"+kept.ID, kept)
	return errors.Join(kube.IgnoreNotFound(v.Client.Delete(ctx, aside)), v.removeParts(ctx, kept))
}

func (v Vault) restoreMasked(ctx context.Context, store statestore.Store, values map[string][]byte) error {
	if len(values) == 0 {
		return nil
	}
	return kube.Put(ctx, v.Client, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: store.Namespace, Name: names.KnownSecretsOfState(store.Suffix)},
		Type:       runprotocol.KnownSecretsType, Data: values,
	})
}
