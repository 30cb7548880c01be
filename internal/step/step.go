// Package step runs one step's command as a process, in a pod or on a person's machine.
package step

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/magos-serverless/magos/internal/posix"
	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// What a step is told.
const (
	EnvNamespace = "MAGOS_NAMESPACE"
	EnvProject   = "MAGOS_PROJECT"
	EnvWorkspace = "MAGOS_WORKSPACE"
	EnvRunID     = "MAGOS_RUN_ID"
	EnvKind      = "MAGOS_KIND"
	EnvJob       = "MAGOS_JOB"
	EnvCommit    = "MAGOS_COMMIT"
	EnvSource    = "MAGOS_SOURCE"
	EnvModule    = "MAGOS_MODULE"
	EnvVariables = "MAGOS_ENV"
	EnvPrograms  = "MAGOS_BIN"
	EnvPlan      = "MAGOS_PLAN_JSON"
	EnvReport    = "MAGOS_REPORT"
	EnvResult    = "MAGOS_RESULT"
	EnvSummary   = "MAGOS_SUMMARY"
	EnvOutputs   = "MAGOS_OUTPUTS_JSON"
	// EnvPrefix begins them all.
	EnvPrefix = "MAGOS_"
)

// What the caller puts in an Order's Dir.
const (
	// SourceDir and PlanFile are for a check, and OutputsFile for a step after the apply.
	SourceDir   = "source"
	PlanFile    = "plan.json"
	OutputsFile = "outputs.json"
)

const (
	maxReport    = 16 << 20
	maxVariables = 512 << 10
	maxOutput    = 1 << 20
	// strayPatience is how long a child that the command left behind may keep its output open.
	strayPatience = 200 * time.Millisecond
	// From this status on, a shell says that a program could not be run, or was killed.
	firstAbnormalExit = 126
)

// Order is one start of a step.
type Order struct {
	Step api.Step
	// Dir is the step's own folder.
	Dir string
	// Source defaults to SourceDir in Dir. Module is the root module's folder in it.
	Source, Module string
	// Env is all its environment but the variables that lead to files.
	Env environ.Env
}

// Outcome is how a step ended. All of it is unmasked.
type Outcome struct {
	// Fault says why the command gave no answer of its own, as in "passed its time limit of 10m0s".
	Fault    string
	ExitCode int
	// Output is the end of what it printed, but for a report.
	Output []byte
	// Report is a check's, and Variables is what a step before init wrote to MAGOS_ENV.
	Report, Variables []byte
}

// Failure says what went wrong, to follow the step's name. It is empty after a success.
func (o Outcome) Failure() string {
	if o.Fault != "" || o.ExitCode == 0 {
		return o.Fault
	}
	return fmt.Sprintf("ended with exit status %d", o.ExitCode)
}

// Run waits for the command, and ends whatever it has started.
func Run(ctx context.Context, order Order) (outcome Outcome) {
	env, workingDir, err := order.prepare()
	if err != nil {
		return Outcome{Fault: "could not be prepared: " + err.Error()}
	}
	output, printed := &lastBytes{limit: maxOutput}, &lastBytes{limit: maxReport}
	if order.Step.Report == "" {
		printed = output
	}
	outcome.ExitCode, outcome.Fault = execute(ctx, order.Step, env, workingDir, printed, output)

	switch {
	case order.Step.When == api.BeforeInit:
		outcome.Variables, err = readWithin(env[EnvVariables], maxVariables, EnvVariables)
	case order.Step.Report != "":
		outcome.Report, err = readWithin(env[EnvReport], maxReport, EnvReport)
		if outcome.Report != nil || err != nil {
			_, _ = output.Write(printed.bytes())
		} else if outcome.Report = printed.bytes(); printed.hasDropped() {
			outcome.Report, err = nil, fmt.Errorf("its report passes the limit of %d MiB", maxReport>>20)
		}
	}
	if outcome.Output = output.bytes(); err != nil {
		outcome.Fault = "left something that cannot be read: " + err.Error()
		if order.Step.When == api.BeforeInit {
			outcome.Output = nil // It may hold values that would have been masked.
		}
	}
	return outcome
}

