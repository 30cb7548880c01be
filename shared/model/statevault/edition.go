package statevault

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/shared/model/statestore"
)

// edition tells one version of a state from another. An encrypted state has both fields in clear text.
type edition struct {
	lineage string
	serial  int64
}

// follows is true for the same version too.
func (e edition) follows(earlier edition) bool {
	return e.lineage == earlier.lineage && e.serial >= earlier.serial
}

// editionOf reads no more than the start of a compressed state, where the engines put these fields.
func editionOf(packed []byte) (found edition) {
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return found
	}
	fields := map[json.Token]any{"lineage": &found.lineage, "serial": &found.serial}
	decoder := json.NewDecoder(io.LimitReader(unpacked, 64<<10))
	for _, err = decoder.Token(); err == nil && len(fields) > 0; {
		var name json.Token
		if name, err = decoder.Token(); err != nil {
			break
		}
		into, wanted := fields[name]
		if delete(fields, name); !wanted {
			into = new(json.RawMessage)
		}
		err = decoder.Decode(into)
	}
	return found
}

func editionOfHead(ctx context.Context, head *statestore.Head) (found edition, _ error) {
	err := head.EachPart(ctx, func(packed []byte) error {
		found = editionOf(packed)
		return io.EOF
	})
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return found, err
}

func (v Vault) editionOfCopy(ctx context.Context, kept *Copy) (edition, error) {
	name := kept.meta.Name
	if kept.parts > 0 {
		name = kept.partName(0)
	}
	var secret corev1.Secret
	err := v.Client.Get(ctx, v.Namespace, name, &secret)
	return editionOf(secret.Data[keyState]), err
}
