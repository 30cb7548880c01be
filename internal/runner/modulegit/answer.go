package modulegit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/magos-serverless/magos/internal/runner/environ"
)

// statusFatal is git's own for a command that it cannot carry out.
const statusFatal = 128

// Answer stands in for git, and returns the exit code. The first argument is a WorkingCopy's Dir.
func Answer(env environ.Env, args []string) int {
	var c WorkingCopy
	text, err := os.ReadFile(filepath.Join(args[0], descriptionFile))
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	dir, _ := os.Getwd() // Git reports a folder that has gone.
	asked, status := parseCall(dir, args[1:]), 0
	if err == nil {
		status, err = c.answer(env, asked, args[1:])
	}
	if err == nil {
		return status
	}
	refusal := fmt.Sprintf("the module ran git %s, which cannot be answered as in a clone: %v", asked.command, err)
	fmt.Fprintln(os.Stderr, "fatal:", refusal)
	_ = os.WriteFile(filepath.Join(args[0], refusalFile), []byte(refusal), 0o600) // The caller has been told.
	return statusFatal
}

func (c WorkingCopy) answer(env environ.Env, asked call, args []string) (status int, _ error) {
	if asked.printsAddress() {
		delete(env, "GIT_CONFIG_COUNT")
	}
	top, need := c.topOf(asked.dir), asked.need()
	hasNoHistory := c.URL == "" && need != needsPlace
	switch {
	case need == needsNothing || top == "" || env["GIT_DIR"] != "" || hasNoHistory:
		return 0, syscall.Exec(c.Git, append([]string{"git"}, args...), env.List())
	case top == resolved(c.Modules):
		return 0, errors.New("it ran in a downloaded module, so run it in the root module's folder")
	case top != resolved(c.Tree) && need != needsPlace:
		return 0, fmt.Errorf("the history of %s, which is another repository's, is not fetched, so run git outside it",
			filepath.Base(top))
	case need >= needsHistory:
		if err := c.cloneOnce(env); err != nil {
			return 0, err
		}
	}
	env["GIT_DIR"], env["GIT_WORK_TREE"] = c.path(repositoryDir), top
	if need != needsNames {
		env["GIT_INDEX_FILE"] = c.path(closedIndex)
	}
	return c.runGit(env, asked, args)
}

func (c WorkingCopy) runGit(env environ.Env, asked call, args []string) (status int, _ error) {
	var output, complaint bytes.Buffer
	git := exec.Command(c.Git, args...)
	git.Env, git.Stdin, git.Stdout, git.Stderr = env.List(), os.Stdin, os.Stdout, &complaint
	unrelay := strings.NewReplacer()
	if asked.readsOrigin() {
		git.Args = slices.Insert(git.Args, 1, "-c", "url."+c.FetchFrom+".insteadOf="+c.URL)
		// Git names the place that it fetches from, and may leave out the ending.
		git.Stdout, unrelay = &output, strings.NewReplacer(strings.TrimSuffix(c.FetchFrom, ".git"),
			strings.TrimSuffix(c.URL, ".git"))
	}
	err := git.Run()
	if strings.Contains(complaint.String(), c.path(closedIndex)) {
		return 0, errors.New("the runner leaves files out and writes its own, so the working copy cannot be compared " +
			"with its commit. Ask about commits alone, as describe without --dirty does, or clone the repository")
	}
	_, _ = unrelay.WriteString(os.Stdout, output.String())
	_, _ = unrelay.WriteString(os.Stderr, complaint.String())
	if ended, hasEnded := errors.AsType[*exec.ExitError](err); hasEnded {
		return int(uint8(ended.ExitCode())), nil
	}
	return 0, err
}

// topOf returns the root of the part that dir lies in. It is empty where git needs no help: outside the run's files,
// and in a clone that has its own .git.
func (c WorkingCopy) topOf(dir string) (top string) {
	dir = resolved(dir)
	parts := []string{resolved(c.Tree), resolved(c.Modules)}
	for _, other := range c.Others {
		parts = append(parts, filepath.Join(parts[0], other))
	}
	for _, part := range parts {
		if part != "" && strings.HasPrefix(dir+"/", part+"/") && len(part) > len(top) {
			top = part
		}
	}
	if top == "" || repositoryAbove(dir, top) != "" {
		return ""
	}
	return top
}

// resolved is empty for a path that leads nowhere.
func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return target
}
