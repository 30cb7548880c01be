package remote

import (
	"bytes"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// Bundle is the commit as a git pack, without its history. The same commit gives the same bytes.
func (s *Snapshot) Bundle() ([]byte, error) {
	ids := []plumbing.Hash{plumbing.NewHash(s.Commit)}
	seen := map[plumbing.Hash]bool{}
	var add func(e *entry)
	add = func(e *entry) {
		if seen[e.id] || e.mode == filemode.Submodule {
			return
		}
		seen[e.id], ids = true, append(ids, e.id)
		if e.folder != nil {
			for _, inner := range e.folder.entries {
				add(inner)
			}
		}
	}
	add(s.root)
	var pack bytes.Buffer
	_, err := packfile.NewEncoder(&pack, s.objects, false).Encode(ids, 0)
	return pack.Bytes(), err
}

// OpenBundle undoes Bundle.
func OpenBundle(pack []byte) (*Snapshot, error) {
	objects, err := unpack(bytes.NewReader(pack), maxSnapshotBytes)
	if err != nil {
		return nil, err
	}
	for id := range objects.Commits {
		return newTreeLoader(objects).snapshot(id)
	}
	return nil, errors.New("the bundle holds no commit")
}
