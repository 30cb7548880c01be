package job

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// A module runs in the runner's container, as the same user, and can read whatever is mounted there. So what it must
// not read is mounted in an init container, which copies it to a volume in memory. The runner empties that volume
// before it starts any other program.

// HandOver is the init container's work. It returns the exit code.
func HandOver(env environ.Env, mounts []string) int {
	var err error
	for _, mount := range mounts {
		to := filepath.Join(env[runprotocol.EnvHandoverDir], filepath.Base(mount))
		err = errors.Join(err, copyMount(mount, to))
	}
	if dir := env[runprotocol.EnvProgramDir]; dir != "" && err == nil {
		err = copyProgram(filepath.Join(dir, runprotocol.Command))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error: hand the credentials over to the runner:", err)
		return 1
	}
	return 0
}

func copyMount(from, to string) error {
	files, err := environ.ReadMount(from)
	for name, content := range files {
		path := filepath.Join(to, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	return err
}

func copyProgram(to string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	source, err := os.Open(self)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// TakeHandover reads the git credentials and the review key into memory that no other process may read.
func (j *Job) TakeHandover() (err error) {
	if err := HideMemory(); err != nil {
		return fmt.Errorf("keep modules out of the runner's memory: %w", err)
	}
	j.Handed = map[string]map[string][]byte{}
	for _, mount := range append(j.GitMounts(), runprotocol.EnvReviewKeyDir) {
		if j.Handed[mount], err = j.Env.Mount(mount); err != nil {
			return fmt.Errorf("read the runner's credentials: %w", err)
		}
	}
	return nil
}

// EraseHandover must succeed before any of a module's code runs.
func (j *Job) EraseHandover() error {
	dir := j.Env[runprotocol.EnvHandoverDir]
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	if err != nil {
		return fmt.Errorf("the runner's credentials cannot be kept from the module, so nothing was run: %w", err)
	}
	return nil
}

// GitMounts are the variables that say where each repository's credentials are.
func (j *Job) GitMounts() []string {
	mounts := []string{runprotocol.EnvRepositoryDir}
	for index := range j.Run.Spec.GitAccess {
		mounts = append(mounts, runprotocol.GitAccessMount(index))
	}
	return mounts
}
