package packages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Main does the work of a container that makes, removes, copies or probes a package, and returns the exit code.
func Main(ctx context.Context, env environ.Env, args []string) int {
	if len(args) == 2 && args[0] == toolpackage.Copy {
		if err := copyPackage(os.DirFS("/"), args[1]); err != nil {
			fmt.Fprintln(os.Stderr, "The package was not copied, so its tool will be downloaded:", err)
		}
		return 0
	}
	if err := work(ctx, env, args); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	return 0
}

// copyPackage relies on a description's name sorting after its folder's. So none is left beside a partial copy.
func copyPackage(image fs.FS, to string) error {
	packages, err := fs.Sub(image, toolpackage.Folder)
	if err != nil {
		return err
	}
	return copyFiles(packages, filepath.Join(to, toolpackage.Folder))
}

// keeper keeps packages in the registry or, in local mode, in a folder.
type keeper struct {
	Maker
	catalog  toolpackage.Editor
	registry *Registry
	folder   string
	// listed is what the catalog had of the tool.
	listed toolpackage.Entry
}

func work(ctx context.Context, env environ.Env, args []string) error {
	k, err := newKeeper(env)
	if err != nil {
		return err
	}
	if len(args) == 2 && args[0] == toolpackage.Probe {
		if !isFolder(filepath.Join(args[1], toolpackage.Folder)) || !isOnReadOnlyMount(args[1]) {
			return errors.New("image volumes do not work here, so packages will be copied")
		}
		return k.catalog.NoteVolumesWork(ctx, time.Now())
	}
	if len(args) != 4 || !slices.Contains([]string{toolpackage.Make, toolpackage.Remove}, args[0]) {
		return errors.New("this command runs only in the Jobs that keep tool packages")
	}
	tool := api.Tool{Name: args[1], Version: args[2], Platform: args[3]}
	catalog, err := toolpackage.ReadCatalog(ctx, k.catalog.Client, k.catalog.Namespace)
	if err = errors.Join(err, toolpackage.Check(tool)); err != nil {
		return err
	}
	if k.listed = catalog.Entries[tool]; args[0] == toolpackage.Remove {
		return k.remove(ctx, tool)
	}
	return k.make(ctx, tool)
}

func newKeeper(env environ.Env) (*keeper, error) {
	install, err := settings.FromEnvironment()
	if err != nil {
		return nil, err
	}
	config, err := kube.LoadConfig("")
	if err != nil {
		return nil, err
	}
	k := &keeper{Maker: Maker{Settings: install, Env: env, Client: &http.Client{}}, folder: env[toolpackage.EnvDir]}
	k.catalog.Namespace = env[runprotocol.EnvNamespace]
	if k.catalog.Client, err = kube.New(config); err != nil || k.folder != "" {
		return k, err
	}
	repository, err := name.NewRepository(install.ToolRegistry, name.StrictValidation)
	if err != nil {
		return nil, fmt.Errorf("%s must be a repository with its host, such as registry.example.com/magos/tools: %w",
			toolpackage.EnvRegistry, err)
	}
	k.registry, k.folder = &Registry{repository}, filepath.Join(env[runprotocol.EnvWorkDir], "image")
	return k, nil
}

func (k *keeper) make(ctx context.Context, tool api.Tool) (err error) {
	if k.registry != nil {
		if isThere, err := k.registry.Holds(ctx, tool, k.listed.Image); isThere || err != nil {
			return err
		}
	}
	entry := toolpackage.Entry{Tool: tool, Made: time.Now()}
	if _, err = k.Make(ctx, k.folder, tool); err == nil && k.registry != nil {
		entry.Image, err = k.registry.Push(ctx, k.folder, tool)
	}
	if err != nil {
		return err
	}
	fmt.Println("Made the package of", tool, entry.Image)
	return k.catalog.Put(ctx, entry)
}

// remove begins with the catalog, so that no pod is given an image that has gone.
func (k *keeper) remove(ctx context.Context, tool api.Tool) error {
	if err := k.catalog.Drop(ctx, tool); err != nil {
		return err
	}
	if k.registry != nil && k.listed.Image != "" {
		return k.registry.Delete(ctx, k.listed.Image)
	}
	return Remove(k.folder, tool)
}
