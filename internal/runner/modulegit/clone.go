package modulegit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/posix"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// cloneOnce lets programs that ask at the same time wait for one clone.
func (c WorkingCopy) cloneOnce(env environ.Env) error {
	lock, err := os.OpenFile(c.path(askedFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := posix.Lock(lock); err != nil {
		return err
	}
	if _, err := os.Stat(c.path(clonedFile)); err == nil {
		return nil
	}
	if c.Fault != "" {
		return errors.New(c.Fault)
	}
	clone := &cloner{WorkingCopy: c, env: []string{
		"GIT_DIR=" + c.path(repositoryDir), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "PATH=" + env["PATH"],
	}}
	clone.fetch()
	clone.checkOut()
	if clone.err != nil {
		return fmt.Errorf("fetch the history of %s: %w", c.URL, clone.err)
	}
	return os.WriteFile(c.path(clonedFile), nil, 0o600)
}

// cloner keeps its first error, and does nothing more after it.
type cloner struct {
	WorkingCopy
	env []string
	err error
}

func (c *cloner) try(input []byte, args ...string) (string, error) {
	var complaint bytes.Buffer
	git := exec.Command(c.Git, args...)
	git.Dir, git.Env, git.Stdin, git.Stderr = c.Dir, c.env, bytes.NewReader(input), &complaint
	output, err := git.Output()
	if err != nil {
		said := strings.ReplaceAll(strings.TrimSpace(complaint.String()), c.FetchFrom, c.URL)
		return "", fmt.Errorf("%w: %.400s", err, said)
	}
	return strings.TrimSpace(string(output)), nil
}

func (c *cloner) git(args ...string) (output string) {
	if c.err == nil {
		output, c.err = c.try(nil, args...)
	}
	return output
}

func (c *cloner) has(name string) bool {
	_, err := c.try(nil, "cat-file", "-e", name)
	return err == nil
}

// fetch takes all that a clone does. Any less would change some answer, if only the length of a short ID.
func (c *cloner) fetch() {
	fetch := []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--", c.FetchFrom}
	c.git(append(fetch, "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*")...)
	needed := []string{c.Commit}
	if c.err == nil && c.Files != nil && !c.has(c.Commit) {
		var pack []byte
		if pack, c.err = artifact.ReadMounted(c.FilesDir, c.Files); c.err == nil {
			_, c.err = c.try(pack, "index-pack", "--stdin")
		}
		needed = strings.Fields(c.git("rev-parse", c.Commit+"^@"))
	}
	if needed = slices.DeleteFunc(needed, c.has); len(needed) > 0 {
		c.git(append(fetch, needed...)...)
	}
	// A fetch that was cut short must not pass for a short history.
	c.git("rev-list", "--quiet", c.Commit)
}

// checkOut leaves HEAD as git clone --branch does: on a branch, and detached for a tag or a commit.
func (c *cloner) checkOut() {
	const heads, tracking = "refs/heads/", "refs/remotes/origin/"
	names := address.RefNames(c.Revision)
	if listed := strings.Fields(c.git("ls-remote", "--symref", "--", c.FetchFrom, "HEAD")); len(listed) > 1 &&
		listed[0] == "ref:" {
		c.git("symbolic-ref", tracking+"HEAD", tracking+strings.TrimPrefix(listed[1], heads))
		if c.Revision == "HEAD" {
			names = listed[1:2]
		}
	}
	branch, mayBeBranch := strings.CutPrefix(append(names, "")[0], heads)
	isTagOrCommit := len(names) > 1 && c.has(names[1]) || address.MayBeCommit(c.Revision)
	if mayBeBranch && (c.has(tracking+branch) || !isTagOrCommit) {
		c.git("update-ref", heads+branch, c.Commit)
		c.git("symbolic-ref", "HEAD", heads+branch)
		c.git("config", "branch."+branch+".remote", "origin")
		c.git("config", "branch."+branch+".merge", heads+branch)
	} else {
		c.git("update-ref", "--no-deref", "HEAD", c.Commit)
	}
	c.git("read-tree", "HEAD")
}
