// Package programs finds the programs that local mode and the tests run, and installs those that are missing.
package programs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/magos-serverless/magos/internal/local/filelock"
)

// CacheDir is the folder that holds installed programs.
func CacheDir() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a cache folder (set XDG_CACHE_HOME or HOME): %w", err)
	}
	dir := filepath.Join(root, "magos")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("create the cache folder: %w", err)
	}
	return dir, nil
}

// Ensure returns each program's absolute path by name: from PATH when the version there fits, or else from
// the cache, which it fills when it must. Several processes may call it at once.
func Ensure(ctx context.Context, progress io.Writer, programs ...Program) (map[string]string, error) {
	paths := map[string]string{}
	for _, program := range programs {
		path, found := onPath(ctx, program)
		if !found {
			var err error
			if path, err = cached(ctx, progress, program); err != nil {
				return nil, fmt.Errorf("install %s %s: %w", program.Name, program.Version, err)
			}
		}
		paths[program.Name] = path
	}
	return paths, nil
}

func onPath(ctx context.Context, program Program) (string, bool) {
	path, err := exec.LookPath(program.Name)
	if err != nil || len(program.VersionArgs) == 0 {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, path, program.VersionArgs...)
	command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	output, err := command.Output()
	if err != nil {
		return "", false
	}
	found := string(versionPattern.Find(output))
	return path, found == program.Version || program.Fits != nil && program.Fits(found)
}

func cached(ctx context.Context, progress io.Writer, program Program) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, cmp.Or(program.CondaPackage, program.Name)+"-"+program.Version)
	path := filepath.Join(prefix, cmp.Or(program.File, filepath.Join("bin", program.Name)))
	// An interrupted install can leave a part of the program behind, so only the marker counts.
	marker := filepath.Join(prefix, ".installed-"+program.Name)
	condaMarker := filepath.Join(prefix, ".installed")
	installed := func() bool { return exists(path) && (exists(marker) || exists(condaMarker)) }
	if installed() {
		return path, nil
	}

	// One lock for all programs, since two conda processes also share a package cache.
	release, err := filelock.Wait(ctx, filepath.Join(cache, "install.lock"))
	if err != nil {
		return "", err
	}
	defer release()
	if installed() {
		return path, nil
	}

	switch conda := findConda(); {
	case conda != "" && program.CondaPackage != "":
		marker = condaMarker
		err = installWithConda(ctx, progress, conda, prefix, program)
	case program.Download != nil:
		_, _ = fmt.Fprintf(progress, "Downloading %s %s into %s\n", program.Name, program.Version, prefix)
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = program.Download(ctx, progress, path)
		}
	default:
		err = fmt.Errorf("it comes from conda-forge: put micromamba, mamba or conda on PATH")
	}
	if err != nil {
		return "", err
	}
	if !exists(path) {
		return "", fmt.Errorf("the install left nothing at %s", path)
	}
	return path, os.WriteFile(marker, nil, 0o644)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Link makes path a symbolic link to target, replacing in one step whatever was there.
func Link(target, path string) error {
	if current, _ := os.Readlink(path); current == target {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".link")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err := os.Symlink(target, filepath.Join(staging, "link")); err != nil {
		return err
	}
	return os.Rename(filepath.Join(staging, "link"), path)
}
