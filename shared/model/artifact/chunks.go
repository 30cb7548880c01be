package artifact

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// LabelKind holds a chunk's Kind.
	LabelKind = "magosproject.io/artifact"
	// ChunkKey is the key of a chunk's bytes in its Secret or ConfigMap.
	ChunkKey = "chunk"

	chunkSize = 960 << 10
	// maxPlanValues is above what the limits of a readable plan let through. Each takes far more memory than its text.
	maxPlanValues = 300_000
	secretType    = "magosproject.io/artifact"
)

// ChunkName names the Secret or ConfigMap that holds one chunk.
func ChunkName(ref *api.Artifact, index int) string {
	return ref.Name + "-" + strconv.Itoa(index)
}

// Put stores content in the Run's namespace. It goes when the Run does, unless it is rescued state.
func Put(ctx context.Context, client kube.Client, run *api.Run, kind Kind, content []byte) (*api.Artifact, error) {
	return PutWithin(ctx, client, run, kind, content, MaxSize)
}

// PutWithin is Put with another limit than MaxSize.
func PutWithin(
	ctx context.Context, client kube.Client, run *api.Run, kind Kind, content []byte, limit int,
) (*api.Artifact, error) {
	meta := metav1.ObjectMeta{Namespace: run.Namespace, Labels: names.RunLabels(run.Spec.Workspace, run.Spec.ID)}
	if kind != RescuedState {
		meta.OwnerReferences = kube.OwnedBy(run)
	}
	return PutFor(ctx, client, run.Name, meta, kind, content, limit)
}

// PutFor is PutWithin for any owner. The chunks get meta's namespace, labels and owners.
func PutFor(
	ctx context.Context, client kube.Client, owner string, meta metav1.ObjectMeta, kind Kind, content []byte, limit int,
) (*api.Artifact, error) {
	ref, packed, err := pack(owner, kind, content, limit)
	if err != nil {
		return nil, err
	}
	ref.Store = api.StoreConfigMap
	if kind.holdsSecrets() {
		ref.Store = api.StoreSecret
	}
	meta.Labels[LabelKind] = string(kind)
	for part := range slices.Chunk(packed, chunkSize) {
		meta.Name = ChunkName(ref, int(ref.Chunks))
		if err := kube.IgnoreExists(client.Create(ctx, newChunk(ref.Store, meta, part))); err != nil {
			return nil, fmt.Errorf("create %s %s: %w", ref.Store, meta.Name, err)
		}
		ref.Chunks++
	}
	return ref, nil
}

func newChunk(store api.ArtifactStore, meta metav1.ObjectMeta, part []byte) kube.Object {
	data := map[string][]byte{ChunkKey: part}
	if store == api.StoreSecret {
		return &corev1.Secret{ObjectMeta: meta, Type: secretType, Immutable: new(true), Data: data}
	}
	return &corev1.ConfigMap{ObjectMeta: meta, Immutable: new(true), BinaryData: data}
}

// Read returns an artifact's content. A runner names it, and must get neither a Secret shown in place of a log or a
// plan, nor much memory taken.
func Read(ctx context.Context, reader kube.Reader, namespace string, kind Kind, ref *api.Artifact) ([]byte, error) {
	if ref != nil && (!kind.holdsSecrets() && ref.Store != api.StoreConfigMap ||
		int(ref.Chunks) > kind.limit()/chunkSize+1) {
		return nil, fmt.Errorf("%s is %w: no %s is kept in %d of kind %s", ref.Name, ErrDamaged, kind, ref.Chunks,
			ref.Store)
	}
	return read(ctx, reader, namespace, ref, kind.limit())
}

// ReadPlan returns a readable plan.
func ReadPlan(ctx context.Context, reader kube.Reader, namespace string, ref *api.Artifact) (*planview.Plan, error) {
	content, err := Read(ctx, reader, namespace, ReadablePlan, ref)
	if err != nil {
		return nil, err
	}
	var plan planview.Plan
	if holdsTooManyValues(content) {
		err = fmt.Errorf("it holds more than %d values", maxPlanValues)
	} else {
		err = json.Unmarshal(content, &plan)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", ref.Name, ErrDamaged, err)
	}
	return &plan, nil
}

func holdsTooManyValues(content []byte) bool {
	if bytes.Count(content, []byte(",")) < maxPlanValues {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	for range 2 * maxPlanValues { // Names count too.
		if _, err := decoder.Token(); err != nil {
			return false
		}
	}
	return true
}

func read(ctx context.Context, reader kube.Reader, namespace string, ref *api.Artifact, limit int) ([]byte, error) {
	return join(ref, limit, func(index int) ([]byte, error) {
		if ref.Store == api.StoreSecret {
			var secret corev1.Secret
			err := reader.Get(ctx, namespace, ChunkName(ref, index), &secret)
			return secret.Data[ChunkKey], err
		}
		var configMap corev1.ConfigMap
		err := reader.Get(ctx, namespace, ChunkName(ref, index), &configMap)
		return configMap.BinaryData[ChunkKey], err
	})
}

// Projection has the kubelet put an artifact's Secrets in a folder, for ReadMounted.
// Each is optional, so that a pod starts without one and can say what is missing.
func Projection(ref *api.Artifact) []corev1.VolumeProjection {
	sources := make([]corev1.VolumeProjection, ref.Chunks)
	for index := range sources {
		sources[index].Secret = &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: ChunkName(ref, index)},
			Items:                []corev1.KeyToPath{{Key: ChunkKey, Path: strconv.Itoa(index)}},
			Optional:             new(true),
		}
	}
	return sources
}

// ReadMounted returns the content of an artifact that Projection put in dir.
func ReadMounted(dir string, ref *api.Artifact) ([]byte, error) {
	return join(ref, MaxContent, func(index int) ([]byte, error) {
		return os.ReadFile(filepath.Join(dir, strconv.Itoa(index)))
	})
}

func join(ref *api.Artifact, limit int, readChunk func(index int) ([]byte, error)) ([]byte, error) {
	if ref == nil {
		return nil, fmt.Errorf("the artifact is %w: none was recorded", ErrDamaged)
	}
	if ref.Store == api.StoreS3 {
		return nil, fmt.Errorf("%s is in a bucket, which only runners read", ref.Name)
	}
	var packed []byte
	for index := range int(ref.Chunks) {
		part, err := readChunk(index)
		if apierrors.IsNotFound(err) || errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is %w: %s %s is gone", ref.Name, ErrDamaged, ref.Store, ChunkName(ref, index))
		}
		if err != nil {
			return nil, fmt.Errorf("read %s %s: %w", ref.Store, ChunkName(ref, index), err)
		}
		packed = append(packed, part...)
	}
	return unpack(ref, packed, limit)
}

// Delete removes an artifact's chunks. It does nothing for a nil artifact, one that is gone, or one in a bucket.
func Delete(ctx context.Context, client kube.Client, namespace string, ref *api.Artifact) error {
	if ref == nil {
		return nil
	}
	for index := range int(ref.Chunks) {
		chunk := newChunk(ref.Store, metav1.ObjectMeta{Namespace: namespace, Name: ChunkName(ref, index)}, nil)
		if err := kube.IgnoreNotFound(client.Delete(ctx, chunk)); err != nil {
			return fmt.Errorf("delete %s %s: %w", ref.Store, chunk.GetName(), err)
		}
	}
	return nil
}
