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

var errNotRestored = errors.New("nothing was restored")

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

// restorable picks the newest copy that the present state does not supersede. It replaces only a state that tracks
// nothing, or an older version of itself on which nothing has been built since.
func (v Vault) restorable(ctx context.Context, store statestore.Store, head *statestore.Head) (*Copy, error) {
	copies, err := v.all(ctx, labelFrom+"="+store.Namespace)
	if err != nil {
		return nil, err
	}
	present, err := editionOfHead(ctx, head)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(copies, func(a, b *Copy) int { return b.Time.Compare(a.Time) })
	for _, kept := range copies {
		isPresent := kept.head == head.UID() && kept.version == head.ResourceVersion()
		if kept.Suffix != store.Suffix || !kept.tracks || isPresent {
			continue
		}
		copied, err := v.editionOfCopy(ctx, kept)
		isUntouched := kept.meta.Name == latestName(store) || kept.displacedBy == head.Identity()
		switch {
		case err != nil:
			return nil, err
		case present.lineage != "" && present.follows(copied):
		case head.TracksNothing() || (copied.lineage != "" && copied.follows(present) && isUntouched):
			return kept, nil
		default:
			return nil, fmt.Errorf("%w: the state in its place has resources that the kept one may lack, so both are "+
				"left as they are. Print the kept one with magos state kept %s, and import what only it tracks",
				errNotRestored, kept.ID)
		}
	}
	return nil, fmt.Errorf("%w: no state is kept for %s in namespace %s that is newer than the present one. "+
		"magos state kept lists those that are", errNotRestored, store.Suffix, store.Namespace)
}

// CanRestore reports whether Restore would bring a state back.
func (v Vault) CanRestore(ctx context.Context, store statestore.Store) (bool, error) {
	head, err := store.Open(ctx)
	if err == nil {
		_, err = v.restorable(ctx, store, head)
	}
	if errors.Is(err, errNotRestored) || errors.Is(err, artifact.ErrDamaged) {
		return false, nil
	}
	return err == nil, err
}

// Restore puts a kept state back in its place. What it replaces becomes a version.
func (v Vault) Restore(ctx context.Context, store statestore.Store) (err error) {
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
	kept, err := v.restorable(ctx, store, head)
	if err != nil {
		return err
	}
	raw, masked, err := v.Read(ctx, kept)
	if err != nil {
		return err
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
