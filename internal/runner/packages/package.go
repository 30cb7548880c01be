// Package packages makes, finds and verifies tool packages. In a tool folder and in an image alike, a package is a
// folder of files with a description beside it.
package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Platform is this machine's.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

const descriptionSuffix = ".json"

// Package is a tool that was verified as it was downloaded.
type Package struct {
	api.Tool
	// FilesHash is the h1: hash of its files, and ZipHash the zh: hash of the archive that they came in, if any.
	FilesHash string `json:"filesHash"`
	ZipHash   string `json:"zipHash,omitempty"`
	// SignedHashes are those of every platform's archive, which an engine writes into a new lock file.
	SignedHashes []string `json:"signedHashes,omitempty"`
	// Seal is a hash of the files' sizes and times of change, which any write alters.
	Seal string `json:"seal"`

	// Dir holds its files.
	Dir string `json:"-"`
}

// Find returns the first sound package of a tool in these folders. The error says why one was passed over.
func Find(folders []string, tool api.Tool) (_ *Package, fault error) {
	if toolpackage.Check(tool) != nil {
		return nil, nil
	}
	for _, folder := range folders {
		found := &Package{Dir: filepath.Join(folder, toolpackage.Path(tool))}
		description, err := os.ReadFile(found.Dir + descriptionSuffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err = errors.Join(err, json.Unmarshal(description, found)); err == nil {
			err = found.verify(tool)
		}
		if err == nil {
			return found, nil
		}
		fault = fmt.Errorf("the package of %s is not used: %w", tool, err)
	}
	return nil, fault
}

// verify hashes the files only if they may have changed since they were hashed.
func (p *Package) verify(tool api.Tool) error {
	if p.Tool != tool {
		return fmt.Errorf("it describes itself as %s", p.Tool)
	}
	if seal, err := sealOf(p.Dir); err != nil || seal == p.Seal || isOnReadOnlyMount(p.Dir) {
		return err
	}
	hash, err := dirhash.HashDir(p.Dir, "", dirhash.Hash1)
	if err == nil && hash != p.FilesHash {
		return errors.New("its files have been altered")
	}
	return err
}

func sealOf(dir string) (string, error) {
	var parts []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			parts = append(parts, fmt.Sprint(name, info.Size(), info.Mode(), changeTime(info)))
		}
		return err
	})
	return shorthash.Of(parts...), err
}

// Matches reports whether a lock file's hashes allow the package. A lock that was made on another platform knows
// only its archive.
func (p *Package) Matches(locked []string) bool {
	return len(locked) == 0 || slices.Contains(locked, p.FilesHash) ||
		(p.ZipHash != "" && slices.Contains(locked, p.ZipHash))
}

// LockHashes are those that init would leave in a lock file which had these.
func (p *Package) LockHashes(locked []string) []string {
	if slices.Contains(locked, p.FilesHash) {
		return locked
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(locked, p.SignedHashes, []string{p.FilesHash}))))
}

// SizeOf adds up the files under a path, in bytes. It follows no link but the path itself.
func SizeOf(path string) (size int64) {
	resolved, _ := filepath.EvalSymlinks(path) // What cannot be read takes no room.
	_ = filepath.WalkDir(resolved, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
