package toolchain

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/journal"
	"github.com/magos-serverless/magos/internal/runner/lockfile"
	"github.com/magos-serverless/magos/internal/runner/packages"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// The provider's host is a closed port, so init fails if it asks the registry.
func TestAPackageNeedsNoMirrorAndAsksNoRegistry(t *testing.T) {
	tool := api.Tool{Name: "127.0.0.1:1/acme/null", Version: testtools.NullProviderVersion, Platform: packages.Platform}
	mirror, folder := t.TempDir(), t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(mirror, filepath.Dir(tool.Name)), 0o755))
	require.NoError(t, os.Symlink(filepath.Join(testtools.ProviderMirror(t), "registry.opentofu.org/hashicorp/null"),
		filepath.Join(mirror, tool.Name)))
	made, err := packages.Maker{Settings: settings.Settings{ProviderMirror: mirror}}.Make(t.Context(), folder, tool)
	require.NoError(t, err)
	lock := fmt.Sprintf("provider %q {\n  version = %q\n  hashes  = [%q]\n}\n", tool.Name, tool.Version, made.FilesHash)

	for name, version := range map[api.Engine]string{
		api.EngineOpenTofu: testtools.TofuVersion, api.EngineTerraform: testtools.TerraformVersion,
	} {
		j := &job.Job{Run: &api.Run{}, Log: journal.New(io.Discard), Env: environ.Env{
			runprotocol.EnvToolDir: testtools.ToolDir(t), runprotocol.EnvWorkDir: t.TempDir(),
			runprotocol.EnvPackages: folder,
		}}
		j.Workspace().Terraform = api.Terraform{Engine: name, Version: version}
		tools, err := Open(t.Context(), j, nil)
		require.NoError(t, err)
		require.NoError(t, os.Mkdir(j.TreePath(), 0o755))
		module, err := rootmodule.Open(j.TreePath(), ".", name, j.Env)
		require.NoError(t, err)
		require.NoError(t, module.Write(lockfile.Name, []byte(lock)))
		require.NoError(t, module.Write("main.tf", fmt.Appendf(nil,
			"terraform {\n required_providers {\n null = { source = %q }\n }\n}\nresource \"null_resource\" \"a\" {}",
			tool.Name)))

		engine := tools.In(module)
		require.NoError(t, engine.Init(t.Context(), rootmodule.Backend{}, true))
		hasChanges, err := engine.Plan(t.Context(), j.Scratch("plan"), nil, HoldDiff())
		require.NoError(t, err)
		assert.True(t, hasChanges)
		assert.NotContains(t, j.Env, envConfigFile, "the engine still reads the home folder")
		left, _, err := engine.readLock()
		require.NoError(t, err)
		assert.Equal(t, lock, string(left))
	}
}
