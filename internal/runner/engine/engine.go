// Package engine finds exactly the version of Terraform, OpenTofu or Terragrunt that a Workspace asks for.
package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

const probeTimeout = time.Minute

var exactVersion = regexp.MustCompile(`^(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)(-[0-9A-Za-z]+)?$`)

// Request names an engine and the places where it may be found.
type Request struct {
	// Engine defaults to Terraform.
	Engine  api.Engine
	Version string
	// ToolDir holds <engine>/<version>/<program>. It is only read.
	ToolDir string
	// Packaged is the program in a package that has been verified, or empty.
	Packaged string
	// MirrorURL replaces the makers' site. What it serves must still carry their signature.
	MirrorURL string
	// DownloadDir receives a download, in the layout of ToolDir.
	DownloadDir string
	// Env gives PATH and HOME.
	Env environ.Env

	// signingKey replaces the makers' public key in tests.
	signingKey string
}

// Program returns the name of an engine's executable.
func Program(engine api.Engine) string {
	if engine == api.EngineOpenTofu {
		return "tofu"
	}
	return string(cmp.Or(engine, api.EngineTerraform))
}

// MirrorOf is the install's mirror of an engine or of Terragrunt.
func MirrorOf(engine api.Engine, install settings.Settings) string {
	return map[api.Engine]string{
		api.EngineTerraform: install.TerraformMirrorURL, api.EngineOpenTofu: install.OpentofuMirrorURL,
		Terragrunt: install.TerragruntMirrorURL,
	}[engine]
}

// ExactVersion drops a leading v, and refuses anything that does not name one release.
func ExactVersion(version string) (string, error) {
	exact := strings.TrimPrefix(strings.TrimSpace(version), "v")
	if !exactVersion.MatchString(exact) {
		return "", fmt.Errorf("version %q does not name one release: set terraform.version to an exact version, "+
			"such as 1.11.5, and not a range", version)
	}
	return exact, nil
}

// Locate returns the engine's absolute path: from the tool folder, a package or PATH, else downloaded and verified.
// A program in the tool folder is taken to be of its folder's version.
func Locate(ctx context.Context, request Request) (string, error) {
	switch request.Engine {
	case "":
		request.Engine = api.EngineTerraform
	case api.EngineTerraform, api.EngineOpenTofu, Terragrunt:
	default:
		return "", fmt.Errorf("unknown engine %q: use terraform or opentofu", request.Engine)
	}
	var err error
	if request.Version, err = ExactVersion(request.Version); err != nil {
		return "", err
	}

	if path, found := request.installedIn(request.ToolDir); found {
		return filepath.Abs(path)
	}
	if request.Packaged != "" {
		return request.Packaged, nil
	}
	if path, err := request.Env.LookPath(Program(request.Engine)); err == nil {
		if path, err := request.confirm(ctx, path); err == nil {
			return path, nil
		}
	}
	path, found := request.installedIn(request.DownloadDir)
	if !found {
		if err := request.download(ctx, path); err != nil {
			return "", fmt.Errorf("%s %s is not in the image or the tool folder, and downloading it failed: %w",
				request.Engine, request.Version, err)
		}
	}
	return request.confirm(ctx, path)
}

func (r Request) installedIn(dir string) (path string, found bool) {
	if dir == "" {
		return "", false
	}
	path = filepath.Join(dir, string(r.Engine), r.Version, Program(r.Engine))
	_, err := os.Stat(path)
	return path, err == nil
}

// confirm asks the program for its version.
func (r Request) confirm(ctx context.Context, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "version", "-json")
	if r.Engine == Terragrunt {
		command = exec.CommandContext(ctx, path, "--version")
	}
	// The probe gets no credentials, no TF_CLI_ARGS and no update check.
	command.Env = []string{"CHECKPOINT_DISABLE=1", "PATH=" + r.Env["PATH"], "HOME=" + r.Env["HOME"]}
	command.Dir = filepath.Dir(path)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("ask %s for its version: %w", path, err)
	}
	var report struct {
		Version string `json:"terraform_version"`
	}
	if r.Engine == Terragrunt {
		printed := strings.TrimPrefix(strings.TrimSpace(string(output)), "terragrunt version ")
		report.Version = strings.TrimPrefix(printed, "v")
	} else if err := json.Unmarshal(output, &report); err != nil {
		return "", fmt.Errorf("read the version of %s: %w", path, err)
	}
	if report.Version != r.Version {
		return "", fmt.Errorf("%s is version %q and not %s: replace or remove it", path, report.Version, r.Version)
	}
	return path, nil
}
