package remote

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// maxObjectBytes limits a commit, a folder's listing, and any file that is read into memory.
const maxObjectBytes = 32 << 20

// store holds fetched objects, unpacked. It is safe for concurrent use.
type store struct {
	// limit bounds the unpacked bytes of all fetches together.
	limit int64
	// supply fetches files that a first fetch left out. It is nil when there is nowhere to ask.
	supply func(ctx context.Context, ids []plumbing.Hash) error
	// repeat makes the first fetch again, with another filter.
	repeat func(ctx context.Context, filter packp.Filter) error

	supplying sync.Mutex
	mutex     sync.RWMutex
	content   spool
	objects   map[plumbing.Hash]stored
}

// stored is an object's place in the spool.
type stored struct {
	kind         plumbing.ObjectType
	offset, size int64
}

func newStore(limit int64) *store { return &store{limit: limit, objects: map[plumbing.Hash]stored{}} }

// open is nil for an object that has not been fetched.
func (s *store) open(kind plumbing.ObjectType, id plumbing.Hash) *io.SectionReader {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if object, known := s.objects[id]; known && object.kind == kind {
		return s.content.section(object.offset, object.size)
	}
	return nil
}

func (s *store) file(id plumbing.Hash) *io.SectionReader { return s.open(plumbing.BlobObject, id) }

// load sees to it that the files have been fetched.
func (s *store) load(ctx context.Context, files []*entry) error {
	s.supplying.Lock()
	defer s.supplying.Unlock()
	isPresent := func(e *entry) bool { return s.file(e.id) != nil }
	missing := slices.DeleteFunc(slices.Clone(files), isPresent)
	if len(missing) > 0 && s.supply != nil {
		ids := make([]plumbing.Hash, len(missing))
		for i, e := range missing {
			ids[i] = e.id
		}
		if err := s.supply(ctx, ids); err != nil {
			return err
		}
	}
	switch missing = slices.DeleteFunc(missing, isPresent); {
	case len(missing) == 0:
		return nil
	case s.supply == nil:
		return fmt.Errorf("%w: a preview has no room for the file %q", ErrTooLarge, missing[0].name)
	default:
		return fmt.Errorf("the server did not send the file %q", missing[0].name)
	}
}

func (s *store) read(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	content := s.open(kind, id)
	if content == nil {
		return nil, plumbing.ErrObjectNotFound
	}
	if content.Size() > maxObjectBytes {
		return nil, fmt.Errorf("%w: %s %s is more than %d MiB", ErrTooLarge, kind, id, maxObjectBytes>>20)
	}
	whole := make([]byte, content.Size())
	_, err := io.ReadFull(content, whole)
	return whole, err
}

// decode reads a commit or a tree.
func (s *store) decode(kind plumbing.ObjectType, id plumbing.Hash, into func(plumbing.EncodedObject) error) error {
	content, err := s.read(kind, id)
	if err != nil {
		return err
	}
	object := &plumbing.MemoryObject{}
	object.SetType(kind)
	_, _ = object.Write(content) // Memory takes every write.
	return into(object)
}

func (s *store) commits() (ids []plumbing.Hash) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	for id, object := range s.objects {
		if object.kind == plumbing.CommitObject {
			ids = append(ids, id)
		}
	}
	return ids
}

// put adds an object that was made here.
func (s *store) put(kind plumbing.ObjectType, size int64, content io.Reader) (plumbing.Hash, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.add(kind, size, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

// add is for a caller who holds the mutex.
func (s *store) add(kind plumbing.ObjectType, size int64, write func(io.Writer) error) (plumbing.Hash, error) {
	hasher := plumbing.NewHasher(kind, size)
	object, err := s.keep(size, func(w io.Writer) error { return write(io.MultiWriter(w, hasher)) })
	if err != nil {
		return plumbing.ZeroHash, err
	}
	id := hasher.Sum()
	s.objects[id] = stored{kind, object.offset, size}
	return id, nil
}

// keep measures before it writes, because a small pack can unpack to any size.
func (s *store) keep(size int64, write func(io.Writer) error) (stored, error) {
	place := stored{offset: s.content.size, size: size}
	if size < 0 || size > s.limit-s.content.size {
		return place, tooLarge(s.limit)
	}
	if err := write(&s.content); err != nil {
		return place, err
	}
	if s.content.size != place.offset+size {
		return place, errWrongSize
	}
	return place, nil
}
