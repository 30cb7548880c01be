// Package accesslog observes which files of a folder are opened and which folders are listed, by any program.
package accesslog

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/magos-serverless/magos/internal/posix"
)

var errHardLink = errors.New("a file was opened through a hard link, which hides its other name")

// Access is what has happened under a folder, by sorted paths from it. Links are resolved.
type Access struct {
	Opened, Listed []string
}

// Log gathers the access to one folder. It uses inotify, since many nodes mount their disks without access times.
type Log struct {
	root string

	mutex          sync.Mutex
	source         *eventSource
	isRecording    bool
	opened, listed map[string]bool
	// keptOpened and keptListed are those that Forget leaves.
	keptOpened, keptListed map[string]bool
	// fault says why some access may have been missed.
	fault error
}

// New returns a log that has yet to record anything. The caller closes it.
func New(root string) *Log {
	return &Log{root: root, opened: map[string]bool{}, listed: map[string]bool{}}
}

// Record observes the folders that exist now, for as long as work takes. It returns only the error of work.
func (l *Log) Record(work func() error) error {
	l.step(l.watchFolders, true)
	defer l.step(func() error { return nil }, false)
	return work()
}

// step takes in the events so far, so that none is counted on the wrong side of a start or a stop.
func (l *Log) step(prepare func() error, record bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.fault == nil {
		l.fault = prepare()
	}
	l.drain()
	l.isRecording = record
}

func (l *Log) watchFolders() (err error) {
	if l.source == nil {
		if l.source, err = newEventSource(&l.mutex, l.drain); err != nil {
			return err
		}
	}
	var folders []string
	err = fs.WalkDir(os.DirFS(l.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, name)
			// Listing a folder that is watched already makes events, which would fill the kernel's queue.
			l.drain()
		}
		return err
	})
	for _, name := range folders {
		if err == nil {
			err = l.source.watch(filepath.Join(l.root, name), name)
		}
	}
	return err
}

// drain is called with the mutex held.
func (l *Log) drain() {
	if l.source == nil {
		return
	}
	err := l.source.read(func(name string, isListing bool) {
		switch {
		case !l.isRecording:
		case isListing:
			l.listed[name] = true
		default:
			l.opened[name] = true
		}
	})
	if l.fault == nil {
		l.fault = err
	}
}

// Keep puts what has been recorded so far beyond the reach of Forget.
func (l *Log) Keep() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.keptOpened, l.keptListed = maps.Clone(l.opened), maps.Clone(l.listed)
}

// Forget drops what has been recorded so far.
func (l *Log) Forget() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	clear(l.opened)
	clear(l.listed)
	maps.Copy(l.opened, l.keptOpened)
	maps.Copy(l.listed, l.keptListed)
}

// Access fails if anything may have been missed.
func (l *Log) Access() (Access, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	access := Access{Opened: slices.Sorted(maps.Keys(l.opened)), Listed: slices.Sorted(maps.Keys(l.listed))}
	if l.fault == nil && slices.ContainsFunc(access.Opened, l.hasSecondName) {
		return access, errHardLink
	}
	return access, l.fault
}

func (l *Log) hasSecondName(name string) bool {
	return posix.HasSecondName(filepath.Join(l.root, name))
}

// Close ends the observation. What was recorded can still be asked for.
func (l *Log) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.source != nil {
		go l.source.close() // The kernel takes milliseconds over it.
		l.source = nil
	}
}
