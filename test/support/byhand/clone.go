// Package byhand does what a person does without the product: git clone, and then the plain engine or Terragrunt.
// Tests take its results for the truth.
package byhand

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

// Clone is a person's working copy.
type Clone struct {
	Dir string
	// Env is all the environment that its programs get.
	Env map[string]string

	t testing.TB
}

// NewClone clones a repository with its submodules, at a branch, a tag or a commit. Providers come from the mirror's
// folder alone.
func NewClone(t testing.TB, url, revision, mirror string) *Clone {
	t.Helper()
	home := t.TempDir()
	config := filepath.Join(home, "cli.tfrc")
	require.NoError(t, os.WriteFile(config,
		fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600))
	c := &Clone{t: t, Dir: filepath.Join(home, "clone"), Env: map[string]string{
		"HOME": home, "PATH": os.Getenv("PATH"), "GOGC": os.Getenv("GOGC"), "GOMAXPROCS": "1",
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0", "TF_CLI_CONFIG_FILE": config,
		"CHECKPOINT_DISABLE": "1", "AWS_EC2_METADATA_DISABLED": "true",
	}}
	c.Env["PATH"] += string(os.PathListSeparator) + filepath.Dir(testtools.Path(t, "git-lfs"))
	_, err := c.run(home, nil, "git", "lfs", "install", "--skip-repo")
	require.NoError(t, err)
	_, err = c.run(home, nil, "git", "clone", "--quiet", url, c.Dir)
	require.NoError(t, err)
	c.Pull(revision)
	return c
}

// Git runs git in the clone and returns what it prints.
func (c *Clone) Git(args ...string) string {
	c.t.Helper()
	output, err := c.run(c.Dir, nil, "git", args...)
	require.NoError(c.t, err)
	return strings.TrimSpace(output)
}

// Pull brings the clone to what a revision is now. Files that git does not track stay, local states among them.
func (c *Clone) Pull(revision string) {
	c.t.Helper()
	c.Git("fetch", "--quiet", "--force", "--tags")
	c.Git("checkout", "--quiet", "--force", revision)
	if c.Git("branch", "--show-current") != "" {
		c.Git("reset", "--quiet", "--hard", "@{upstream}")
	}
	if _, err := os.Stat(filepath.Join(c.Dir, ".gitmodules")); err == nil {
		c.Git("submodule", "--quiet", "update", "--init", "--recursive")
	}
}

// run enters dir as a shell's cd does, which keeps the links in its name.
func (c *Clone) run(dir string, more map[string]string, program string, args ...string) (string, error) {
	env := maps.Clone(c.Env)
	maps.Copy(env, more)
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(c.t.Context(), program, args...)
	command.Dir, command.Stdout, command.Stderr, command.Env = dir, &stdout, &stderr, []string{"PWD=" + dir}
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("by hand, %s %s: %w\n%s%s", filepath.Base(program),
			strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
