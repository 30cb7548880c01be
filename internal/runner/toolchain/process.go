package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
)

// Error is a failed command. It reads as the engine's own diagnostic.
type Error struct {
	Stderr string
	cause  error
}

var (
	// decoration is the colour and the frame around the diagnostics of commands that take no -no-color here.
	decoration     = regexp.MustCompile(`(?m)^(\x1b\[[0-9;]*m)*[╷│╵](\x1b\[[0-9;]*m)* ?|\x1b\[[0-9;]*m`)
	firstError     = regexp.MustCompile(`(?m)^Error[: ]`)
	repeatedBreaks = regexp.MustCompile(`\n{3,}`)
)

func (e *Error) Error() string {
	text := strings.TrimSpace(e.Stderr)
	if at := firstError.FindStringIndex(text); at != nil {
		text = text[at[0]:]
	}
	if text == "" {
		return strings.TrimSpace(e.cause.Error())
	}
	return repeatedBreaks.ReplaceAllString(text, "\n\n")
}

func (e *Error) Unwrap() error { return e.cause }

// command is one start of the engine.
type command struct {
	args []string
	// data takes an output that may hold any secret, and so must stay out of the log.
	data io.Writer
	// input is what the engine reads, if anything.
	input io.Reader
	// held takes the output's last words.
	held *Held
	// flags replace the pod's TF_CLI_ARGS, if set.
	flags cliargs.Flags
}

// run starts the engine and waits for it. An interrupted engine gets one SIGINT, since a second would make it drop
// its state. It is never killed from here: it has the pod's whole grace period to save that state.
func (e *Engine) run(ctx context.Context, c command) error {
	if err := ctx.Err(); err != nil {
		return &Error{cause: err}
	}
	var diagnostics bytes.Buffer
	progress, complaints := e.tools.Log.Stream(), e.tools.Log.Stream()
	stdout, stderr := &plainLines{to: progress}, &plainLines{to: io.MultiWriter(&diagnostics, complaints)}
	if c.held != nil {
		c.held.progress, stdout.to = progress, c.held
	}
	stdout.to = &withoutOverridesWarning{to: stdout.to, isWanted: !e.tools.ownsConfig()}
	process := exec.CommandContext(ctx, e.tools.Program, c.args...)
	process.Dir, process.Env, process.SysProcAttr = e.dir, e.environment(c.flags).List(), processAttributes()
	process.Stdin, process.Stdout, process.Stderr = c.input, cmp.Or(c.data, io.Writer(stdout)), stderr
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	err := process.Run()
	_, _, _, _ = stdout.flush(), stderr.flush(), progress.Flush(), complaints.Flush() // The log takes every write.
	if err != nil {
		return &Error{Stderr: diagnostics.String(), cause: err}
	}
	return nil
}

// runLocking runs a command that takes the state lock. An engine that fails in good order exits with 1.
func (e *Engine) runLocking(ctx context.Context, c command) error {
	return explainAbruptEnd(e.run(ctx, c))
}

func explainAbruptEnd(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 {
		return fmt.Errorf("the engine ended abruptly, as when it runs out of memory, and %w: %w", job.ErrUntracked, err)
	}
	return err
}

// environment is the Job's as it is now, with what only the runner may decide.
func (e *Engine) environment(flags cliargs.Flags) environ.Env {
	env := maps.Clone(e.tools.Env)
	if flags == nil {
		flags = e.tools.Flags
	}
	flags.Export(env)
	env["TF_IN_AUTOMATION"] = "1"
	collectLessOften(env, e.tools.Run.Spec.ExpectedState, containerMemoryLimit())
	if e.module != nil {
		env["PWD"] = e.module.ShellPath()
	}
	delete(env, "TF_WORKSPACE") // It would win over the selection in the data folder, even for a local state.
	if e.tools.debugLog != nil {
		env["TF_LOG_PATH"] = e.tools.debugLog.Name()
		return env
	}
	// A Terragrunt unit may have set these, and the debug log would then go unmasked or to stderr.
	for _, name := range append([]string{"TF_LOG_PATH"}, logLevelVariables...) {
		delete(env, name)
	}
	return env
}

// plainLines passes on one whole line at a time, without decoration.
type plainLines struct {
	to      io.Writer
	partial []byte
}

func (p *plainLines) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if p.partial = append(p.partial, line...); line[len(line)-1] != '\n' {
			break
		}
		if err := p.flush(); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

func (p *plainLines) flush() error {
	_, err := p.to.Write(decoration.ReplaceAll(p.partial, nil))
	p.partial = p.partial[:0]
	return err
}
