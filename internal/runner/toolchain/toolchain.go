// Package toolchain runs the commands of Terraform or OpenTofu, each with an environment that it is handed.
package toolchain

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/job"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const debugLogDrain = 5 * time.Second

// EnvDataDir says where an engine keeps its providers and its backend's settings.
const EnvDataDir = "TF_DATA_DIR"

// logLevelVariables each turn on the engine's debug log.
var logLevelVariables = []string{"TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER"}

// Toolchain is the engine's program and what it needs around it.
type Toolchain struct {
	*job.Job
	Program string
	Flags   cliargs.Flags
	// debugLog is a named pipe into the redacted log, open while TF_LOG is set.
	debugLog *os.File
	drained  chan struct{}
}

// Open finds the Workspace's engine, and prepares the Job's environment for it. The caller closes it.
func Open(ctx context.Context, j *job.Job, flags cliargs.Flags) (t *Toolchain, err error) {
	t = &Toolchain{Job: j, Flags: flags}
	if err := t.prepareEnvironment(); err != nil {
		return nil, fmt.Errorf("prepare the engine's environment: %w", err)
	}
	wanted := j.Workspace().Terraform
	if t.Program, err = t.Locate(ctx, wanted.Engine, wanted.Version, runprotocol.EnvEngineMirror); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(logLevelVariables, func(name string) bool { return j.Env[name] != "" }) {
		if err := t.openDebugLog(j.Scratch("debug-log")); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Locate finds or downloads exactly this version of a program.
func (t *Toolchain) Locate(ctx context.Context, name api.Engine, version, mirrorVariable string) (string, error) {
	program, err := engine.Locate(ctx, engine.Request{
		Engine: name, Version: version, ToolDir: t.Env[runprotocol.EnvToolDir], MirrorURL: t.Env[mirrorVariable],
		DownloadDir: t.Scratch("engines"), Env: t.Env,
	})
	if err == nil {
		t.Log.Printf("Using %s %s", engine.Program(name), version)
	}
	return program, err
}

func (t *Toolchain) prepareEnvironment() error {
	t.Env["CHECKPOINT_DISABLE"], t.Env["GIT_TERMINAL_PROMPT"] = "1", "0"
	delete(t.Env, EnvDataDir) // A working copy has its own.
	pod := t.Workspace().Pod
	hasOwnHome := pod != nil &&
		slices.ContainsFunc(pod.Env, func(variable corev1.EnvVar) bool { return variable.Name == "HOME" })
	if !hasOwnHome { // The image's is read-only.
		t.Env["HOME"] = t.Scratch("home")
		if err := os.MkdirAll(t.Env["HOME"], 0o700); err != nil {
			return err
		}
	}
	config := cliConfig(t.Env[runprotocol.EnvToolDir], t.Env[runprotocol.EnvProviderMirror])
	if config == nil || t.Env["TF_CLI_CONFIG_FILE"] != "" {
		return nil
	}
	t.Env["TF_CLI_CONFIG_FILE"] = t.Scratch("cli.tfrc")
	return os.WriteFile(t.Scratch("cli.tfrc"), config, 0o600)
}

// cliConfig takes providers from the tool folder when it has them, and otherwise from the mirror or, with none, from
// their registries. The engine checks each against the lock file. It returns nil when the engine's defaults will do.
func cliConfig(toolDir, mirror string) []byte {
	file := hclwrite.NewEmptyFile()
	methods := file.Body().AppendNewBlock("provider_installation", nil).Body()
	addFolder := func(path string) {
		methods.AppendNewBlock("filesystem_mirror", nil).Body().SetAttributeValue("path", cty.StringVal(path))
	}
	providers := filepath.Join(toolDir, "providers")
	if _, err := os.Stat(providers); toolDir != "" && err == nil {
		addFolder(providers)
	} else if mirror == "" {
		return nil
	}
	switch {
	case mirror == "":
		methods.AppendNewBlock("direct", nil)
	case strings.Contains(mirror, "://"):
		methods.AppendNewBlock("network_mirror", nil).Body().SetAttributeValue("url",
			cty.StringVal(strings.TrimSuffix(mirror, "/")+"/"))
	default:
		addFolder(mirror)
	}
	return file.Bytes()
}

// openDebugLog keeps TF_LOG off the engine's stderr, where it would drown the diagnostics.
func (t *Toolchain) openDebugLog(path string) (err error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return fmt.Errorf("make a pipe for TF_LOG: %w", err)
	}
	// Holding it open for writing keeps the reader going from one command to the next.
	if t.debugLog, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		return err
	}
	reader, err := os.Open(path)
	if err != nil {
		return err
	}
	t.drained = make(chan struct{})
	go func() {
		defer close(t.drained)
		stream := t.Log.Stream()
		_, _ = io.Copy(stream, reader)
		_, _ = stream.Flush(), reader.Close()
	}()
	return nil
}

// Close lets the last of TF_LOG reach the log, unless a stray child of the engine holds the pipe open.
func (t *Toolchain) Close() {
	if t.debugLog == nil {
		return
	}
	_ = t.debugLog.Close()
	select {
	case <-t.drained:
	case <-time.After(debugLogDrain):
	}
}
