package claimfile

import (
	"fmt"
	"os"
	"path/filepath"
)

// OpenTree opens a claim file or folder on disk, confined to its repository. The caller closes the returned root.
//
// The repository is root when that is given, and otherwise the nearest folder above name that holds .git. Without one
// it is the working directory when name is a relative path inside it, and else name's own folder.
func OpenTree(name, root string) (Tree, *os.Root, error) {
	absolute, err := resolve(name)
	if err != nil {
		return Tree{}, nil, err
	}
	if root == "" {
		root = repositoryOf(name, absolute)
	}
	if root, err = resolve(root); err != nil {
		return Tree{}, nil, err
	}
	within, err := filepath.Rel(root, absolute)
	if err != nil || !filepath.IsLocal(within) {
		return Tree{}, nil, fmt.Errorf("%s is not inside the repository %s", name, root)
	}
	opened, err := os.OpenRoot(root)
	if err != nil {
		return Tree{}, nil, err
	}

	// Messages name files from the working directory where they can, so that editors find them.
	prefix := root
	if here, err := resolve("."); err == nil {
		if fromHere, err := filepath.Rel(here, root); err == nil && filepath.IsLocal(fromHere) {
			prefix = fromHere
		}
	}
	return Tree{FS: opened.FS(), Path: filepath.ToSlash(within), Prefix: filepath.ToSlash(prefix)}, opened, nil
}

func resolve(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, cause(err))
	}
	return absolute, nil
}

func repositoryOf(name, absolute string) string {
	folder := absolute
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		folder = filepath.Dir(absolute)
	}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	if filepath.IsLocal(name) {
		return "."
	}
	return folder
}
