// Package footprint measures the memory and the disk that a run takes.
package footprint

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	sampleInterval = 200 * time.Millisecond
	// step keeps a small difference between two runs from changing what pods ask for.
	step = 128 << 20
)

// Meter follows the memory of this process and of all that it starts.
type Meter struct {
	peak atomic.Int64
	stop chan struct{}
}

// Start begins to sample. The caller stops it.
func Start() *Meter {
	m := &Meter{stop: make(chan struct{})}
	go func() {
		for ticks := time.Tick(sampleInterval); ; {
			select {
			case <-m.stop:
				return
			case <-ticks:
				m.peak.Store(max(m.peak.Load(), familyPeak(strconv.Itoa(os.Getpid()))))
			}
		}
	}()
	return m
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// familyPeak adds up the most that a process and each of its living descendants has held. One that has just ended
// counts for nothing.
func familyPeak(pid string) (bytes int64) {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	if found := highWater.FindSubmatch(status); found != nil {
		kibibytes, _ := strconv.ParseInt(string(found[1]), 10, 64)
		bytes = kibibytes << 10
	}
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			bytes += familyPeak(child)
		}
	}
	return bytes
}

// Stop returns the MiB to ask for. That is never more than the container's limit, which a LimitRange may set.
func (m *Meter) Stop() int32 {
	close(m.stop)
	wanted := WithRoom(m.peak.Load())
	if limit, err := memlimit.FromCgroup(); err == nil {
		return min(wanted, int32(min(limit>>20, math.MaxInt32)))
	}
	return wanted
}

// WithRoom is the MiB to ask for where this many bytes were taken: a fifth more, in whole steps, and at least two.
func WithRoom(bytes int64) int32 {
	return int32(max((bytes+bytes/5)/step+1, 2) * step >> 20)
}
