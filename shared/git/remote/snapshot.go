package remote

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

const (
	maxLinkHops = 40
	// lateFileTimeout bounds the fetch of a large file when it is first opened.
	lateFileTimeout = time.Minute
)

var (
	errOutside  = errors.New("leads outside the repository")
	errLinkLoop = errors.New("too many levels of symbolic links")
)

// Snapshot is one commit. It is an fs.FS that follows symbolic links within the repository and shows
// submodules as empty folders. It is safe for concurrent use.
type Snapshot struct {
	// Commit is the commit's full ID.
	Commit string

	subject, author string
	// DefaultRef is what HEAD named when the commit was fetched.
	DefaultRef string
	root       *entry
	objects    *store
}

// locate follows a path as a file system would, and returns what it names and where that really is.
// It stops at a submodule, and returns what is left of the path.
func (s *Snapshot) locate(name string, followLast bool) (found *entry, location string, rest []string, err error) {
	trail := []*entry{s.root}
	rest = strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		here, step := trail[len(trail)-1], rest[0]
		if here.mode == filemode.Submodule && step != ".." && step != "." && step != "" {
			break
		}
		rest = rest[1:]
		switch {
		case step == "" || step == ".":
			continue
		case step == ".." && len(trail) == 1:
			return nil, "", nil, errOutside
		case step == "..":
			trail = trail[:len(trail)-1]
			continue
		case here.folder == nil:
			return nil, "", nil, fs.ErrNotExist
		}
		next := here.folder.find(step)
		switch {
		case next == nil:
			return nil, "", nil, fs.ErrNotExist
		case next.mode != filemode.Symlink || len(rest) == 0 && !followLast:
			trail = append(trail, next)
		case path.IsAbs(next.target):
			return nil, "", nil, errOutside
		case hops == maxLinkHops:
			return nil, "", nil, errLinkLoop
		default:
			hops++
			rest = append(strings.Split(next.target, "/"), rest...)
		}
	}
	for _, e := range trail {
		location = path.Join(location, e.name)
	}
	return trail[len(trail)-1], location, rest, nil
}

// inSubmodule is fs.ErrNotExist for a path that a checkout may have all the same.
type inSubmodule struct{}

func (inSubmodule) Error() string { return fs.ErrNotExist.Error() }
func (inSubmodule) Unwrap() error { return fs.ErrNotExist }
func (inSubmodule) InSubmodule()  {}

func (s *Snapshot) lookUp(op, name string, followLast bool) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	e, _, rest, err := s.locate(name, followLast)
	if len(rest) > 0 {
		err = inSubmodule{}
	}
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return e, nil
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	e, err := s.lookUp("open", name, true)
	if err != nil {
		return nil, err
	}
	file := &openFile{info: fileInfo{s, e, path.Base(name)}, unread: e.children().entries}
	if e.isFile() {
		if file.content, err = s.contentOf(e); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	return file, nil
}

func (s *Snapshot) contentOf(e *entry) (*io.SectionReader, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lateFileTimeout)
	defer cancel()
	err := s.objects.load(ctx, []*entry{e})
	return s.objects.file(e.id), err
}

// isSmallerThan is false for a file that has not been fetched.
func (s *Snapshot) isSmallerThan(e *entry, size int64) bool {
	content := s.objects.file(e.id)
	return content != nil && content.Size() < size
}

// Lstat implements fs.ReadLinkFS.
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) {
	e, err := s.lookUp("lstat", name, false)
	if err != nil {
		return nil, err
	}
	return fileInfo{s, e, e.name}, nil
}

// ReadLink implements fs.ReadLinkFS.
func (s *Snapshot) ReadLink(name string) (string, error) {
	e, err := s.lookUp("readlink", name, false)
	if err != nil {
		return "", err
	}
	if e.mode != filemode.Symlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return e.target, nil
}

type openFile struct {
	info    fileInfo
	content io.Reader
	unread  []*entry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

func (f *openFile) Read(p []byte) (int, error) {
	if f.info.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.info.name, Err: errors.New("is a folder")}
	}
	return f.content.Read(p)
}

func (f *openFile) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.info.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.info.name, Err: errors.New("not a folder")}
	case n > 0 && len(f.unread) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unread):
		n = len(f.unread)
	}
	entries := make([]fs.DirEntry, n)
	for i, e := range f.unread[:n] {
		entries[i] = fs.FileInfoToDirEntry(fileInfo{f.info.snapshot, e, e.name})
	}
	f.unread = f.unread[n:]
	return entries, nil
}

type fileInfo struct {
	snapshot *Snapshot
	entry    *entry
	name     string
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.Mode().IsDir() }
func (i fileInfo) Sys() any           { return nil }

func (i fileInfo) Size() int64 {
	if !i.entry.isFile() {
		return int64(len(i.entry.target))
	}
	content, err := i.snapshot.contentOf(i.entry)
	if err != nil {
		return largeFileBytes // Opening it gives the error.
	}
	return content.Size()
}

func (i fileInfo) Mode() fs.FileMode {
	switch i.entry.mode {
	case filemode.Dir, filemode.Submodule:
		return fs.ModeDir | 0o755
	case filemode.Symlink:
		return fs.ModeSymlink | 0o777
	case filemode.Executable:
		return 0o755
	}
	return 0o644
}

// Describe returns the first line of the commit's message, and its author's name. Whoever pushed it chose both.
func (s *Snapshot) Describe() (subject, author string) { return s.subject, s.author }
