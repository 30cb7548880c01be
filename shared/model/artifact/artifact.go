// Package artifact stores what a run leaves behind: gzipped, in immutable chunks, and checked by digest when read.
package artifact

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Limits, in bytes.
const (
	// MaxSize limits an artifact once it is compressed, apart from the copies of a state in it.
	MaxSize = 64 << 20
	// MaxContent limits an artifact before it is compressed.
	MaxContent = 512 << 20
)

// ErrDamaged marks an artifact that is missing, in whole or in part, or that is not what was stored.
var ErrDamaged = errors.New("missing or damaged")

// Kind says what an artifact holds, and so where it is kept and for how long.
type Kind string

// Kinds.
const (
	SavedPlan    Kind = "plan"
	RescuedState Kind = "rescued-state"
	ReadablePlan Kind = "changes"
	PlanLog      Kind = "plan-log"
	ApplyLog     Kind = "apply-log"
	// StateCopy is a state that an Operation read, or found before its edit.
	StateCopy Kind = "state"
	// PushedState is a state that an Operation is to push.
	PushedState Kind = "pushed-state"
	// Source is a commit that previews are made from.
	Source Kind = "source"
)

func (k Kind) holdsSecrets() bool {
	return k == SavedPlan || k == RescuedState || k == Source || k == StateCopy || k == PushedState
}

// limit is the most that an artifact of this kind unpacks to. Those that the console and the functions read are small.
func (k Kind) limit() int {
	switch k {
	case PlanLog, ApplyLog:
		return 8 << 20
	case ReadablePlan:
		return 24 << 20
	case Source:
		return MaxSize
	default:
		return MaxContent
	}
}

// Compress gzips content, which may then be no larger than limit.
func Compress(content []byte, limit int) ([]byte, error) {
	if len(content) > MaxContent {
		return nil, fmt.Errorf("it is %d MiB, and the limit is %d MiB", len(content)>>20, MaxContent>>20)
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(content)
	if err = errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	if packed.Len() > limit {
		return nil, fmt.Errorf("it is %d MiB compressed, and the limit is %d MiB", packed.Len()>>20, limit>>20)
	}
	return packed.Bytes(), nil
}

// Pack compresses content and describes it. The name ends in part of the digest, so storing it twice is harmless.
func Pack(run *api.Run, kind Kind, content []byte, limit int) (*api.Artifact, []byte, error) {
	return pack(run.Name, kind, content, limit)
}

func pack(owner string, kind Kind, content []byte, limit int) (*api.Artifact, []byte, error) {
	if len(content) > kind.limit() {
		return nil, nil, fmt.Errorf("it is %d MiB, and the limit is %d MiB", len(content)>>20, kind.limit()>>20)
	}
	packed, err := Compress(content, limit)
	if err != nil {
		return nil, nil, err
	}
	sum := digest(packed)
	return &api.Artifact{
		Name: fmt.Sprintf("%s-%s-%s", owner, kind, sum[:8]), Size: int64(len(packed)), Digest: sum,
	}, packed, nil
}

// Unpack returns the content of bytes that are what ref describes.
func Unpack(ref *api.Artifact, packed []byte) ([]byte, error) { return unpack(ref, packed, MaxContent) }

func unpack(ref *api.Artifact, packed []byte, limit int) ([]byte, error) {
	if int64(len(packed)) != ref.Size {
		return nil, fmt.Errorf("%s is %w: it has %d bytes, not %d", ref.Name, ErrDamaged, len(packed), ref.Size)
	}
	if digest(packed) != ref.Digest {
		return nil, fmt.Errorf("%s is %w: its digest is not the recorded one", ref.Name, ErrDamaged)
	}
	return Decompress(ref.Name, packed, limit)
}

// Decompress undoes Compress, for content that is no larger than limit. Errors call it by name.
func Decompress(name string, packed []byte, limit int) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", name, ErrDamaged, err)
	}
	content, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", name, ErrDamaged, err)
	}
	if len(content) > limit {
		return nil, fmt.Errorf("%s is %w: it unpacks to more than %d MiB", name, ErrDamaged, limit>>20)
	}
	return content, nil
}

func digest(packed []byte) string {
	sum := sha256.Sum256(packed)
	return hex.EncodeToString(sum[:])
}
