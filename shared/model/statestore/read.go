package statestore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	keyState = "tfstate"
	keyParts = "parts"
	keyPart  = "part"

	annotationVersions = "magosproject.io/state-versions"
	// annotationEmpty holds the Identity of an encrypted state that is known to track nothing.
	annotationEmpty = "magosproject.io/state-empty"
)

// Part is up to 1 MiB of a compressed state.
type Part struct {
	Slot   int    `json:"slot"`
	Digest string `json:"digest"`
}

// Version is the state as it was before a change.
type Version struct {
	// Number counts the changes.
	Number int `json:"number"`
	// Serial is the engine's own count.
	Serial     int64     `json:"serial"`
	Size       int       `json:"size"`
	ReplacedAt time.Time `json:"replacedAt"`
	// ReplacedBy is a run ID, or says what else made the change.
	ReplacedBy string `json:"replacedBy"`
	Parts      []Part `json:"parts,omitempty"`
}

// Head is a state as it was when it was opened.
type Head struct {
	store Store
	// secret has no resourceVersion while there is no state.
	secret *corev1.Secret
	parts  []Part
	room   *Room
	// Versions has the newest first.
	Versions []Version
}

// Open reads the head. There need not be one.
func (s Store) Open(ctx context.Context) (*Head, error) {
	head := &Head{store: s, secret: &corev1.Secret{}, room: cmp.Or(s.Room, &Room{})}
	if err := kube.IgnoreNotFound(s.Client.Get(ctx, s.Namespace, s.HeadName(), head.secret)); err != nil {
		return nil, fmt.Errorf("read the state: %w", err)
	}
	parts, versions := head.secret.Data[keyParts], head.secret.Annotations[annotationVersions]
	if (parts != nil && json.Unmarshal(parts, &head.parts) != nil) || len(head.parts) > maxParts ||
		(versions != "" && json.Unmarshal([]byte(versions), &head.Versions) != nil) {
		return nil, head.damaged("its list of parts or versions cannot be read")
	}
	return head, nil
}

func (h *Head) damaged(cause string) error {
	return fmt.Errorf("the state in the Secret %s is %w: %s", h.store.HeadName(), artifact.ErrDamaged, cause)
}

// Exists reports whether a state has been saved.
func (h *Head) Exists() bool { return len(h.secret.Data[keyState]) > 0 }

// UID tells this head from an earlier one of the same name.
func (h *Head) UID() types.UID { return h.secret.UID }

// ResourceVersion is that of the head's Secret.
func (h *Head) ResourceVersion() string { return h.secret.ResourceVersion }

// Identity changes when the state does.
func (h *Head) Identity() string { return identityOf(h.secret.Data) }

func identityOf(data map[string][]byte) string {
	return digest(slices.Concat(data[keyState], data[keyParts]))
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Whole returns the compressed state if the head holds all of it.
func (h *Head) Whole() (packed []byte, ok bool) {
	packed = h.secret.Data[keyState]
	return packed, h.parts == nil && len(packed) < partSize
}

// EachPart visits the compressed state, a MiB at a time.
func (h *Head) EachPart(ctx context.Context, visit func([]byte) error) error {
	if h.parts != nil {
		return h.eachOf(ctx, h.parts, visit)
	}
	part := h.secret.Data[keyState]
	for _, next := range h.store.ContinuationNames() {
		if err := visit(part); err != nil || len(part) < partSize {
			return err
		}
		secret, err := kube.Find[corev1.Secret](ctx, h.store.Client, h.store.Namespace, next)
		if secret == nil {
			return err
		}
		part = secret.Data[keyState]
	}
	return fmt.Errorf("the state is over %d MiB compressed: move it to another backend", MaxSize>>20)
}

func (h *Head) eachOf(ctx context.Context, parts []Part, visit func([]byte) error) error {
	for _, part := range parts {
		name := h.store.slotName(part.Slot)
		secret, err := kube.Find[corev1.Secret](ctx, h.store.Client, h.store.Namespace, name)
		if err != nil {
			return fmt.Errorf("read the state: %w", err)
		}
		if secret == nil || digest(secret.Data[keyPart]) != part.Digest {
			return h.damaged("its part " + name + " is gone or holds something else")
		}
		if err := visit(secret.Data[keyPart]); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the state as the engine wrote it, or nil when there is none.
func (h *Head) Read(ctx context.Context) ([]byte, error) {
	if !h.Exists() {
		return nil, nil
	}
	return h.unpack(func(visit func([]byte) error) error { return h.EachPart(ctx, visit) })
}

// ReadVersion returns an earlier state as the engine wrote it.
func (h *Head) ReadVersion(ctx context.Context, number int) ([]byte, error) {
	at := slices.IndexFunc(h.Versions, func(version Version) bool { return version.Number == number })
	if at < 0 {
		return nil, fmt.Errorf("version %d is not kept: magos state versions lists those that are", number)
	}
	return h.unpack(func(visit func([]byte) error) error { return h.eachOf(ctx, h.Versions[at].Parts, visit) })
}

func (h *Head) unpack(each func(visit func([]byte) error) error) ([]byte, error) {
	var packed []byte
	if err := each(func(part []byte) error {
		packed = append(packed, part...)
		return nil
	}); err != nil {
		return nil, err
	}
	return artifact.Decompress("the state in the Secret "+h.store.HeadName(), packed, artifact.MaxContent)
}

// TracksNothing is true only for a state that is known to have no resource.
func (h *Head) TracksNothing() bool {
	if !h.Exists() || h.secret.Annotations[annotationEmpty] == h.Identity() {
		return true
	}
	packed, whole := h.Whole()
	if !whole {
		return false
	}
	raw, err := artifact.Decompress("", packed, partSize)
	var state struct {
		Version   int
		Resources []struct {
			Mode      string
			Instances []struct{}
		}
	}
	if err != nil || json.Unmarshal(raw, &state) != nil || state.Version != 4 {
		return false // An encrypted state has no version.
	}
	for _, resource := range state.Resources {
		if resource.Mode == "managed" && len(resource.Instances) > 0 {
			return false
		}
	}
	return true
}
