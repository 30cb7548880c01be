package accesslog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path"
	"sync"

	"golang.org/x/sys/unix"
)

var errOverflow = errors.New("files were opened faster than they could be noted")

// eventSource is an inotify instance.
type eventSource struct {
	descriptor int
	file       *os.File
	folders    map[int32]string
	buffer     []byte
}

// newEventSource calls drain, with the lock held, whenever events wait.
func newEventSource(lock sync.Locker, drain func()) (*eventSource, error) {
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("start inotify (see the node's fs.inotify.max_user_instances): %w", err)
	}
	s := &eventSource{
		descriptor: descriptor, file: os.NewFile(uintptr(descriptor), "inotify"), folders: map[int32]string{},
		buffer: make([]byte, 64<<10),
	}
	connection, err := s.file.SyscallConn()
	if err != nil {
		return nil, err
	}
	go func() {
		_ = connection.Read(func(uintptr) (done bool) { // It ends with an error when the file is closed.
			lock.Lock()
			defer lock.Unlock()
			drain()
			return false
		})
	}()
	return s, nil
}

func (s *eventSource) watch(dir, name string) error {
	id, err := unix.InotifyAddWatch(s.descriptor, dir, unix.IN_OPEN|unix.IN_ACCESS|unix.IN_MOVED_FROM)
	if err != nil {
		return fmt.Errorf("watch a folder (see the node's fs.inotify.max_user_watches): %w", err)
	}
	s.folders[int32(id)] = name
	return nil
}

// read hands over the events that wait, and does not block.
func (s *eventSource) read(note func(name string, isListing bool)) (fault error) {
	for {
		size, err := unix.Read(s.descriptor, s.buffer)
		if errors.Is(err, unix.EAGAIN) {
			return fault
		} else if err != nil {
			return fmt.Errorf("read from inotify: %w", err)
		}
		for events := s.buffer[:size]; len(events) > 0; {
			var event unix.InotifyEvent
			_, _ = binary.Decode(events, binary.NativeEndian, &event) // The kernel writes whole events.
			end := unix.SizeofInotifyEvent + int(event.Len)
			name := path.Join(s.folders[event.Wd], string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))
			events = events[end:]

			isFolder := event.Mask&unix.IN_ISDIR != 0
			switch {
			case event.Mask&unix.IN_Q_OVERFLOW != 0:
				fault = errOverflow
			case event.Mask&unix.IN_MOVED_FROM != 0, event.Mask&unix.IN_OPEN != 0 && !isFolder:
				note(name, false)
			case event.Mask&unix.IN_ACCESS != 0 && isFolder:
				note(name, true)
			}
		}
	}
}

func (s *eventSource) close() { _ = s.file.Close() }
