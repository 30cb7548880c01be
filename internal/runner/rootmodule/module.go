// Package rootmodule reads a root module in a working copy, and gives it what a Workspace adds: files, variables,
// providers and the backend. No value is written into the working copy, and no path that a Workspace names can lead
// out of it.
package rootmodule

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// DataDir is where an engine that is run by hand keeps its data in a root module.
const DataDir = ".terraform"

// Module is a root module inside a working copy.
type Module struct {
	tree *os.Root
	// namedDir may lead through symbolic links to dir.
	dir, namedDir string
	engine        api.Engine
	// env is the environment that the engine will be given.
	env environ.Env
}

// Open finds the module in the folder dir of the working copy at treePath.
func Open(treePath, dir string, engine api.Engine, env environ.Env) (*Module, error) {
	inside, err := localPath(dir)
	if err != nil {
		return nil, fmt.Errorf("source.path: %w", err)
	}
	tree, err := os.OpenRoot(treePath)
	if err != nil {
		return nil, err
	}
	module := &Module{tree: tree, namedDir: inside, engine: engine, env: env}
	if module.dir, err = module.resolve(inside); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no folder %q in the source", dir)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("source.path: %w", err), tree.Close())
	}
	return module, nil
}

// Close releases the working copy.
func (m *Module) Close() error { return m.tree.Close() }

// Dir is the module's folder, from the working copy's root, with symbolic links resolved.
func (m *Module) Dir() string { return m.dir }

// NamedDir is Dir as the Workspace names it.
func (m *Module) NamedDir() string { return m.namedDir }

// ShellPath is what a shell's PWD would be in the module's folder. The engine takes path.cwd and abspath from that.
func (m *Module) ShellPath() string {
	root, _ := filepath.EvalSymlinks(m.tree.Name()) // Open has done so.
	return filepath.Join(root, m.namedDir)
}

// Path returns the absolute path of a file in the module's folder.
func (m *Module) Path(name ...string) string {
	return filepath.Join(m.tree.Name(), m.dir, filepath.Join(name...))
}

// Declarations reads the root module as it is now.
func (m *Module) Declarations() (tfconfig.Declarations, error) {
	return tfconfig.Read(m.tree.FS(), m.dir, m.engine)
}

// ReadSource reads a file that a Workspace names from the repository's root, and also returns its clean path.
func (m *Module) ReadSource(given string) (inside string, text []byte, err error) {
	if inside, err = localPath(given); err != nil {
		return "", nil, err
	}
	switch text, err = m.tree.ReadFile(inside); {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("there is no file %q: give its path from the repository's root", given)
	case err != nil:
		err = fmt.Errorf("%q is not a file inside the source: %w", given, errors.Unwrap(err))
	}
	return inside, text, err
}

// Write replaces a file in the module's folder. A symbolic link is replaced, not written through.
func (m *Module) Write(name string, content []byte) error {
	inside := path.Join(m.dir, name)
	if err := m.tree.MkdirAll(path.Dir(inside), 0o755); err != nil {
		return err
	}
	if err := m.tree.Remove(inside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return m.tree.WriteFile(inside, content, 0o644)
}

// Remove deletes a file or folder in the module's folder, if it is there.
func (m *Module) Remove(name string) error {
	return m.tree.RemoveAll(path.Join(m.dir, name))
}

// AddFiles writes a Workspace's files.
func (m *Module) AddFiles(files []api.File) error {
	for _, file := range files {
		if !filepath.IsLocal(path.Join(m.dir, file.Destination)) || path.IsAbs(file.Destination) {
			return fmt.Errorf("the file %q would be outside the source: give a path from the root module's folder",
				file.Destination)
		}
		if err := m.Write(file.Destination, append([]byte(file.Content), file.BinaryContent...)); err != nil {
			return fmt.Errorf("write the file %q: %w", file.Destination, err)
		}
	}
	return nil
}

// localPath cleans a path that is given from the repository's root, with or without a leading slash.
func localPath(given string) (string, error) {
	cleaned := path.Clean(strings.TrimLeft(given, "/"))
	if !filepath.IsLocal(cleaned) {
		return "", fmt.Errorf("%q is outside the source: give a path from the repository's root", given)
	}
	return cleaned, nil
}

// resolve follows the symbolic links in a path of the working copy.
func (m *Module) resolve(inside string) (string, error) {
	if _, err := m.tree.Stat(inside); errors.Is(err, fs.ErrNotExist) {
		return "", err
	} else if err != nil {
		return "", fmt.Errorf("%q leads outside the source, or cannot be followed: %w", inside, errors.Unwrap(err))
	}
	root, err := filepath.EvalSymlinks(m.tree.Name())
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(root + "/" + inside)
	if err != nil {
		return "", err
	}
	return filepath.Rel(root, target)
}

// within reports whether a path is a folder or lies under it.
func within(inside, dir string) bool {
	return dir == "." || inside == dir || strings.HasPrefix(inside, dir+"/")
}

func withinAny(inside string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(inside, dir) })
}
