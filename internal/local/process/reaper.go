package process

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"

	"github.com/magos-serverless/magos/internal/posix"
)

// reaper is the pipe to the process that outlives this one, if there is one.
var reaper atomic.Pointer[os.File]

// StartReaper runs a program that calls Reap, and tells it of each child from now on. SIGKILL gives this process no
// time to act, and the kernel passes it on only to the children themselves, not to what they started.
func StartReaper(program []string) (stop func(), _ error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = read.Close() }()
	command := exec.Command(program[0], program[1:]...)
	command.Stdin, command.SysProcAttr = read, posix.OwnSession()
	if err := command.Start(); err != nil {
		_ = write.Close()
		return nil, fmt.Errorf("start the process that cleans up after a crash: %w", err)
	}
	reaper.Store(write)
	return func() {
		reaper.Store(nil)
		_, _ = write.Close(), command.Wait()
	}, nil
}

// tellReaper takes a session's ID when it begins, and the negative of it when it has ended.
func tellReaper(session int) {
	if pipe := reaper.Load(); pipe != nil {
		_, _ = fmt.Fprintln(pipe, session) // Without the reaper, only a crash is less tidy.
	}
}

// Reap waits for its parent to end, and kills the sessions that it left.
func Reap(parent io.Reader) {
	open := map[int]bool{}
	for session := 0; ; {
		if _, err := fmt.Fscanln(parent, &session); err != nil {
			break
		}
		if session > 0 {
			open[session] = true
		}
		delete(open, -session)
	}
	for session := range open {
		killSession(session)
	}
}
