package remote

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/memory"
)

// objectOverhead is roughly what holding an object costs beside its content.
const objectOverhead = 256

// unpack reads a pack into memory. It measures the pack first, because a small one can unpack to any size.
func unpack(pack io.Reader, limit int64) (*memory.Storage, error) {
	packed, err := io.ReadAll(io.LimitReader(pack, limit+1))
	if err != nil {
		return nil, fmt.Errorf("fetch: %w", err)
	}
	if int64(len(packed)) > limit {
		return nil, tooLarge(limit)
	}
	if err := measure(packed, limit); err != nil {
		return nil, err
	}
	objects := memory.NewStorage()
	if err := packfile.UpdateObjectStorage(objects, bytes.NewReader(packed)); err != nil {
		return nil, damaged(err)
	}
	return objects, nil
}

func measure(packed []byte, limit int64) error {
	scanner := packfile.NewScanner(bytes.NewReader(packed))
	_, count, err := scanner.Header()
	if err != nil {
		return damaged(err)
	}
	var delta bytes.Buffer
	left := uint64(limit)
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return damaged(err)
		}
		size := uint64(header.Length)
		if header.Type.IsDelta() && size <= left {
			delta.Reset()
			if _, _, err := scanner.NextObject(&delta); err != nil {
				return damaged(err)
			}
			// A delta starts with the sizes of its base and of its result.
			if _, err = binary.ReadUvarint(&delta); err == nil {
				size, err = binary.ReadUvarint(&delta)
			}
			if err != nil {
				return damaged(err)
			}
		}
		if size > left || size+objectOverhead > left {
			return tooLarge(limit)
		}
		left -= size + objectOverhead
	}
	return nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the fetch is more than %d MiB unpacked; name a branch or a tag, "+
		"or move large files elsewhere", ErrTooLarge, limit>>20)
}

func damaged(err error) error { return fmt.Errorf("the server sent a damaged pack: %w", err) }
