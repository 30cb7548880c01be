package statestore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Room is the slots whose Secrets exist and hold nothing of use. A quota counts a Secret as it is created, so a save
// into these succeeds however full the namespace has become. Only the holder of the lock may keep any.
type Room struct{ spare []int }

// IsEmpty reports that there is nothing to release.
func (r *Room) IsEmpty() bool { return len(r.spare) == 0 }

var errNoSlot = errors.New("every slot is in use")

func isOutOfRoom(err error) bool { return errors.Is(err, errNoSlot) || kube.IsOverQuota(err) }

// Reserve creates all the Secrets that any number of saves of up to size compressed bytes will need. Versions give up
// theirs, if that is enough. The Store must have a Room, and the caller the lock.
func (h *Head) Reserve(ctx context.Context, size int) error {
	if h.secret.ResourceVersion == "" {
		if err := h.write(ctx, nil, nil); err != nil {
			return err
		}
	}
	needed, err := h.slotsToReserve(ctx, size)
	if err != nil {
		return err
	}
	empty := make([][]byte, needed)
	reserved, err := h.fill(ctx, empty, nil, 0)
	if inVersions := len(h.usedSlots()) - len(h.parts); isOutOfRoom(err) && len(h.room.spare)+inVersions >= needed {
		reserved, err = h.fill(ctx, empty, nil, len(h.Versions))
	}
	if err != nil {
		return fmt.Errorf("reserve %d Secrets for the state's parts: %w", needed, err)
	}
	h.room.keep(reserved)
	return nil
}

// slotsToReserve allows for two states, since each stays whole until the next has been written.
func (h *Head) slotsToReserve(ctx context.Context, size int) (int, error) {
	if size < partSize {
		return 0, nil
	}
	parts, reusable := min(size/partSize+1, maxParts), 0
	if len(h.parts) > 0 {
		first, err := kube.Find[corev1.Secret](ctx, h.store.Client, h.store.Namespace,
			h.store.slotName(h.parts[0].Slot))
		if err != nil {
			return 0, fmt.Errorf("read the state: %w", err)
		}
		if first != nil && first.Immutable == nil {
			reusable = min(len(h.parts), parts)
		}
	}
	return min(2*parts-reusable, slots-len(h.parts)), nil
}

// Release deletes the spare slots of the Store's Room. The caller must still hold the lock.
func (s Store) Release(ctx context.Context) { s.release(ctx, s.Room) }

func (s Store) release(ctx context.Context, room *Room) {
	for _, slot := range room.spare {
		_ = s.Client.Delete(ctx, s.secret(s.slotName(slot))) // One that stays is never read, and is used again.
	}
	room.spare = nil
}

func (r *Room) keep(parts []Part) {
	for _, part := range parts {
		r.spare = append(r.spare, part.Slot)
	}
}

func (h *Head) usedSlots() (used []int) {
	for _, version := range append([]Version{{Parts: h.parts}}, h.Versions...) {
		for _, part := range version.Parts {
			used = append(used, part.Slot)
		}
	}
	return used
}

// fill writes contents to slots that are neither in use nor taken. For want of room, it gives up the oldest versions,
// as many as are expendable.
func (h *Head) fill(ctx context.Context, contents [][]byte, taken []Part, expendable int) (parts []Part, _ error) {
	for len(parts) < len(contents) {
		content := contents[len(parts)]
		slot, err := h.nextSlot(slices.Concat(taken, parts))
		if err == nil {
			err = h.store.writeSlot(ctx, slot, content)
		}
		if err == nil {
			parts = append(parts, Part{Slot: slot, Digest: digest(content)})
		} else if isOutOfRoom(err) && expendable > 0 && len(h.Versions) > 0 {
			expendable--
			err = h.write(ctx, h.secret.Data, h.Versions[:len(h.Versions)-1])
		}
		if err != nil {
			h.room.keep(parts)
			return nil, fmt.Errorf("write a part of the state: %w", err)
		}
	}
	return parts, nil
}

// nextSlot is a spare one or else the lowest that is free, so that what a killed save left is soon overwritten.
func (h *Head) nextSlot(taken []Part) (slot int, _ error) {
	if len(h.room.spare) > 0 {
		slot, h.room.spare = h.room.spare[0], h.room.spare[1:]
		return slot, nil
	}
	used := h.usedSlots()
	for _, part := range taken {
		used = append(used, part.Slot)
	}
	for slot := range slots {
		if !slices.Contains(used, slot) {
			return slot, nil
		}
	}
	return 0, errNoSlot
}

// writeSlot overwrites a Secret that exists, or replaces one that is immutable.
func (s Store) writeSlot(ctx context.Context, slot int, content []byte) error {
	secret := s.secret(s.slotName(slot))
	secret.Type, secret.Labels = partType, map[string]string{labelState: "true", api.LabelManagedBy: api.ManagedBy}
	if content != nil {
		secret.Data = map[string][]byte{keyPart: content}
	}
	err := kube.Put(ctx, s.Client, secret)
	if cannotUpdate := apierrors.IsInvalid(err) || apierrors.IsForbidden(err); !cannotUpdate || kube.IsOverQuota(err) {
		return err
	}
	if err := kube.IgnoreNotFound(s.Client.Delete(ctx, secret)); err != nil {
		return err
	}
	return s.Client.Create(ctx, secret)
}
