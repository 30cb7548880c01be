// Package toolchain runs the commands of Terraform or OpenTofu, each with an environment that it is handed.
package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/posix"
	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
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
	// packages has nil for a tool that has none, and used is by the tools' names.
	packages map[api.Tool]*packages.Package
	used     map[string]api.UsedTool
}

// Open finds the Workspace's engine, and prepares the Job's environment for it. The caller closes it.
func Open(ctx context.Context, j *job.Job, flags cliargs.Flags) (t *Toolchain, err error) {
	t = &Toolchain{Job: j, Flags: flags, packages: map[api.Tool]*packages.Package{}, used: map[string]api.UsedTool{}}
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
	version, err := engine.ExactVersion(version)
	if err != nil {
		return "", err
	}
	tool := api.Tool{Name: string(cmp.Or(name, api.EngineTerraform)), Version: version, Platform: packages.Platform}
	request := engine.Request{
		Engine: name, Version: version, ToolDir: t.Env[runprotocol.EnvToolDir], MirrorURL: t.Env[mirrorVariable],
		DownloadDir: t.Scratch("engines"), Env: t.Env,
	}
	if found := t.findPackage(tool.Name, version); found != nil {
		request.Packaged = filepath.Join(found.Dir, engine.Program(name))
	}
	program, err := engine.Locate(ctx, request)
	switch {
	case err != nil:
		return "", err
	case program == request.Packaged:
		t.noteUse(tool, api.FromPackage, program)
	case strings.HasPrefix(program, request.DownloadDir):
		t.noteUse(tool, api.FromDownload, program)
	}
	t.Log.Printf("Using %s %s", engine.Program(name), version)
	return program, nil
}

// findPackage verifies each package once.
func (t *Toolchain) findPackage(name, version string) *packages.Package {
	tool := api.Tool{Name: name, Version: version, Platform: packages.Platform}
	if found, wasSought := t.packages[tool]; wasSought {
		return found
	}
	folders := filepath.SplitList(strings.Trim(t.Env[runprotocol.EnvPackages]+":"+t.Env[runprotocol.EnvToolDir], ":"))
	found, err := packages.Find(folders, tool)
	if t.packages[tool] = found; err != nil {
		t.Warn("%v", err)
	}
	return found
}

// noteUse reports a tool, with the size of what is at a path.
func (t *Toolchain) noteUse(tool api.Tool, from api.ToolSource, path string) {
	if toolpackage.Check(tool) == nil {
		t.used[tool.Name] = api.UsedTool{Tool: tool, From: from, SizeMiB: int32(packages.SizeOf(path)>>20) + 1}
	}
}

// Used are the tools that came from neither the image nor the tool folder, the largest first.
func (t *Toolchain) Used() []api.UsedTool {
	used := slices.SortedFunc(maps.Values(t.used), func(a, b api.UsedTool) int {
		return cmp.Or(cmp.Compare(b.SizeMiB, a.SizeMiB), cmp.Compare(a.Name, b.Name))
	})
	return used[:min(len(used), api.MaxTools)]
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
	if t.Env[envConfigFile] != "" || !t.installHasSources() {
		return nil
	}
	t.Env[envConfigFile] = t.configFile()
	return t.writeConfig(cliConfig{})
}

// openDebugLog keeps TF_LOG off the engine's stderr, where it would drown the diagnostics.
func (t *Toolchain) openDebugLog(path string) (err error) {
	if err := posix.MakePipe(path); err != nil {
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
