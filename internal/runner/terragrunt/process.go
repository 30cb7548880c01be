package terragrunt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/magos-serverless/magos/internal/posix"
	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const (
	maxDiagnostics = 64 << 10
	// strayPatience is how long a process that a hook left behind may hold Terragrunt's streams open.
	strayPatience = 5 * time.Second
)

// redirecting finds the variables that would have Terragrunt run something else than this unit, or elsewhere.
var redirecting = regexp.MustCompile(
	`^(TG|TERRAGRUNT)_(ALL|GRAPH|CONFIG|WORKING_DIR|DOWNLOAD|DOWNLOAD_DIR|TFPATH|FILTER.*|LOG_FORMAT)=`)

func (u *Unit) prepareEnvironment() error {
	for _, name := range []string{"TG_CONFIG", "TERRAGRUNT_CONFIG", "TG_WORKING_DIR", "TERRAGRUNT_WORKING_DIR"} {
		if given := filepath.Clean(u.Env[name]); given != "." && given != tfconfig.UnitFile && !u.Settled {
			return fmt.Errorf("%s is refused, because a Workspace runs the %s in its source.path: remove the variable",
				name, tfconfig.UnitFile)
		}
	}
	// Terragrunt's messages name the engine by this file's name.
	u.relay = filepath.Join(u.Scratch, filepath.Base(u.Engine))
	script := "#!/bin/sh\nexec " + cliargs.Quote(append(slices.Clone(u.Runner), RelayCommand)...) + ` "$@"` + "\n"
	u.env = append([]string{"TG_LOG_LEVEL=warn"}, slices.DeleteFunc(u.Env.List(), redirecting.MatchString)...)
	u.env = append(u.env, "TG_TF_PATH="+u.relay, "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "TG_NO_TIPS=true",
		"TG_TF_FORWARD_STDOUT=true", "TG_LOG_CUSTOM_FORMAT=%msg", "TG_NO_AUTO_PROVIDER_CACHE_DIR=true",
		"TG_NO_FILTERS_FILE=true", "TF_DATA_DIR="+u.DataDir,
		// Hooks call both programs by name.
		"PATH="+strings.Join([]string{filepath.Dir(u.Engine), filepath.Dir(u.Program), u.Env["PATH"]}, ":"))
	if u.Workspace != "" {
		u.env = append(u.env, "TF_WORKSPACE="+u.Workspace)
	}
	return os.WriteFile(u.relay, []byte(script), 0o700)
}

// execute runs Terragrunt, and answers its relays until it ends. Its output goes to the log, unless data takes it.
func (u *Unit) execute(ctx context.Context, dir string, data io.Writer, args ...string) (diagnostics string, _ error) {
	stdout, stderr := u.Log(), u.Log()
	defer func() { _, _ = stdout.Flush(), stderr.Flush() }() // The log takes every write.
	messages := &messageWriter{log: stderr}
	command := exec.Command(u.Program, args...)
	// As from a shell, PWD tells Terragrunt the folder's name with its links.
	command.Dir, command.Env = dir, append(slices.Clip(u.env), "PWD="+dir)
	command.Stdout, command.Stderr = cmp.Or(data, io.Writer(stdout)), messages
	command.SysProcAttr, command.WaitDelay = posix.OwnGroup(), strayPatience
	if err := command.Start(); err != nil {
		return "", err
	}
	ended, interrupted := make(chan error, 1), ctx.Done()
	go func() { ended <- command.Wait() }()
	for {
		select {
		case asked := <-u.requests:
			asked.answer <- u.answer(asked)
		case <-interrupted:
			// No engine of the unit's is at work, since the answer to its call would not have been given yet.
			_, interrupted = posix.SignalGroup(command.Process.Pid, syscall.SIGINT), nil
		case err := <-ended:
			diagnostics = messages.finish()
			if err == nil || errors.Is(err, exec.ErrWaitDelay) {
				return diagnostics, u.fault
			}
			return diagnostics,
				cmp.Or(u.fault, fmt.Errorf("terragrunt: %s", cmp.Or(u.lastError(diagnostics), err.Error())))
		}
	}
}

var errorList = regexp.MustCompile(`(?s)^.*errors? occurred:\s*`)

func (u *Unit) lastError(diagnostics string) string {
	last := strings.TrimPrefix(errorList.ReplaceAllString(diagnostics, ""), "* ")
	return strings.TrimSpace(strings.ReplaceAll(last, u.Tree+"/", ""))
}

// messageWriter gives Terragrunt's messages the files' own lines, and keeps the last of them.
type messageWriter struct {
	log           io.Writer
	partial, kept []byte
}

func (m *messageWriter) Write(text []byte) (int, error) {
	m.partial = append(m.partial, text...)
	end := bytes.LastIndexByte(m.partial, '\n') + 1
	if len(m.partial) > maxDiagnostics {
		end = len(m.partial)
	}
	lines := added.ReplaceAll(m.partial[:end], nil)
	m.partial, m.kept = m.partial[end:], append(m.kept, lines...)
	if excess := len(m.kept) - maxDiagnostics; excess > 0 {
		// A line is never cut, or a part of a secret could escape masking.
		_, m.kept, _ = bytes.Cut(m.kept[excess:], []byte("\n"))
	}
	_, err := m.log.Write(lines)
	return len(text), err
}

func (m *messageWriter) finish() string {
	if len(m.partial) > 0 {
		_, _ = m.Write([]byte("\n")) // The log takes every write.
	}
	return string(m.kept)
}
