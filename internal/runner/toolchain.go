package runner

import (
	"context"
	"errors"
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
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const debugLogDrain = 5 * time.Second

// toolchain is the engine's program and what it needs around it.
type toolchain struct {
	program, version string
	log              *journal
	flags            cliargs.Flags
	parallelism      int
	// debugLog is a named pipe into the redacted log, open while TF_LOG is set.
	debugLog *os.File
	drained  chan struct{}
}

func (r *runner) openToolchain(ctx context.Context) (*toolchain, error) {
	if err := r.prepareEnvironment(); err != nil {
		return nil, fmt.Errorf("prepare the engine's environment: %w", err)
	}
	wanted := r.workspace().Terraform
	program, err := r.locate(ctx, wanted.Engine, wanted.Version, runprotocol.EnvEngineMirror)
	if err != nil {
		return nil, err
	}
	tools := &toolchain{
		program: program, version: wanted.Version, log: r.log, flags: r.flags, parallelism: int(wanted.Parallelism),
	}
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_CORE")+os.Getenv("TF_LOG_PROVIDER") == "" {
		return tools, nil
	}
	return tools, tools.openDebugLog(r.path("debug-log"))
}

func (r *runner) locate(ctx context.Context, name api.Engine, version, mirrorVariable string) (string, error) {
	program, err := engine.Locate(ctx, engine.Request{
		Engine: name, Version: version, ToolDir: os.Getenv(runprotocol.EnvToolDir),
		MirrorURL: os.Getenv(mirrorVariable), DownloadDir: r.path("engines"),
		// newDriver confirms it, but Terragrunt would run the engine before that.
		CallerConfirms: r.workspace().Terraform.Terragrunt == nil,
	})
	if err == nil {
		r.log.Printf("Using %s %s", engine.Program(name), version)
	}
	return program, err
}

func (r *runner) prepareEnvironment() error {
	problems := []error{
		os.Setenv("CHECKPOINT_DISABLE", "1"),
		os.Setenv("GIT_TERMINAL_PROMPT", "0"),
		os.Unsetenv(envDataDir), // A working copy has its own.
	}
	// The image's own home is read-only.
	if pod := r.workspace().Pod; pod == nil || !slices.ContainsFunc(pod.Env, func(variable corev1.EnvVar) bool {
		return variable.Name == "HOME"
	}) {
		problems = append(problems, os.MkdirAll(r.path("home"), 0o700), os.Setenv("HOME", r.path("home")))
	}
	if config := cliConfig(os.Getenv(runprotocol.EnvToolDir),
		os.Getenv(runprotocol.EnvProviderMirror)); config != nil && os.Getenv("TF_CLI_CONFIG_FILE") == "" {
		problems = append(problems, os.WriteFile(r.path("cli.tfrc"), config, 0o600),
			os.Setenv("TF_CLI_CONFIG_FILE", r.path("cli.tfrc")))
	}
	return errors.Join(problems...)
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

// openDebugLog exists because terraform-exec lets the engine write TF_LOG only to a file.
func (t *toolchain) openDebugLog(path string) (err error) {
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
		stream := t.log.Stream()
		_, _ = io.Copy(stream, reader)
		_, _ = stream.Flush(), reader.Close()
	}()
	return nil
}

// close lets the last of TF_LOG reach the log, unless a stray child of the engine holds the pipe open.
func (t *toolchain) close() {
	if t.debugLog == nil {
		return
	}
	_ = t.debugLog.Close()
	select {
	case <-t.drained:
	case <-time.After(debugLogDrain):
	}
}
