package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/lockfile"
	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

func newToolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tools DIR TOOL@VERSION|LOCKFILE...",
		Short: "Fill a tool folder with engines and providers, so that runners need not download them",
		Long: `Puts each tool in DIR, unpacked, for this machine's platform.
A tool is terraform, opentofu, terragrunt, or a provider's full address. A lock file stands for all its providers.
An engine on PATH with that version is copied.
Any other is downloaded, from MAGOS_<ENGINE>_MIRROR_URL if that is set, and its signature checked.
A provider comes from MAGOS_PROVIDER_MIRROR if that is set, and otherwise from its registry.`,
		Example: "  magos tools ./tools opentofu@1.11.5 envs/*/.terraform.lock.hcl",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			dir, dirErr := filepath.Abs(args[0])
			install, settingsErr := settings.FromEnvironment()
			wanted, err := toolsNamedBy(args[1:])
			if err := errors.Join(dirErr, settingsErr, err); err != nil {
				return err
			}
			for _, tool := range wanted {
				path, err := installTool(command.Context(), dir, tool, install)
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

// toolsNamedBy gives each tool as a lock file would.
func toolsNamedBy(args []string) (tools []lockfile.Entry, _ error) {
	for _, arg := range args {
		if filepath.Base(arg) != lockfile.Name {
			name, version, found := strings.Cut(arg, "@")
			if !found || name == "" {
				return nil, fmt.Errorf(
					"cannot read %q: write TOOL@VERSION, such as opentofu@1.11.5, or the path of a %s",
					arg, lockfile.Name)
			}
			tools = append(tools, lockfile.Entry{Address: name, Version: version})
			continue
		}
		text, err := os.ReadFile(arg)
		if err != nil {
			return nil, err
		}
		lock, err := lockfile.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", arg, err)
		}
		for _, address := range slices.Sorted(maps.Keys(lock)) {
			tools = append(tools, lock[address])
		}
	}
	return tools, nil
}

func installTool(ctx context.Context, dir string, tool lockfile.Entry, install settings.Settings) (string, error) {
	if !strings.Contains(tool.Address, "/") {
		return installEngine(ctx, dir, api.Engine(tool.Address), tool.Version, install)
	}
	made, err := packages.Maker{Settings: install, Client: &http.Client{}}.Make(ctx, dir,
		api.Tool{Name: tool.Address, Version: tool.Version, Platform: packages.Platform})
	if err != nil {
		return "", err
	}
	if !made.Matches(tool.Hashes) {
		return "", fmt.Errorf("%s does not match the lock file's hashes, so no run would use it: "+
			"check the mirror, or run providers lock -platform=%s", made.Tool, made.Platform)
	}
	return made.Dir, nil
}

func installEngine(
	ctx context.Context, dir string, name api.Engine, version string, install settings.Settings,
) (string, error) {
	version, err := engine.ExactVersion(version)
	if err != nil {
		return "", err
	}
	located, err := engine.Locate(ctx, engine.Request{
		Engine: name, Version: version, ToolDir: dir, DownloadDir: dir, Env: environ.OfProcess(),
		MirrorURL: engine.MirrorOf(name, install),
	})
	target := filepath.Join(dir, string(name), version, engine.Program(name))
	if err != nil || located == target {
		return located, err
	}
	program, err := os.ReadFile(located)
	if err != nil {
		return "", err
	}
	return target, errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, program, 0o755))
}