// prepare starts a check in an empty folder, since tools take their settings from the folder that they start in.
func (o Order) prepare() (env environ.Env, workingDir string, _ error) {
	env = maps.Clone(o.Env)
	if env[EnvSource] = o.Source; o.Source == "" {
		env[EnvSource] = filepath.Join(o.Dir, SourceDir)
	}
	env[EnvModule] = filepath.Join(env[EnvSource], filepath.Join("/", o.Module))
	workingDir = env[EnvModule]
	home := filepath.Join(o.Dir, "home")
	switch o.Step.When {
	case api.BeforeInit:
		env[EnvVariables] = filepath.Join(o.Dir, "variables")
	case api.AfterApply:
		env[EnvOutputs] = filepath.Join(o.Dir, OutputsFile)
	default:
		env[EnvPlan], env[EnvReport] = filepath.Join(o.Dir, PlanFile), filepath.Join(o.Dir, "report")
		workingDir = home
	}
	if o.Step.When != api.BeforeInit { // By then a module may have left settings in the engine's.
		if err := os.MkdirAll(home, 0o700); err != nil {
			return nil, "", err
		}
		if !Declares(o.Step, "HOME") {
			env["HOME"] = home
		}
	}
	if _, err := os.Stat(workingDir); err != nil {
		return nil, "", fmt.Errorf("there is no folder %q in the source", o.Module)
	}
	env["PWD"] = workingDir
	return env, workingDir, nil
}

// Declares reports a variable that the step's env sets.
func Declares(step api.Step, name string) bool {
	for _, variable := range step.Env {
		if variable.Name == name {
			return true
		}
	}
	return false
}

func execute(
	ctx context.Context, step api.Step, env environ.Env, dir string, stdout, stderr io.Writer,
) (exitCode int, fault string) {
	words := expand(step.Command, env)
	program := words[0]
	if !strings.Contains(program, "/") {
		var err error
		if program, err = env.LookPath(program); err != nil {
			return 0, fmt.Sprintf("has no program %q on its PATH: name an image that has it", words[0])
		}
	}
	limited, cancel := context.WithTimeout(ctx, step.Timeout())
	defer cancel()
	command := exec.CommandContext(limited, program, words[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, env.List(), stdout, stderr
	command.SysProcAttr, command.WaitDelay = posix.OwnGroup(), strayPatience
	run := command.Run
	if !step.Allows(api.AllowNetwork) {
		run = func() error { return withoutNetwork(command.Run) }
	}
	err := run()
	if command.Process == nil {
		return 0, "could not be started: " + err.Error()
	}
	_ = posix.SignalGroup(command.Process.Pid, syscall.SIGKILL)
	switch state := command.ProcessState; {
	case state.Exited() && state.ExitCode() < firstAbnormalExit:
		return state.ExitCode(), ""
	case ctx.Err() != nil:
		return 0, "was interrupted"
	case limited.Err() != nil:
		return 0, fmt.Sprintf("passed its time limit of %s", step.Timeout())
	default:
		return 0, "crashed (" + state.String() + ")"
	}
}

// expand fills in $(MAGOS_NAME), for an image without a shell. Any other $(...) is left for a shell.
func expand(command []string, env environ.Env) (words []string) {
	var pairs []string
	for name, value := range env.WithPrefix(EnvPrefix) {
		pairs = append(pairs, "$("+EnvPrefix+name+")", value)
	}
	replacer := strings.NewReplacer(pairs...)
	for _, word := range command {
		words = append(words, replacer.Replace(word))
	}
	return words
}

// readWithin gives nil for a file that was not written.
func readWithin(path string, limit int64, variable string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s must be a file", variable)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s passes the limit of %d KiB", variable, limit>>10)
	}
	return os.ReadFile(path)
}

// lastBytes keeps the end of a stream.
type lastBytes struct {
	limit, written int
	kept           []byte
}

func (l *lastBytes) Write(text []byte) (int, error) {
	l.written += len(text)
	if l.kept = append(l.kept, text...); len(l.kept) > 2*l.limit {
		l.kept = bytes.Clone(l.kept[len(l.kept)-l.limit:])
	}
	return len(text), nil
}

func (l *lastBytes) hasDropped() bool { return l.written > l.limit }

// bytes begins with a whole line, since half a secret would not be masked.
func (l *lastBytes) bytes() []byte {
	if !l.hasDropped() {
		return l.kept
	}
	_, lines, _ := bytes.Cut(l.kept[len(l.kept)-l.limit:], []byte("\n"))
	return append([]byte("(the start is left out for size)\n"), lines...)
}
