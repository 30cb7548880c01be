package packages

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Maker downloads tools from where the install's settings say.
type Maker struct {
	Settings settings.Settings
	Env      environ.Env
	// Client is for providers.
	Client *http.Client
}

// Make puts a tool's package in a folder, in place of any that is not sound.
func (m Maker) Make(ctx context.Context, folder string, tool api.Tool) (*Package, error) {
	if err := toolpackage.Check(tool); err != nil {
		return nil, err
	}
	if found, _ := Find([]string{folder}, tool); found != nil {
		return found, found.describe() // A folder that was copied has new times.
	}
	final := filepath.Join(folder, toolpackage.Path(tool))
	if err := os.MkdirAll(filepath.Dir(final), 0o755); err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(filepath.Dir(final), ".making-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	made := &Package{Tool: tool, Dir: filepath.Join(staging, "files")}
	fetch := m.fetchProgram
	if toolpackage.IsProvider(tool) {
		fetch = m.fetchProvider
	}
	if err := fetch(ctx, made, staging); err != nil {
		return nil, fmt.Errorf("get %s: %w", tool, err)
	}
	if made.FilesHash, err = dirhash.HashDir(made.Dir, "", dirhash.Hash1); err != nil {
		return nil, err
	}
	if err := errors.Join(Remove(folder, tool), os.Rename(made.Dir, final)); err != nil {
		return nil, err
	}
	made.Dir = final
	return made, made.describe()
}

// describe comes last, since a package is found by its description.
func (p *Package) describe() (err error) {
	if p.Seal, err = sealOf(p.Dir); err != nil {
		return err
	}
	description, _ := json.Marshal(p) // Strings always encode.
	file := p.Dir + descriptionSuffix
	return errors.Join(os.WriteFile(file+".partial", description, 0o644), os.Rename(file+".partial", file))
}

// Remove takes a package out of a folder.
func Remove(folder string, tool api.Tool) error {
	dir := filepath.Join(folder, toolpackage.Path(tool))
	return errors.Join(os.RemoveAll(dir+descriptionSuffix), os.RemoveAll(dir))
}

func (m Maker) fetchProgram(ctx context.Context, p *Package, scratch string) error {
	if p.Platform != Platform {
		return fmt.Errorf("this machine is %s, and cannot fetch it for %s", Platform, p.Platform)
	}
	name := api.Engine(p.Name)
	program, err := engine.Locate(ctx, engine.Request{
		Engine: name, Version: p.Version, ToolDir: m.Settings.ToolDir, DownloadDir: scratch, Env: m.Env,
		MirrorURL: engine.MirrorOf(name, m.Settings),
	})
	if err != nil {
		return err
	}
	return copyFile(os.DirFS(filepath.Dir(program)), filepath.Base(program), p.Dir)
}

// copyFiles follows links to files, and leaves each copy read-only.
func copyFiles(from fs.FS, to string) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return copyFile(from, name, to)
	})
}

func copyFile(from fs.FS, name, to string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	path := filepath.Join(to, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// An archive that was made on Windows has no modes, so every file can be run.
	target, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o555)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
