package savedplan

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// smallCheckout is the size up to which a checkout is saved whole, which spares the apply a fetch.
const smallCheckout = 1 << 20

// Baseline is a checkout as git made it. What still matches it need not be saved. The zero value matches nothing.
type Baseline struct {
	commit string
	files  map[string]file
}

type file struct {
	mode fs.FileMode
	size int64
	sum  [sha256.Size]byte
	link string
}

// NewBaseline records a fresh checkout of commit.
func NewBaseline(treePath, commit string) (Baseline, error) {
	files, err := scan(treePath)
	return Baseline{commit: commit, files: files}, err
}

// Grow takes in the files that checkOut adds.
func (b Baseline) Grow(treePath string, checkOut func() error) error {
	before, err := scan(treePath)
	if err == nil {
		err = checkOut()
	}
	if err != nil {
		return err
	}
	after, err := scan(treePath)
	for name, added := range after {
		if _, existed := before[name]; !existed {
			b.files[name] = added
		}
	}
	return err
}

func (b Baseline) isSmall() bool {
	var size int64
	for _, file := range b.files {
		size += file.size
	}
	return size <= smallCheckout
}

// Pack saves the plan with what has happened to the working copy since the baseline: the lock file, downloaded
// modules, generated files, and whatever the plan itself wrote. Providers are installed again from the lock file.
func Pack(manifest Manifest, plan []byte, treePath string, baseline Baseline) ([]byte, error) {
	files, err := scan(treePath)
	if err != nil {
		return nil, err
	}
	if baseline.isSmall() && !manifest.Prepared {
		baseline = Baseline{}
	}
	manifest.Version, manifest.Commit = formatVersion, baseline.commit
	for _, name := range slices.Sorted(maps.Keys(baseline.files)) {
		if _, kept := files[name]; !kept {
			manifest.Removed = append(manifest.Removed, name)
		}
	}
	// Deepest first, so that a folder is never removed from under its files.
	slices.Reverse(manifest.Removed)
	description, err := json.Marshal(manifest)
	if err != nil {
		return nil, err
	}

	archive := newArchive()
	archive.add(tar.Header{Name: manifestEntry}, description)
	archive.add(tar.Header{Name: planEntry}, plan)
	// Terragrunt copies a module's whole package, which may be the whole repository.
	for _, name := range slices.Sorted(maps.Keys(baseline.files)) {
		unused := slices.ContainsFunc(manifest.UnusedSubmodules, func(dir string) bool {
			return strings.HasPrefix(name, dir+"/")
		})
		if kept := baseline.files[name]; kept == files[name] && kept.mode.IsRegular() && !unused {
			archive.firstWith[kept.sum] = treePrefix + name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if before, existed := baseline.files[name]; !existed || before != files[name] {
			archive.addFile(treePath, name, files[name])
		}
	}
	return archive.finish()
}

// archive keeps its first error, and does nothing more after it.
type archive struct {
	packed *bytes.Buffer
	writer *tar.Writer
	// firstWith finds a content that is already stored, as when one module is called many times.
	firstWith map[[sha256.Size]byte]string
	err       error
}

func newArchive() *archive {
	packed := &bytes.Buffer{}
	return &archive{packed: packed, writer: tar.NewWriter(packed), firstWith: map[[sha256.Size]byte]string{}}
}

func (a *archive) addFile(treePath, name string, file file) {
	header := tar.Header{Name: treePrefix + name, Mode: int64(file.mode.Perm())}
	var content []byte
	switch first, stored := a.firstWith[file.sum]; {
	case a.err != nil:
	case file.mode.IsDir():
		header.Typeflag = tar.TypeDir
	case file.link != "":
		header.Typeflag, header.Linkname = tar.TypeSymlink, file.link
	case stored:
		header.Typeflag, header.Linkname = tar.TypeLink, first
	case int64(a.packed.Len())+file.size > artifact.MaxContent:
		a.err = fmt.Errorf("the plan's modules and files pass the limit of %d MiB at %s", artifact.MaxContent>>20, name)
	default:
		a.firstWith[file.sum] = header.Name
		content, a.err = os.ReadFile(filepath.Join(treePath, name))
	}
	a.add(header, content)
}

func (a *archive) add(header tar.Header, content []byte) {
	header.Size = int64(len(content))
	if a.err == nil {
		a.err = a.writer.WriteHeader(&header)
	}
	if a.err == nil {
		_, a.err = a.writer.Write(content)
	}
}

func (a *archive) finish() ([]byte, error) {
	if a.err == nil {
		a.err = a.writer.Close()
	}
	return a.packed.Bytes(), a.err
}

func scan(treePath string) (map[string]file, error) {
	files := map[string]file{}
	err := fs.WalkDir(os.DirFS(treePath), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() &&
			(entry.Name() == ".git" || strings.HasSuffix("/"+name, "/"+rootmodule.DataDir+"/providers")) {
			return fs.SkipDir
		}
		found := file{mode: entry.Type()}
		switch {
		case entry.IsDir():
		case entry.Type()&fs.ModeSymlink != 0:
			found.link, err = os.Readlink(filepath.Join(treePath, name))
		case entry.Type().IsRegular():
			found, err = describe(filepath.Join(treePath, name))
		default:
			return nil
		}
		files[name] = found
		return err
	})
	return files, err
}

func describe(path string) (file, error) {
	source, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return file{}, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, source)
	return file{mode: info.Mode(), size: info.Size(), sum: [sha256.Size]byte(hash.Sum(nil))}, err
}
