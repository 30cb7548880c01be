package remote

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"
)

// File is a regular file, or a symbolic link whose content is its target.
type File struct {
	Mode    fs.FileMode
	Content []byte
}

// BundleFiles is Bundle for files that no commit holds, by their paths from the repository's root.
func BundleFiles(files map[string]File, subject, author string) ([]byte, error) {
	objects := memory.NewStorage()
	root, err := storeTree(objects, files)
	if err != nil {
		return nil, err
	}
	signature := object.Signature{Name: author, When: time.Now()}
	commit := &object.Commit{TreeHash: root, Message: subject, Author: signature, Committer: signature}
	if _, err := storeEncoded(objects, commit.Encode); err != nil {
		return nil, err
	}
	var pack bytes.Buffer
	const noDeltas = 0
	_, err = packfile.NewEncoder(&pack, objects, false).Encode(slices.Collect(maps.Keys(objects.Objects)), noDeltas)
	return pack.Bytes(), err
}

func storeTree(objects *memory.Storage, files map[string]File) (plumbing.Hash, error) {
	var tree object.Tree
	folders := map[string]map[string]File{}
	for name, file := range files {
		if folder, rest, isInside := strings.Cut(name, "/"); isInside {
			if folders[folder] == nil {
				folders[folder] = map[string]File{}
			}
			folders[folder][rest] = file
			continue
		}
		mode, badMode := filemode.NewFromOSFileMode(file.Mode)
		id, err := storeEncoded(objects, func(blob plumbing.EncodedObject) error {
			blob.SetType(plumbing.BlobObject)
			writer, err := blob.Writer()
			if err == nil {
				_, err = writer.Write(file.Content)
			}
			return err
		})
		if err := cmp.Or(badMode, err); err != nil {
			return id, err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: mode, Hash: id})
	}
	for name, inside := range folders {
		id, err := storeTree(objects, inside)
		if err != nil {
			return id, err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: id})
	}
	slices.SortFunc(tree.Entries, func(a, b object.TreeEntry) int { return cmp.Compare(sortName(a), sortName(b)) })
	return storeEncoded(objects, tree.Encode)
}

// sortName is what git orders a tree by.
func sortName(e object.TreeEntry) string {
	if e.Mode == filemode.Dir {
		return e.Name + "/"
	}
	return e.Name
}

func storeEncoded(objects *memory.Storage, encode func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	encoded := objects.NewEncodedObject()
	if err := encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return objects.SetEncodedObject(encoded)
}
