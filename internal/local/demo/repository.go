package demo

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

//go:embed sample
var sample embed.FS

const releaseFile = "app/release.auto.tfvars"

// repository is the sample's git repository: an ordinary checkout, so that the user can commit to it too.
type repository struct {
	dir string
	git *git.Repository
}

func openRepository(dir string) (*repository, error) {
	opened, err := git.PlainOpen(dir)
	if errors.Is(err, git.ErrRepositoryNotExists) {
		opened, err = git.PlainInitWithOptions(dir,
			&git.PlainInitOptions{InitOptions: git.InitOptions{DefaultBranch: plumbing.Main}})
	}
	if err != nil {
		return nil, fmt.Errorf("open the sample repository %s: %w", dir, err)
	}
	return &repository{dir: dir, git: opened}, nil
}

// head is the commit that main points at, or the zero hash before the first.
func (r *repository) head() plumbing.Hash {
	if ref, err := r.git.Reference(plumbing.Main, true); err == nil {
		return ref.Hash()
	}
	return plumbing.ZeroHash
}

// commitRelease commits the sample as it was shipped, with a release number that no earlier commit has had.
func (r *repository) commitRelease() (number int, err error) {
	if head, err := r.git.Head(); err == nil && head.Name() != plumbing.Main {
		return 0, fmt.Errorf("the demo commits to main: run git -C %s switch main", r.dir)
	}
	number = 1
	if commits, err := r.git.Log(&git.LogOptions{}); err == nil {
		if err := commits.ForEach(func(*object.Commit) error { number++; return nil }); err != nil {
			return 0, err
		}
	}

	tree, err := r.git.Worktree()
	if err != nil {
		return 0, err
	}
	add := func(name string, content []byte) error {
		path := filepath.Join(r.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
		return tree.AddWithOptions(&git.AddOptions{Path: name, SkipStatus: true})
	}
	files, _ := fs.Sub(sample, "sample")
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := fs.ReadFile(files, name)
		return add(name, content)
	})
	if err := errors.Join(err, add(releaseFile, fmt.Appendf(nil, "release = %q\n", release(number)))); err != nil {
		return 0, err
	}
	_, err = tree.Commit("Release "+release(number), &git.CommitOptions{AllowEmptyCommits: true, Author: author()})
	return number, err
}

// commitProposal commits an edit of one file on a branch of its own, and leaves the checkout on main.
func (r *repository) commitProposal(branch, name, old, replacement string) (commit plumbing.Hash, _ error) {
	tree, err := r.git.Worktree()
	if err != nil {
		return commit, err
	}
	main, path := r.head(), filepath.Join(r.dir, name)
	text, err := os.ReadFile(path)
	write := func(text []byte) error {
		return cmp.Or(os.WriteFile(path, text, 0o644),
			tree.AddWithOptions(&git.AddOptions{Path: name, SkipStatus: true}))
	}
	point := func(ref plumbing.ReferenceName) error {
		return r.git.Storer.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, ref))
	}
	if err != nil {
		return commit, err
	}
	err = errors.Join(point(plumbing.NewBranchReferenceName(branch)),
		write(bytes.Replace(text, []byte(old), []byte(replacement), 1)))
	if err == nil {
		commit, err = tree.Commit("Move the database's port",
			&git.CommitOptions{Author: author(), Parents: []plumbing.Hash{main}})
	}
	return commit, errors.Join(err, point(plumbing.Main), write(text))
}

func author() *object.Signature {
	return &object.Signature{Name: "magos demo", Email: "demo@localhost", When: time.Now()}
}

func release(number int) string { return fmt.Sprint("v", number) }
