// Package process runs child processes that end, with all that they started, no later than their parent.
package process

import (
	"os/exec"
	"runtime"
	"syscall"
)

// Process is a started child.
type Process struct {
	command *exec.Cmd
	done    chan struct{}
}

// Start runs the command in a session of its own, out of reach of the terminal's Ctrl-C, so that the parent
// chooses the order of a shutdown. Give it files for output, and no pipes.
func Start(command *exec.Cmd) (*Process, error) {
	command.SysProcAttr = attributes()
	process := &Process{command: command, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The kernel sends the parent-death signal when the thread that forked ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := command.Start()
		if err != nil {
			started <- err
			return
		}
		tellReaper(command.Process.Pid)
		started <- nil
		_ = command.Wait() // ExitCode has the result.
		killSession(command.Process.Pid)
		tellReaper(-command.Process.Pid)
		close(process.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return process, nil
}

// PID is the process's ID.
func (p *Process) PID() int { return p.command.Process.Pid }

// Done is closed when the process has ended and what it left running has been killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Signal signals the process alone, if it still runs.
func (p *Process) Signal(signal syscall.Signal) { _ = p.command.Process.Signal(signal) }

// Kill ends the process and waits for that.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.done
}

// ExitCode waits for the end. Death by a signal gives 128 plus its number, as in a container.
func (p *Process) ExitCode() int {
	<-p.done
	if status, ok := p.command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.command.ProcessState.ExitCode()
}
