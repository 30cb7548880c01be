// Package modulegit answers the git that a module's programs run in the working copy.
//
// The working copy has no .git folder, so that an archive of it is the same in every run. A program named git, first
// on PATH, leads the real one to a repository outside it, which is cloned when its history is first asked for.
package modulegit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Command is the runner's first argument when it stands in for git.
const Command = "module-git"

// The files in a WorkingCopy's Dir.
const (
	descriptionFile = "working-copy.json"
	repositoryDir   = "repository"
	// closedIndex is no index, so that git stops wherever it would compare files with their commit.
	closedIndex = "closed-index"
	askedFile   = "asked"
	clonedFile  = "cloned"
	refusalFile = "refusal"
)

// WorkingCopy is what git is to say of a folder. A module can read it, so it holds no credentials.
type WorkingCopy struct {
	// Tree is the folder, and Dir one beside it for git's own files.
	Tree, Dir string
	// URL is the repository's address as people write it. It is empty for a source that is no repository.
	URL string
	// FetchFrom is where git can read the repository, and Fault says why there is no such place.
	FetchFrom, Fault string
	// Commit is what is checked out, and Revision the name that led to it.
	Commit, Revision string
	// Files, in the mount FilesDir, hold a pull request's commit, which the server may not have.
	Files    *api.Artifact
	FilesDir string
	// Others are the folders, from Tree, that come from other repositories, and Modules the engine's downloads.
	Others  []string
	Modules string
	// Git is the real program.
	Git string
}

// Fence keeps git under workDir from finding a repository above it, as there may be in local mode.
func Fence(env environ.Env, workDir string) error {
	workDir, err := filepath.EvalSymlinks(workDir)
	if err != nil {
		return err
	}
	const ceilings = "GIT_CEILING_DIRECTORIES"
	env[ceilings] = strings.TrimSuffix(workDir+":"+env[ceilings], ":")
	if repositoryAbove(filepath.Dir(workDir), "/") == "" {
		return nil
	}
	// This stops a git that has lost the variable, and the libraries that never read it.
	return os.WriteFile(filepath.Join(workDir, ".git"), []byte("No repository above this folder is the run's.\n"),
		0o600)
}

// repositoryAbove returns the nearest folder with a .git, from dir up to last.
func repositoryAbove(dir, last string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == last || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Install puts the stand-in first on PATH. The runner is the command that starts this program again.
func Install(c WorkingCopy, env environ.Env, runner []string) (err error) {
	if c.Git, err = env.LookPath("git"); err != nil {
		return nil // Where there is no git, none can give a wrong answer.
	}
	for _, folder := range []string{"bin", repositoryDir + "/objects", repositoryDir + "/refs"} {
		err = errors.Join(err, os.MkdirAll(c.path(folder), 0o700))
	}
	description, _ := json.Marshal(c) // It holds only text and numbers.
	script := "#!/bin/sh\nexec " + cliargs.Quote(runner...) + " " + cliargs.Quote(Command, c.Dir) + ` "$@"` + "\n"
	env["PATH"] = c.path("bin") + string(os.PathListSeparator) + env["PATH"]
	return errors.Join(err,
		os.WriteFile(c.path(descriptionFile), description, 0o600),
		os.WriteFile(c.path(closedIndex), []byte("\n"), 0o600),
		os.WriteFile(c.path(repositoryDir, "HEAD"), []byte("ref: refs/heads/not-cloned-yet\n"), 0o600),
		os.WriteFile(c.path(repositoryDir, "config"), fmt.Appendf(nil, configuration, quoting.Replace(c.URL)), 0o600),
		os.WriteFile(c.path("bin", "git"), []byte(script), 0o700))
}

// configuration has a filter that fails, or git would take a pointer of Git LFS for its file.
const configuration = `[remote "origin"]
	url = "%s"
	fetch = +refs/heads/*:refs/remotes/origin/*
[filter "lfs"]
	required = true
[gc]
	auto = 0
[maintenance]
	auto = false
`

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (c WorkingCopy) path(name ...string) string { return filepath.Join(c.Dir, filepath.Join(name...)) }

// WasAsked reports that a program has asked about commits or refs, so that any commit may change the answer.
func WasAsked(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, askedFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Refusal returns what git could not answer although a clone could. A script may have hidden the failure.
func Refusal(dir string) error {
	text, err := os.ReadFile(filepath.Join(dir, refusalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.New(string(text))
}
