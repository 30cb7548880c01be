package remote

import (
	"bufio"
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
	ids := []plumbing.Hash{plumbing.NewHash(s.Commit)}
	for _, e := range entries {
		ids = append(ids, e.id)
	}
	var out fullAfterLimit
	err := s.objects.writePack(&out, ids)
	return out.Bytes(), err
}

// writePack writes objects that have been fetched.
func (s *store) writePack(to io.Writer, ids []plumbing.Hash) error {
	sum := sha1.New()
	out := bufio.NewWriter(io.MultiWriter(to, sum)) // It keeps its first error for Flush.
	_, _ = out.WriteString("PACK")
	_ = binary.Write(out, binary.BigEndian, [2]uint32{2, uint32(len(ids))})
	deflater := zlib.NewWriter(out)
	for _, id := range ids {
		s.mutex.RLock()
		kind := s.objects[id].kind
		s.mutex.RUnlock()
		content := s.open(kind, id)
		if content == nil {
			return fmt.Errorf("the server did not send the object %s", id)
		}
		// An object starts with its type and four bits of its size. The rest of the size follows, seven bits at a time.
		header := []byte{byte(kind)<<4 | byte(content.Size()&0xf)}
		if rest := uint64(content.Size() >> 4); rest > 0 {
			header = binary.AppendUvarint([]byte{header[0] | 0x80}, rest)
		}
		_, _ = out.Write(header)
		deflater.Reset(out)
		if _, err := io.Copy(deflater, content); cmp.Or(err, deflater.Close()) != nil {
			return cmp.Or(err, out.Flush())
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err := to.Write(sum.Sum(nil))
	return err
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
