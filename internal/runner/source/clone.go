package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/modulegit"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// This file makes the working copy pass for a clone: to git, and from a plan to its apply.

func gitDir(j *job.Job) string { return j.Scratch("git") }

// offerGit has git in the working copy answer for the run's commit. Others are the folders of other repositories.
func offerGit(j *job.Job, commit string, others []string) error {
	spec := j.Workspace()
	if err := modulegit.Fence(j.Env, j.Scratch("")); err != nil {
		return fmt.Errorf("keep git within the run's folder: %w", err)
	}
	// Terragrunt's get_repo_root() asks git, whatever the source is.
	if spec.Source.RepoURL == "" && spec.Terraform.Terragrunt == nil {
		return nil
	}
	c := modulegit.WorkingCopy{
		Tree: j.TreePath(), Dir: gitDir(j), Modules: rootmodule.EngineDataDir(j.TreePath()), Others: others,
		Commit: commit, Revision: cmp.Or(spec.Source.TargetRevision, "HEAD"),
	}
	if spec.Source.RepoURL != "" {
		var err error
		c.URL = withoutCredentials(spec.Source.RepoURL)
		if c.FetchFrom, err = relayOrigin(j); err != nil {
			c.Fault = err.Error()
		}
	}
	if files := j.Run.Spec.GivenFiles(); files != nil {
		c.Files, c.FilesDir = files, j.Env[runprotocol.EnvSourceDir]
	}
	runner, err := job.OwnCommand()
	if err == nil {
		err = modulegit.Install(c, j.Env, runner)
	}
	return err
}

// NoteGitOfApply has the next commit count if the apply has asked git, as a data source may that had to wait for it.
func NoteGitOfApply(j *job.Job) {
	if modulegit.WasAsked(gitDir(j)) {
		j.Run.Status.Watch = nil
	}
	if refusal := modulegit.Refusal(gitDir(j)); refusal != nil {
		j.Warn("%v", refusal)
	}
}

func withoutCredentials(repoURL string) string {
	u, err := address.ParseURL(repoURL)
	if user, password := u.UserInfo(); err != nil || password != "" || (user != "" && !u.IsSSH()) {
		return u.String()
	}
	return strings.TrimSpace(repoURL)
}

// relayOrigin returns an address at which git reads the source's repository until this process ends.
func relayOrigin(j *job.Job) (string, error) {
	remotes, err := remotesOf(j)
	if err != nil {
		return "", err
	}
	u := remotes[0].URL
	if u.IsLocal() {
		return u.String(), nil
	}
	relay, err := remote.NewRelay(remotes[:1])
	if err != nil {
		return "", err
	}
	return relay.Address(0) + (&url.URL{Path: u.Path}).EscapedPath(), nil
}

func (s *Source) submodules() []string {
	if s.checkout == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.checkout.Submodules))
}

// noteUnconverted counts as gaps the files that are not what they are in a clone.
func (s *Source) noteUnconverted() {
	if s.checkout == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(s.checkout.Unconverted)) {
		if s.gaps[name] == nil {
			s.gaps[name] = s.checkout.Unconverted[name]
			s.Log.Printf("Going on unless the module uses it: %v", s.gaps[name])
		}
	}
}

// DescribeClone tells an apply what its plan's working copy was.
func (s *Source) DescribeClone(manifest *savedplan.Manifest) error {
	manifest.Converted, manifest.OtherRepositories = true, s.submodules()
	if s.commit() != s.Run.Status.Commit {
		manifest.Merge = s.commit()
	}
	if s.checkout != nil {
		manifest.Unconverted = slices.Sorted(maps.Keys(s.checkout.Unconverted))
	}
	// A saved plan holds no .git, so git in a downloaded module would find the source's repository.
	return fs.WalkDir(os.DirFS(s.TreePath()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" || !entry.IsDir() {
			return err
		}
		manifest.OtherRepositories = append(manifest.OtherRepositories, path.Dir(name))
		return fs.SkipDir
	})
}

// confirmConverted fails for a file that the plan had and the apply lacks.
func confirmConverted(checkout *remote.Checkout, saved *savedplan.Saved) error {
	for _, name := range slices.Sorted(maps.Keys(checkout.Unconverted)) {
		if !slices.Contains(saved.Unconverted, name) {
			return checkout.Unconverted[name]
		}
	}
	return nil
}

// removeUnconverted makes a provisioner fail that reads what the plan did without, and would get a pointer.
func removeUnconverted(j *job.Job, saved *savedplan.Saved) error {
	tree, err := os.OpenRoot(j.TreePath())
	if err != nil {
		return err
	}
	for _, name := range saved.Unconverted {
		err = errors.Join(err, tree.RemoveAll(name))
	}
	return errors.Join(err, tree.Close())
}
