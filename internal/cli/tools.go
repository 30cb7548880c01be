package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

func newToolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tools DIR ENGINE@VERSION...",
		Short: "Fill a tool folder with engines, so that runners need not download them",
		Long: `Puts each engine, for this machine's platform, in DIR/<engine>/<version>/.
One on PATH with that version is copied.
Any other is downloaded, from MAGOS_<ENGINE>_MIRROR_URL if that is set, and its signature checked.
The engines are terraform, opentofu and terragrunt.
Add providers with "tofu providers mirror DIR/providers", run in each root module.`,
		Example: "  magos tools ./tools opentofu@1.11.5 terraform@1.15.5",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			for _, wanted := range args[1:] {
				path, err := installEngine(command.Context(), args[0], wanted)
				if err != nil {
					return err
				}
				if _, err := fmt.Fprintln(command.OutOrStdout(), path); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func installEngine(ctx context.Context, dir, wanted string) (string, error) {
	name, version, found := strings.Cut(wanted, "@")
	if !found || name == "" {
		return "", fmt.Errorf("cannot read %q: write ENGINE@VERSION, such as opentofu@1.11.5", wanted)
	}
	version, versionErr := engine.ExactVersion(version)
	dir, dirErr := filepath.Abs(dir)
	install, err := settings.FromEnvironment()
	if err := errors.Join(versionErr, dirErr, err); err != nil {
		return "", err
	}
	request := engine.Request{
		Engine: api.Engine(name), Version: version, ToolDir: dir, DownloadDir: dir, Env: environ.OfProcess(),
		MirrorURL: map[api.Engine]string{
			api.EngineTerraform: install.TerraformMirrorURL, api.EngineOpenTofu: install.OpentofuMirrorURL,
			engine.Terragrunt: install.TerragruntMirrorURL,
		}[api.Engine(name)],
	}
	located, err := engine.Locate(ctx, request)
	target := filepath.Join(dir, name, version, engine.Program(request.Engine))
	if err != nil || located == target {
		return located, err
	}
	program, err := os.ReadFile(located)
	if err != nil {
		return "", err
	}
	return target, errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, program, 0o755))
}
