package remote

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// maxBundleBytes bounds what one commit takes of etcd while its previews run.
const maxBundleBytes = 32 << 20

var errBundleFull = fmt.Errorf("%w: the commit is more than the %d MiB, compressed, that a preview takes",
	ErrTooLarge, maxBundleBytes>>20)

// Bundle is the commit as a git pack, without its history. The same commit gives the same bytes. When it does not
// fit, its large files are left out, since most modules read none of them.
func (s *Snapshot) Bundle(ctx context.Context) ([]byte, error) {
	var all, files []*entry
	seen := map[plumbing.Hash]bool{}
	s.root.walk(".", func(e *entry, _ string) bool {
		isNew := !seen[e.id] && e.mode != filemode.Submodule
		if seen[e.id] = true; isNew {
			if all = append(all, e); e.folder == nil {
				files = append(files, e)
			}
		}
		return isNew
	})
	err := s.objects.load(ctx, files)
	var pack []byte
	if err == nil {
		pack, err = s.pack(all)
	}
	if !errors.Is(err, ErrTooLarge) {
		return pack, err
	}
	return s.pack(slices.DeleteFunc(all, func(e *entry) bool {
		return e.folder == nil && !s.isSmallerThan(e, largeFileBytes)
	}))
}

func (s *Snapshot) pack(entries []*entry) ([]byte, error) {
	var out fullAfterLimit
	out.WriteString("PACK")
	_ = binary.Write(&out, binary.BigEndian, [2]uint32{2, uint32(1 + len(entries))})
	deflater := zlib.NewWriter(&out)
	add := func(kind plumbing.ObjectType, id plumbing.Hash) error {
		content := s.objects.open(kind, id)
		// An object starts with its type and four bits of its size. The rest of the size follows, seven bits at a time.
		header := []byte{byte(kind)<<4 | byte(content.Size()&0xf)}
		if rest := uint64(content.Size() >> 4); rest > 0 {
			header = binary.AppendUvarint([]byte{header[0] | 0x80}, rest)
		}
		out.Buffer.Write(header)
		deflater.Reset(&out)
		_, err := io.Copy(deflater, content)
		return cmp.Or(err, deflater.Close())
	}
	err := add(plumbing.CommitObject, plumbing.NewHash(s.Commit))
	for _, e := range entries {
		if err != nil {
			return nil, err
		} else if e.folder != nil {
			err = add(plumbing.TreeObject, e.id)
		} else {
			err = add(plumbing.BlobObject, e.id)
		}
	}
	sum := sha1.Sum(out.Bytes())
	return append(out.Bytes(), sum[:]...), err
}

type fullAfterLimit struct{ bytes.Buffer }

func (f *fullAfterLimit) Write(p []byte) (int, error) {
	if f.Len()+len(p) > maxBundleBytes {
		return 0, errBundleFull
	}
	return f.Buffer.Write(p)
}

// OpenBundle undoes Bundle.
func OpenBundle(ctx context.Context, pack []byte) (*Snapshot, error) {
	objects := newStore(maxSnapshotBytes)
	if err := objects.unpack(bytes.NewReader(pack)); err != nil {
		return nil, err
	}
	for _, id := range objects.commits() {
		return newTreeLoader(objects).snapshot(ctx, id)
	}
	return nil, errors.New("the bundle holds no commit")
}
