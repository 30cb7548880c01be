package artifact

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// maxRescueChunks is bounded because the run's Role names each.
const maxRescueChunks = 64

// RescueRoom is empty Secrets that a rescued state can fill, however full the namespace has become by then. Until it
// does, they go with the Run.
type RescueRoom struct {
	Client kube.Client
	Run    *api.Run
	// reserved counts the Secrets, and filled those that hold a state.
	reserved, filled int
}

// RescueRoomNames names every Secret that a run's RescueRoom may have.
func RescueRoomNames(run *api.Run) []string {
	all := make([]string, maxRescueChunks)
	for index := range all {
		all[index] = ChunkName(&api.Artifact{Name: rescueName(run)}, index)
	}
	return all
}

func rescueName(run *api.Run) string { return fmt.Sprintf("%s-%s-room", run.Name, RescuedState) }

func (r *RescueRoom) meta(index int) metav1.ObjectMeta {
	labels := names.RunLabels(r.Run.Spec.Workspace, r.Run.Spec.ID)
	labels[LabelKind] = string(RescuedState)
	name := ChunkName(&api.Artifact{Name: rescueName(r.Run)}, index)
	return metav1.ObjectMeta{Namespace: r.Run.Namespace, Name: name, Labels: labels}
}

// Reserve makes room for this many compressed bytes.
func (r *RescueRoom) Reserve(ctx context.Context, size int) error {
	for needed := min(size/chunkSize+1, maxRescueChunks); r.reserved < needed; r.reserved++ {
		empty := &corev1.Secret{ObjectMeta: r.meta(r.reserved), Type: secretType}
		empty.OwnerReferences = kube.OwnedBy(r.Run)
		if err := kube.IgnoreExists(r.Client.Create(ctx, empty)); err != nil {
			return fmt.Errorf("reserve %d Secrets for a rescued state: %w", needed, err)
		}
	}
	return nil
}

// Put is PutWithin for a rescued state, which needs new Secrets only where it outgrows the room.
func (r *RescueRoom) Put(ctx context.Context, content []byte, limit int) (*api.Artifact, error) {
	if r.reserved > 0 {
		if ref, err := r.fill(ctx, content, limit); err == nil {
			return ref, nil
		}
	}
	return PutWithin(ctx, r.Client, r.Run, RescuedState, content, limit)
}

func (r *RescueRoom) fill(ctx context.Context, content []byte, limit int) (*api.Artifact, error) {
	ref, packed, err := Pack(r.Run, RescuedState, content, limit)
	if err != nil {
		return nil, err
	}
	ref.Name, ref.Store = rescueName(r.Run), api.StoreSecret
	for part := range slices.Chunk(packed, chunkSize) {
		chunk := newChunk(ref.Store, r.meta(int(ref.Chunks)), part)
		if int(ref.Chunks) < r.reserved {
			err = kube.Put(ctx, r.Client, chunk)
		} else {
			err = kube.IgnoreExists(r.Client.Create(ctx, chunk))
		}
		if err != nil {
			return nil, err
		}
		ref.Chunks++
	}
	r.filled = int(ref.Chunks)
	return ref, nil
}

// Release deletes the Secrets that hold no state.
func (r *RescueRoom) Release(ctx context.Context) {
	for index := r.filled; index < r.reserved; index++ {
		_ = r.Client.Delete(ctx, &corev1.Secret{ObjectMeta: r.meta(index)}) // One that stays goes with the Run.
	}
}
