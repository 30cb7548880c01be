package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// A module runs in the runner's container, as the same user, and can read whatever is mounted there. So what it must
// not read is mounted in an init container, which copies it to a volume in memory. The runner empties that volume
// before it starts any other program.

// handOver is the init container's work. It returns the exit code.
func handOver(mounts []string) int {
	var err error
	for _, mount := range mounts {
		to := filepath.Join(os.Getenv(runprotocol.EnvHandoverDir), filepath.Base(mount))
		err = errors.Join(err, copyMount(mount, to))
	}
	if dir := os.Getenv(runprotocol.EnvProgramDir); dir != "" && err == nil {
		err = copyProgram(filepath.Join(dir, runprotocol.Command))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error: hand the credentials over to the runner:", err)
		return 1
	}
	return 0
}

func copyMount(from, to string) error {
	files, err := readMount(from)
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

// takeHandover reads the git credentials and the review key into memory that no other process may read.
func (r *runner) takeHandover() (err error) {
	if err := hideMemory(); err != nil {
		return fmt.Errorf("keep modules out of the runner's memory: %w", err)
	}
	r.handed = map[string]map[string][]byte{}
	for _, mount := range append(r.gitMounts(), runprotocol.EnvReviewKeyDir) {
		if r.handed[mount], err = readMount(os.Getenv(mount)); err != nil {
			return fmt.Errorf("read the runner's credentials: %w", err)
		}
	}
	return nil
}

// eraseHandover must succeed before any of a module's code runs.
func eraseHandover() error {
	dir := os.Getenv(runprotocol.EnvHandoverDir)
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

// gitMounts are the variables that say where each repository's credentials are.
func (r *runner) gitMounts() []string {
	mounts := []string{runprotocol.EnvRepositoryDir}
	for index := range r.run.Spec.GitAccess {
		mounts = append(mounts, runprotocol.GitAccessMount(index))
	}
	return mounts
}
