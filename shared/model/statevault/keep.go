package statevault

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Keep brings a state's copy up to date. It holds one part in memory at a time.
func (v Vault) Keep(ctx context.Context, store statestore.Store) error {
	if err := kube.RetryConflicts(func() error { return v.keep(ctx, store) }); err != nil {
		return fmt.Errorf("keep a copy of the state %s/%s in %s: %w", store.Namespace, store.HeadName(), v.Namespace,
			err)
	}
	return nil
}

// keep reads the copy before the state and writes on condition of it, so an older state never replaces a newer.
func (v Vault) keep(ctx context.Context, store statestore.Store) error {
	previous, err := v.latest(ctx, store)
	if err != nil {
		return err
	}
	head, err := store.Open(ctx)
	if err != nil || !head.Exists() || (previous != nil && previous.version == head.ResourceVersion()) {
		return err
	}
	next := &Copy{ID: shorthash.Of(string(head.UID())), version: head.ResourceVersion(), tracks: !head.TracksNothing()}
	replacesLost, err := v.isDisplaced(ctx, previous, head)
	switch {
	case apierrors.IsNotFound(err):
		return apierrors.NewConflict(corev1.Resource("secrets"), previous.meta.Name, err)
	case err != nil:
		return err
	case replacesLost:
		next.ID = shorthash.Of(string(head.UID()), next.version)
	case previous != nil && previous.head == head.UID():
		next.ID = previous.ID
	}
	if replacesLost && !next.tracks {
		return nil // Nothing has been built in its place yet, so the lost state is still the one to wait for.
	}
	secret := v.secret(latestName(store), next)
	if next.tracks {
		if secret.Data, err = v.content(ctx, store, head, next); err != nil {
			return err
		}
	}
	secret.Labels[labelFrom] = store.Namespace
	secret.Annotations = map[string]string{
		annotationSuffix: store.Suffix, annotationHead: string(head.UID()), annotationVersion: next.version,
		annotationParts: strconv.Itoa(next.parts), annotationTracks: kube.Flag(next.tracks),
		annotationTime: time.Now().UTC().Format(time.RFC3339),
	}
	if previous == nil {
		if err = v.Client.Create(ctx, secret); apierrors.IsAlreadyExists(err) {
			return v.keep(ctx, store)
		}
		return err
	}
	if replacesLost {
		if err := v.setAside(ctx, previous, head); err != nil {
			return err
		}
		previous.parts = 0
	}
	secret.ResourceVersion = previous.meta.ResourceVersion
	if err := v.Client.Update(ctx, secret); err != nil {
		return err
	}
	return v.removeParts(ctx, previous)
}

// isDisplaced reports a copy whose place now holds another state, or an older version of the same.
func (v Vault) isDisplaced(ctx context.Context, kept *Copy, head *statestore.Head) (bool, error) {
	if kept == nil || !kept.tracks || kept.head != head.UID() {
		return kept != nil && kept.tracks, nil
	}
	earlier, err := v.editionOfCopy(ctx, kept)
	if err != nil {
		return false, err
	}
	present, err := editionOfHead(ctx, head)
	return !present.follows(earlier), err
}

func (v Vault) secret(name string, of *Copy) *corev1.Secret {
	// The label tfstate keeps it from waking a function.
	labels := map[string]string{api.LabelManagedBy: api.ManagedBy, "tfstate": "true", labelCopy: of.ID}
	return &corev1.Secret{
		Type: secretType, ObjectMeta: metav1.ObjectMeta{Namespace: v.Namespace, Name: name, Labels: labels},
	}
}

// content returns the copy's own data, and writes the state in parts if it does not fit there. The values to mask
// go with the state, which may hold them.
func (v Vault) content(
	ctx context.Context, store statestore.Store, head *statestore.Head, next *Copy,
) (map[string][]byte, error) {
	var masked corev1.Secret
	err := kube.IgnoreNotFound(v.Client.Get(ctx, store.Namespace, names.KnownSecretsOfState(store.Suffix), &masked))
	if err != nil {
		return nil, err
	}
	data, size := map[string][]byte{}, 0
	for key, keptKey := range maskedKeys {
		data[keptKey], size = masked.Data[key], size+len(masked.Data[key])
	}
	if packed, whole := head.Whole(); whole && len(packed)+size <= corev1.MaxSecretSize {
		data[keyState] = packed
		return data, nil
	}
	return data, head.EachPart(ctx, func(packed []byte) error {
		part := v.secret(next.partName(next.parts), next)
		part.Data = map[string][]byte{keyState: packed}
		next.parts++
		return kube.IgnoreExists(v.Client.Create(ctx, part))
	})
}

// setAside gives the copy of a lost state a name of its own, when a new state has been started in its place.
func (v Vault) setAside(ctx context.Context, lost *Copy, successor *statestore.Head) error {
	var latest corev1.Secret
	if err := v.Client.Get(ctx, v.Namespace, lost.meta.Name, &latest); err != nil ||
		latest.ResourceVersion != lost.meta.ResourceVersion {
		return err // Another replica has done it, and the write that follows will conflict.
	}
	aside := v.secret(lost.meta.Name+"-"+lost.ID, lost)
	aside.Labels, aside.Annotations, aside.Data = latest.Labels, latest.Annotations, latest.Data
	aside.Annotations[annotationDisplacedBy] = successor.Identity()
	return kube.IgnoreExists(v.Client.Create(ctx, aside))
}

func (v Vault) removeParts(ctx context.Context, of *Copy) error {
	for index := range of.parts {
		if err := kube.IgnoreNotFound(v.Client.Delete(ctx, v.secret(of.partName(index), of))); err != nil {
			return err
		}
	}
	return nil
}

// KeepAll copies each state that has changed without a run, or has no Workspace. It goes one at a time, since only
// the first sweep finds many.
func (v Vault) KeepAll(ctx context.Context, managed func(namespace string) (bool, error)) error {
	copies, err := v.all(ctx, labelFrom)
	if err != nil {
		return err
	}
	heads, err := v.heads(ctx, "")
	if err != nil {
		return err
	}
	var problems []error
	for _, kept := range copies {
		if head, exists := heads[kept.head]; exists && head.ResourceVersion == kept.version {
			delete(heads, kept.head)
		} else if !exists && !kept.tracks {
			problems = append(problems, v.Client.DeleteUnchanged(ctx, &corev1.Secret{ObjectMeta: kept.meta}))
		}
	}
	for _, uid := range slices.Sorted(maps.Keys(heads)) {
		head := heads[uid]
		ours, err := managed(head.Namespace)
		if ours {
			err = v.Keep(ctx, v.storeOf(&Copy{Namespace: head.Namespace, Suffix: statestore.SuffixOf(head.Name)}))
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
