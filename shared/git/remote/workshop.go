package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// workshop is a private repository in which the installed git works on fetched objects. It has no hooks, drivers or
// remotes, and reads no configuration of the machine or the user.
type workshop struct {
	dir     string
	objects *store
	// memory, unless it is zero, bounds each process.
	memory uint64
}

// openWorkshop makes a temporary folder. The caller closes it.
func openWorkshop(objects *store) (*workshop, error) {
	dir, err := os.MkdirTemp("", "magos-git-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for git: %w", err)
	}
	w := &workshop{dir: dir, objects: objects}
	for _, folder := range []string{"git/objects/pack", "git/refs", "files"} {
		err = errors.Join(err, os.MkdirAll(w.path(folder), 0o700))
	}
	if err = errors.Join(err, os.WriteFile(w.path("git/HEAD"), []byte("ref: refs/heads/main\n"), 0o600)); err != nil {
		w.close()
		return nil, fmt.Errorf("make a folder for git: %w", err)
	}
	return w, nil
}

func (w *workshop) close() { _ = os.RemoveAll(w.dir) }

func (w *workshop) path(name ...string) string { return filepath.Join(w.dir, filepath.Join(name...)) }

// gitResult is how a git process ended.
type gitResult struct {
	status            int
	output, complaint string
}

func (r gitResult) failure(command string) error {
	if r.status == 0 {
		return nil
	}
	if complaint := strings.ToLower(r.complaint); strings.Contains(complaint, "out of memory") ||
		strings.Contains(complaint, "cannot allocate memory") {
		return fmt.Errorf("%w: git %s needs more memory than it may take", ErrTooLarge, command)
	}
	return fmt.Errorf("git %s ended with status %d: %.400q", command, r.status, strings.TrimSpace(r.complaint))
}

// try returns an error only when git could not be run to its end.
func (w *workshop) try(ctx context.Context, input io.Reader, args ...string) (gitResult, error) {
	var output, complaint bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = w.path("files"), input, &output, &complaint
	command.Env = []string{
		"GIT_DIR=" + w.path("git"), "GIT_WORK_TREE=" + command.Dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_CONFIG_PARAMETERS='core.fsync=none' 'pack.threads=1' 'core.bigFileThreshold=32m'", "LC_ALL=C",
	}
	if err := command.Start(); errors.Is(err, exec.ErrNotFound) {
		return gitResult{}, fmt.Errorf("%w: there is none on PATH", ErrNoGit)
	} else if err != nil {
		return gitResult{}, fmt.Errorf("start git: %w", err)
	}
	if w.memory > 0 {
		limitMemory(command.Process.Pid, w.memory)
	}
	err := command.Wait()
	if ctx.Err() != nil {
		return gitResult{}, ctx.Err()
	}
	if !command.ProcessState.Exited() {
		return gitResult{}, fmt.Errorf("git %s: %w", args[0], err)
	}
	return gitResult{command.ProcessState.ExitCode(), output.String(), complaint.String()}, nil
}

func (w *workshop) run(ctx context.Context, input io.Reader, args ...string) (gitResult, error) {
	result, err := w.try(ctx, input, args...)
	if err == nil {
		err = result.failure(args[0])
	}
	return result, err
}

// give hands git objects that have been fetched.
func (w *workshop) give(ctx context.Context, ids []plumbing.Hash) error {
	pack, packer := io.Pipe()
	defer func() { _ = pack.Close() }()
	go func() { packer.CloseWithError(w.objects.writePack(packer, ids)) }()
	_, err := w.run(ctx, pack, "index-pack", "--stdin")
	return err
}

// placeAttributes writes one commit's .gitattributes files where git looks for them.
func (w *workshop) placeAttributes(ctx context.Context, files []located) error {
	if err := w.objects.load(ctx, entriesOf(files)); err != nil {
		return err
	}
	size := 0
	for _, file := range files {
		text, err := w.objects.read(plumbing.BlobObject, file.id)
		if size += len(text); size > maxObjectBytes {
			return fmt.Errorf("%w: its %s files hold more than %d MiB", ErrTooLarge, attributesFile, maxObjectBytes>>20)
		}
		if err == nil {
			err = errors.Join(os.MkdirAll(w.path("files", path.Dir(file.location)), 0o700),
				os.WriteFile(w.path("files", file.location), text, 0o600))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const attributesFile = ".gitattributes"

// located is an entry with its path from the commit's root.
type located struct {
	*entry
	location string
}

func entriesOf(files []located) []*entry {
	entries := make([]*entry, len(files))
	for i, file := range files {
		entries[i] = file.entry
	}
	return entries
}
