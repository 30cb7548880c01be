// Package source fills a run's working copy: from a commit, a pull request's files, inline files or a module's address.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Source is a fresh working copy.
type Source struct {
	*job.Job
	// Dir is the root module's folder in it.
	Dir string
	// Baseline and checkout are set for a git source.
	Baseline savedplan.Baseline
	checkout *remote.Checkout
	// Paths are those that were asked of the checkout. They are nil when it is whole.
	Paths []string
	// UnusedSubmodules are those that the apply can do without.
	UnusedSubmodules []string
	// gaps says why each part that the working copy lacks is missing.
	gaps map[string]error
}

// Downloader has the engine fetch the modules that the configuration in a folder calls.
type Downloader interface {
	GetModules(ctx context.Context, dir string, progress io.Writer) error
}

// Fetch fills the working copy for a plan.
func Fetch(ctx context.Context, j *job.Job, downloader Downloader) (s *Source, err error) {
	spec := j.Workspace().Source
	s = &Source{Job: j, Dir: spec.Path, gaps: map[string]error{}}
	if spec.RepoURL != "" {
		if err := s.fetchCommit(ctx); err != nil {
			return nil, err
		}
	}
	if err := RelayGit(j); err != nil {
		return nil, fmt.Errorf("open the repository's host to modules: %w", err)
	}
	if err := offerGit(j, s.commit(), s.submodules()); err != nil {
		return nil, err
	}
	switch {
	case spec.Inline != nil:
		err = s.writeInline(spec.Inline.Files)
	case spec.Module != "":
		s.Dir, err = s.downloadModule(ctx, downloader, spec.Module)
		s.Dir = filepath.Join(s.Dir, spec.Path)
	}
	return s, err
}

// Restore fills the working copy for an apply, with what its plan was made from. If there is a prepare, it first gets
// the source as the plan's own steps did.
func Restore(ctx context.Context, j *job.Job, saved *savedplan.Saved, prepare func() error) error {
	if saved.Commit != "" {
		paths := saved.Paths
		if paths == nil {
			paths = everything
		}
		checkout, err := checkOut(ctx, j, saved.Commit, paths, saved.Converted)
		if err == nil {
			err = confirmConverted(checkout, saved)
		}
		if err != nil {
			return err
		}
		for submodule, err := range checkout.Submodules {
			if err != nil && !slices.Contains(saved.UnusedSubmodules, submodule) {
				return err
			}
		}
	}
	if err := os.MkdirAll(j.TreePath(), 0o755); err != nil {
		return err
	}
	if err := offerGit(j, cmp.Or(saved.Merge, j.Run.Status.Commit), saved.OtherRepositories); err != nil {
		return err
	}
	if prepare != nil {
		if err := prepareAgain(j, prepare); err != nil {
			return err
		}
	}
	return cmp.Or(saved.Restore(j.TreePath()), removeUnconverted(j, saved))
}

func prepareAgain(j *job.Job, prepare func() error) (err error) {
	if inline := j.Workspace().Source.Inline; inline != nil {
		err = (&Source{Job: j}).writeInline(inline.Files)
	} else {
		_, err = rootmodule.RemoveEscapingLinks(j.TreePath())
	}
	if err != nil {
		return err
	}
	if j.Workspace().Terraform.Terragrunt == nil { // Terragrunt's driver does this itself.
		if err := RelayGit(j); err != nil {
			j.Log.Printf("The steps have no credentials for git: %v", err)
		}
	}
	return prepare()
}

func checkOut(
	ctx context.Context, j *job.Job, revision string, paths []string, converts bool,
) (*remote.Checkout, error) {
	remotes, err := remotesOf(j)
	if err != nil {
		return nil, err
	}
	origin := remotes[0]
	// A working copy's files have been through git's conversions already.
	origin.KeepsStoredForm = !converts || j.Run.Spec.Trigger == api.TriggerLocalPlan
	if j.Run.Spec.IsForPullRequest() || j.Run.Spec.Files != nil {
		return writeSource(ctx, j, origin, paths)
	}
	checkout, err := origin.Checkout(ctx, revision, j.TreePath(), paths...)
	if err != nil {
		return nil, fmt.Errorf("fetch %s from %s: %w", revision, origin.URL, err)
	}
	j.Log.Printf("Fetched %s of %s", checkout.Commit, origin.URL)
	return checkout, nil
}

// writeSource is checkOut for a pull request, whose pod is given the files.
func writeSource(ctx context.Context, j *job.Job, origin remote.Remote, paths []string) (*remote.Checkout, error) {
	pack, err := artifact.ReadMounted(j.Env[runprotocol.EnvSourceDir], j.Run.Spec.GivenFiles())
	if err != nil {
		// Without a verdict, the preview is made again.
		return nil, fmt.Errorf("read the pull request's files: %w", errors.Join(err, job.ErrUntracked))
	}
	snapshot, err := remote.OpenBundle(ctx, pack)
	if err != nil {
		return nil, err
	}
	return origin.Write(ctx, snapshot, j.TreePath(), paths...)
}

func (s *Source) fetchCommit(ctx context.Context) error {
	s.Paths = s.firstPaths()
	revision := cmp.Or(s.Run.Spec.Commit, s.Workspace().Source.TargetRevision)
	checkout, err := checkOut(ctx, s.Job, revision, s.Paths, true)
	if err != nil {
		return err
	}
	s.checkout, s.Run.Status.Commit, s.Run.Status.DefaultRef = checkout, checkout.Commit, checkout.DefaultRef
	if spec := &s.Run.Spec; spec.Files != nil && !spec.IsForPullRequest() {
		s.Run.Status.Commit = spec.Commit // The merge is on no forge, so people are shown the head.
	}
	subject, author := checkout.Describe()
	s.Run.Status.Subject, s.Run.Status.Author = s.Log.Presentable(subject), s.Log.Presentable(author)
	for submodule, err := range checkout.Submodules {
		if err == nil {
			continue
		}
		if strings.HasPrefix(path.Join("/", s.Dir)+"/", "/"+submodule+"/") {
			return err
		}
		s.gaps[submodule] = err
		s.Log.Printf("Going on without %v", err)
	}
	if s.Run.Status.Tree, err = checkout.Digest([]string{"."}); err != nil {
		return err
	}
	if err := s.completeCheckout(ctx); err != nil {
		return err
	}
	s.Run.Status.LacksRoot = tfconfig.LacksRoot(os.DirFS(s.TreePath()), s.Dir)
	s.Baseline, err = savedplan.NewBaseline(s.TreePath(), checkout.Commit)
	return err
}

// commit is the one in the working copy, or empty for a source without git.
func (s *Source) commit() string {
	if s.checkout == nil {
		return ""
	}
	return s.checkout.Commit
}

// RemoveEscapingLinks removes the symbolic links that lead out of the working copy, and counts each as a gap.
func (s *Source) RemoveEscapingLinks() error {
	removed, err := rootmodule.RemoveEscapingLinks(s.TreePath())
	maps.Copy(s.gaps, removed)
	return err
}

func (s *Source) writeInline(files map[string]string) error {
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the inline file %q would be outside the source: give it a name such as main.tf", name)
		}
		path := filepath.Join(s.TreePath(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("write the inline file %q: %w", name, err)
		}
	}
	return os.MkdirAll(s.TreePath(), 0o755)
}
