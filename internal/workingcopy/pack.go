package workingcopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/remote"
)

const (
	// maxUnpacked bounds what is read into memory.
	maxUnpacked = 256 << 20
	largeFile   = 1 << 20
)

var errTooLarge = errors.New("too large")

// Bundle is a working copy, packed as a preview's pod takes it.
type Bundle struct {
	Pack []byte
	// Files counts all that it holds, and Untracked names those of them that git does not track.
	Files     int
	Untracked []string
	// FromIndex are the files that it holds as git's index has them, and not as they are on disk.
	FromIndex []string
	// LeftOut are the large files outside the root, when the rest would not have fitted with them.
	LeftOut []string
}

// Pack takes the whole working copy that dir is in, since a module, a var file or a Terragrunt function can name any
// file of it. root is the Workspace's folder in its repository.
func Pack(ctx context.Context, dir, root string) (*Bundle, error) {
	root = path.Clean("./" + root)
	at, err := locate(ctx, dir, root)
	if err != nil {
		return nil, err
	}
	listed, err := at.list(ctx)
	if err != nil {
		return nil, err
	}
	top, err := os.OpenRoot(at.top)
	if err != nil {
		return nil, err
	}
	defer func() { _ = top.Close() }()
	found, err := onDisk(top, listed)
	if err != nil {
		return nil, err
	}
	if err := useIndex(ctx, found, listed); err != nil {
		return nil, err
	}
	bundle, err := at.pack(top, found, listed)
	if !errors.Is(err, errTooLarge) {
		return bundle, err
	}
	var leftOut []string
	for name, info := range found {
		if info.Size() >= largeFile && root != "." && !strings.HasPrefix(path.Join(at.under, name), root+"/") {
			leftOut = append(leftOut, name)
			delete(found, name)
		}
	}
	if len(leftOut) > 0 {
		bundle, err = at.pack(top, found, listed)
	}
	if errors.Is(err, errTooLarge) {
		return nil, tooLarge(found)
	} else if err != nil {
		return nil, err
	}
	bundle.LeftOut = slices.Sorted(slices.Values(leftOut))
	return bundle, nil
}

// onDisk leaves out what has been deleted, and what git still lists in a folder that has become a link.
func onDisk(top *os.Root, listed map[string]entry) (map[string]fs.FileInfo, error) {
	found := map[string]fs.FileInfo{}
	for name := range listed {
		if isBehindLink(top, name) {
			continue
		}
		switch info, err := top.Lstat(name); {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return nil, err
		case info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink:
			found[name] = info
		}
	}
	return found, nil
}

func isBehindLink(top *os.Root, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := top.Lstat(dir); err == nil && info.Mode().Type() == fs.ModeSymlink {
			return true
		}
	}
	return false
}

func (p place) pack(top *os.Root, found map[string]fs.FileInfo, listed map[string]entry) (_ *Bundle, err error) {
	var size int64
	for _, info := range found {
		size += info.Size()
	}
	if size > maxUnpacked {
		return nil, errTooLarge
	}
	bundle, files := &Bundle{}, map[string]remote.File{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		file := remote.File{Mode: found[name].Mode()}
		if indexed, isIndexed := found[name].(indexedFile); isIndexed {
			file.Content, bundle.FromIndex = indexed.content, append(bundle.FromIndex, name)
		} else if file.Content, err = contentOf(top, name, file.Mode); err != nil {
			return nil, fmt.Errorf("%w; have git ignore what is not to be sent", err)
		}
		if !listed[name].isTracked && holdsState(file.Content) {
			continue
		}
		if files[path.Join(p.under, name)] = file; !listed[name].isTracked {
			bundle.Untracked = append(bundle.Untracked, name)
		}
	}
	bundle.Files = len(files)
	bundle.Pack, err = remote.BundleFiles(files, "A working copy", "magos")
	if len(bundle.Pack) > api.MaxLocalPlanSize {
		return nil, errTooLarge
	}
	return bundle, err
}

// contentOf follows no link, so none can bring in a file that is ignored or lies outside.
func contentOf(top *os.Root, name string, mode fs.FileMode) ([]byte, error) {
	if mode.IsRegular() {
		return top.ReadFile(name)
	}
	target, err := top.Readlink(name)
	return []byte(target), err
}

func tooLarge(found map[string]fs.FileInfo) error {
	largest := slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(found[b].Size(), found[a].Size()), cmp.Compare(a, b))
	})
	largest = largest[:min(len(largest), 3)]
	for i, name := range largest {
		largest[i] = fmt.Sprintf("%s (%d KiB)", name, found[name].Size()>>10)
	}
	return fmt.Errorf("the working copy is too large: a local plan takes %d MiB compressed, and %d MiB before that. "+
		"Its largest files are %s. Remove what the plan does not need, or have git ignore it",
		api.MaxLocalPlanSize>>20, maxUnpacked>>20, strings.Join(largest, ", "))
}
