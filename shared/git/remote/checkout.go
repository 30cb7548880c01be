package remote

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// fewFiles is the size of a commit whose small files are all written, whatever is asked for.
const fewFiles = 1000

// Checkout is a commit that has been written to disk, in whole or in part.
type Checkout struct {
	// Snapshot stays as it was committed, whatever has happened to the files since.
	*Snapshot
	// Submodules has the path of each, with the error of one that could not be had.
	Submodules map[string]error
	// Unconverted says why each file that a clone would change, as a pointer of Git LFS, is left as it is stored.
	Unconverted map[string]error

	remote Remote
	dir    string
	// written holds the place of everything on disk.
	written map[string]bool
	budget  *checkoutBudget
}

// checkoutBudget counts what a commit and all its submodules put on disk.
type checkoutBudget struct {
	size       int64
	submodules int
}

// Checkout writes these paths of a revision into dir, which must be empty or absent. The path "." is everything.
// Links and submodules are always written, and there is no .git folder. Links are made as they were committed and
// never written through; write into the result through an os.Root.
func (r Remote) Checkout(ctx context.Context, revision, dir string, paths ...string) (*Checkout, error) {
	filter := noFiles
	if slices.Contains(paths, ".") {
		filter = ""
	}
	snapshot, err := r.snapshot(ctx, revision, filter, maxCheckoutBytes)
	if err != nil {
		return nil, err
	}
	if filter != "" && snapshot.root.folder.count <= fewFiles {
		if err := snapshot.fetchSmallFiles(ctx); err != nil {
			return nil, r.describe(ctx, err)
		}
	}
	return r.Write(ctx, snapshot, dir, paths...)
}

// Write is Checkout for a commit that is at hand.
func (r Remote) Write(ctx context.Context, snapshot *Snapshot, dir string, paths ...string) (*Checkout, error) {
	c := newCheckout(r, snapshot, dir, &checkoutBudget{})
	return c, cmp.Or(c.begin(ctx, paths, place{}, c.Submodules), ctx.Err())
}

func newCheckout(r Remote, snapshot *Snapshot, dir string, budget *checkoutBudget) *Checkout {
	return &Checkout{
		Snapshot: snapshot, Submodules: map[string]error{}, remote: r, dir: dir,
		written: map[string]bool{}, budget: budget, Unconverted: map[string]error{},
	}
}

func (c *Checkout) begin(ctx context.Context, paths []string, at place, outcomes map[string]error) error {
	chosen, few := choice{}, c.root.folder.count <= fewFiles
	var submodules []gitlink
	c.root.walk(".", func(e *entry, location string) bool {
		switch {
		case e.mode == filemode.Submodule:
			submodules = append(submodules, gitlink{location, e.id.String()})
		case e.mode == filemode.Symlink && turnsBack(e.target):
			paths = []string{"."}
		case e.folder != nil:
			return few || e.folder.hasLinks || e.folder.hasSubmodules
		case e.isFile() && (!few || !c.isSmallerThan(e, largeFileBytes) || c.isLeftToLFS(e)):
			return false
		}
		chosen.add(location)
		return false
	})
	if len(submodules) > 0 {
		paths = append(paths, ".gitmodules")
	}
	c.choose(chosen, paths)
	if err := c.write(ctx, chosen); err != nil {
		return err
	}
	c.writeSubmodules(ctx, submodules, at, outcomes)
	return nil
}

// turnsBack reports a link such as a/../b, which leads nowhere unless a is on disk too.
func turnsBack(target string) bool {
	return strings.Contains("/"+strings.TrimLeft(target, "./")+"/", "/../")
}

// Add writes more paths. Those that the commit does not have are passed over.
func (c *Checkout) Add(ctx context.Context, paths ...string) error {
	chosen := choice{}
	c.choose(chosen, paths)
	return c.write(ctx, chosen)
}

// IsWhole reports that nothing of the commit has been left out.
func (c *Checkout) IsWhole() bool { return len(c.written) == c.root.folder.count }

// choice holds places to write, with the folders that lead to them.
type choice map[string]bool

func (c choice) add(location string) {
	for ; location != "." && !c[location]; location = path.Dir(location) {
		c[location] = true
	}
}

// choose takes in all that is under the paths, and all that the links there lead to.
func (c *Checkout) choose(chosen choice, paths []string) {
	searched := map[string]bool{}
	for paths = slices.Clone(paths); len(paths) > 0; paths = paths[1:] {
		found, location, _, err := c.locate(path.Clean("./"+paths[0]), true)
		if err != nil {
			continue
		}
		found.walk(location, func(e *entry, location string) bool {
			if searched[location] {
				return false
			}
			if searched[location] = true; e.mode == filemode.Symlink {
				paths = append(paths, location)
			}
			chosen.add(location)
			return true
		})
	}
}

// fetchSmallFiles spares a small commit a request for each folder that its module turns out to need.
func (s *Snapshot) fetchSmallFiles(ctx context.Context) error {
	lacksAny := false
	s.root.walk(".", func(e *entry, _ string) bool {
		lacksAny = lacksAny || e.isFile() && s.objects.file(e.id) == nil
		return !lacksAny
	})
	if !lacksAny {
		return nil
	}
	return s.objects.repeat(ctx, smallFiles)
}
