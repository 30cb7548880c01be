package remote

import (
	"fmt"
	"io"
	"os"
	"runtime"
)

// spoolMemory is how much of a fetch is kept in memory. Most need no more.
const spoolMemory = 4 << 20

// spool is bytes that only grow: the first in memory, and the rest in a file that has no name.
type spool struct {
	start []byte
	rest  *os.File
	size  int64
}

func (s *spool) Write(p []byte) (written int, err error) {
	written = min(len(p), spoolMemory-len(s.start))
	if s.start = append(s.start, p[:written]...); written < len(p) {
		if err = s.openFile(); err == nil {
			_, err = s.rest.Write(p[written:])
		}
	}
	if err != nil {
		return 0, fmt.Errorf("keep the fetch on disk: %w", err)
	}
	s.size += int64(len(p))
	return len(p), nil
}

func (s *spool) openFile() (err error) {
	if s.rest != nil {
		return nil
	}
	// Snapshots are shared and never closed. Collecting those that are no longer used gives their disk space back.
	runtime.GC()
	if s.rest, err = os.CreateTemp("", "magos-git-"); err != nil {
		return err
	}
	return os.Remove(s.rest.Name())
}

// section stays valid while the spool grows.
func (s *spool) section(offset, size int64) *io.SectionReader {
	return io.NewSectionReader(spoolView{s.start, s.rest}, offset, size)
}

type spoolView struct {
	start []byte
	rest  *os.File
}

func (v spoolView) ReadAt(p []byte, offset int64) (int, error) {
	read := copy(p, v.start[min(offset, int64(len(v.start))):])
	if read == len(p) {
		return read, nil
	}
	more, err := v.rest.ReadAt(p[read:], offset+int64(read)-spoolMemory)
	return read + more, err
}
