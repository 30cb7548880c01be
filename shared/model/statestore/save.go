package statestore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	partType corev1.SecretType = "magosproject.io/state"
	// inParts stands in the head for a large state, so that the kubernetes backend fails and does not find it empty.
	inParts = "This state is in parts. Reach it with: magos state serve"
)

// ErrChanged says that someone else has saved a state since this one was opened.
var ErrChanged = errors.New("the state was changed by someone else")

// Save replaces the state. Unless by is empty, the present one becomes a version, if there is room for one. The caller
// must hold the lock.
func (h *Head) Save(ctx context.Context, raw []byte, by string) error {
	if h.store.Room == nil {
		defer h.store.release(ctx, h.room)
	}
	packed, err := artifact.Compress(raw, maxParts*partSize)
	if err != nil {
		return fmt.Errorf("the state does not fit: %w", err)
	}
	var fresh [][]byte
	if len(packed) >= partSize {
		fresh = slices.Collect(slices.Chunk(packed, partSize))
	}
	earlier, copied, err := h.asVersion(ctx, by)
	if err != nil {
		return err
	}
	written, err := h.fill(ctx, fresh, nil, len(h.Versions))
	if err != nil {
		return err
	}
	data := map[string][]byte{keyState: packed}
	if fresh != nil {
		data[keyState], _ = artifact.Compress([]byte(inParts), partSize) // It fits.
		data[keyParts], _ = json.Marshal(written)                        // Plain data always encodes.
	}
	// The newest version may take the place of the oldest. The state is saved even if it gets none.
	copies, err := h.fill(ctx, copied, written, 1)
	if earlier == nil || err != nil {
		return h.write(ctx, data, h.Versions)
	}
	earlier.Parts = slices.Concat(h.parts, copies)
	return h.write(ctx, data, withinLimits(append([]Version{*earlier}, h.Versions...)))
}

// asVersion describes the present state, and returns what of it is in no slot yet.
func (h *Head) asVersion(ctx context.Context, by string) (_ *Version, unslotted [][]byte, _ error) {
	if by == "" || !h.Exists() {
		return nil, nil, nil
	}
	var parts [][]byte
	if err := h.EachPart(ctx, func(part []byte) error {
		parts = append(parts, part)
		return nil
	}); err != nil {
		return nil, nil, err
	}
	packed := slices.Concat(parts...)
	var state struct{ Serial int64 }
	if raw, err := artifact.Decompress("", packed, artifact.MaxContent); err == nil {
		_ = json.Unmarshal(raw, &state) // The serial is only shown.
	}
	version := &Version{
		Number: 1, Serial: state.Serial, Size: len(packed), ReplacedAt: time.Now().UTC().Truncate(time.Second),
		ReplacedBy: by,
	}
	if len(h.Versions) > 0 {
		version.Number = h.Versions[0].Number + 1
	}
	if h.parts != nil {
		return version, nil, nil
	}
	return version, parts, nil
}

// withinLimits always keeps the newest.
func withinLimits(versions []Version) []Version {
	parts := 0
	for index, version := range versions {
		if parts += len(version.Parts); index == MaxVersions || (index > 0 && parts > MaxSize/partSize) {
			return versions[:index]
		}
	}
	return versions
}

func (s Store) secret(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}
}

// write is the commit point. The slots that the head no longer names are then spare.
func (h *Head) write(ctx context.Context, data map[string][]byte, versions []Version) error {
	var spent []string
	if _, whole := h.Whole(); !whole && h.parts == nil && identityOf(data) != h.Identity() {
		spent = h.store.ContinuationNames()
	}
	before := h.usedSlots()
	list, _ := json.Marshal(versions) // Plain data always encodes.
	if err := h.update(ctx, data, annotationVersions, string(list)); err != nil {
		return err
	}
	h.parts, h.Versions = nil, versions
	_ = json.Unmarshal(data[keyParts], &h.parts) // A small state has none.
	used := h.usedSlots()
	for _, slot := range before {
		if !slices.Contains(used, slot) {
			h.room.spare = append(h.room.spare, slot)
		}
	}
	for _, name := range spent {
		_ = h.store.Client.Delete(ctx, h.store.secret(name)) // One that stays is never read.
	}
	return nil
}

// update goes on after a conflict that left the state alone, or that is with its own write, whose answer was lost.
func (h *Head) update(ctx context.Context, data map[string][]byte, annotation, value string) error {
	known := []string{h.Identity(), identityOf(data)}
	for {
		next, send := h.secret.DeepCopy(), h.store.Client.Update
		if next.ResourceVersion == "" {
			next, send = h.store.secret(h.store.HeadName()), h.store.Client.Create
			next.Labels, next.Annotations = h.store.engineLabels(), map[string]string{"encoding": "gzip"}
		}
		next.Data = data
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, annotation, value)
		err := send(ctx, next)
		if err == nil {
			h.secret = next
			return nil
		}
		if !kube.LostRace(err) {
			return fmt.Errorf("write the state: %w", err)
		}
		current, err := h.store.Open(ctx)
		if err != nil {
			return err
		}
		if !slices.Contains(known, current.Identity()) {
			return ErrChanged
		}
		h.secret = current.secret
	}
}

// MarkEmpty records that the state tracks nothing, which only the holder of an encrypted state's key can tell.
func (h *Head) MarkEmpty(ctx context.Context) error {
	if h.TracksNothing() {
		return nil
	}
	return h.update(ctx, h.secret.Data, annotationEmpty, h.Identity())
}
