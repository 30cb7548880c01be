// Package workingcopy chooses and packs the files that `magos plan --local` sends.
package workingcopy

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// git returns what it prints, without the last line break.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	output, err := gitOutput(ctx, dir, args...)
	if err != nil {
		return "", fmt.Errorf("ask git which files of %s are ignored: %w", dir, err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// gitOutput has git's messages in English, since one of them is told from the rest.
func gitOutput(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	command.Stderr, command.Env = &stderr, append(os.Environ(), "LC_ALL=C")
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, strings.TrimSpace(stderr.String()))
	}
	return output, nil
}

// place is where a folder's files are, and where they belong in the Workspace's repository.
type place struct {
	top string
	// under is set when top is the root module itself, and not the repository.
	under string
	// isCheckout is false for a folder that git knows nothing of.
	isCheckout bool
}

// locate takes the root module's folder or any above it, and refuses another root, whose plan against this state
// would destroy everything.
func locate(ctx context.Context, dir, root string) (place, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return place{}, fmt.Errorf("%s is not a folder: give --local your working copy", dir)
	}
	p, inside := place{top: dir}, ""
	if top, err := git(ctx, dir, "rev-parse", "--show-toplevel"); err == nil {
		p.top, p.isCheckout = top, true
		if inside, err = git(ctx, dir, "rev-parse", "--show-prefix"); err != nil {
			return p, err
		}
	} else if !strings.Contains(err.Error(), "not a git repository") {
		return p, err
	}
	folder := filepath.Join(p.top, root)
	_, missing := os.Stat(folder)
	isThere := missing == nil && (strings.HasPrefix(root+"/", inside) || leadsTo(dir, folder))
	switch {
	case isThere && (isRoot(folder) || isGenerated(root)):
	case inside == "" && isRoot(dir) && (!isThere || !p.isCheckout):
		p.under = root
	case strings.HasPrefix(root+"/", inside) && isGenerated(root):
	case isThere:
		return p, fmt.Errorf("the Workspace's root is %s in its repository, and %s holds no root module or Terragrunt "+
			"unit: give --local your working copy of that repository", root, folder)
	default:
		return p, fmt.Errorf("the Workspace's root is %s in its repository, and %s neither is that folder nor holds "+
			"it: give that folder, or name another Workspace", root, dir)
	}
	return p, nil
}

func leadsTo(one, other string) bool {
	a, _ := os.Stat(one) // SameFile is false of what does not exist.
	b, _ := os.Stat(other)
	return os.SameFile(a, b)
}

func isRoot(dir string) bool {
	entries, _ := os.ReadDir(dir) // What cannot be read is no root.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return tfconfig.IsConfigFile(entry.Name()) || entry.Name() == tfconfig.UnitFile ||
			entry.Name() == tfconfig.UnitJSONFile
	})
}

// isGenerated reports a unit of a Terragrunt stack, which the runner makes.
func isGenerated(root string) bool {
	return slices.Contains(strings.Split(root, "/"), ".terragrunt-stack")
}

// entry is what git knows of a file.
type entry struct {
	isTracked bool
	// indexed is set for a file whose edits git is told to overlook, as is done to keep credentials in it.
	indexed *blob
}

// blob is a file's version in the index of a repository.
type blob struct{ repository, mode, id string }

// list gives each file that is not ignored.
func (p place) list(ctx context.Context) (map[string]entry, error) {
	if p.isCheckout {
		return listIn(ctx, p.top)
	}
	// An empty repository elsewhere has git apply the folder's .gitignore files.
	empty, err := os.MkdirTemp("", "magos-git-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(empty) }()
	if _, err := git(ctx, empty, "init", "--quiet"); err != nil {
		return nil, err
	}
	return listIn(ctx, p.top, "--git-dir", filepath.Join(empty, ".git"), "--work-tree", ".")
}

// listIn goes into submodules and other repositories within, each by its own rules.
func listIn(ctx context.Context, dir string, options ...string) (map[string]entry, error) {
	options = append(options, "ls-files", "-z", "-v", "--stage", "--cached", "--others", "--exclude-standard")
	listed, err := git(ctx, dir, options...)
	files := map[string]entry{}
	for line := range strings.SplitSeq(listed, "\x00") {
		name, file := parseEntry(dir, line)
		if name == "" || isPrivate(name) {
			continue
		}
		info, err := os.Lstat(filepath.Join(dir, name))
		if err != nil || !info.IsDir() {
			files[name] = file
		} else if _, err := os.Lstat(filepath.Join(dir, name, ".git")); err == nil {
			inner, err := listIn(ctx, filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			for innerName, file := range inner {
				files[name+"/"+innerName] = file
			}
		}
	}
	return files, err
}

// parseEntry reads "? NAME" or "TAG MODE ID STAGE\tNAME". The tag is S for skip-worktree, and in lower case for
// assume-unchanged.
func parseEntry(repository, line string) (name string, file entry) {
	tag, rest, _ := strings.Cut(strings.TrimSuffix(line, "/"), " ")
	if tag == "?" {
		return rest, file
	}
	staged, name, _ := strings.Cut(rest, "\t")
	if fields := strings.Fields(staged); len(fields) == 3 && (tag == "S" || tag == strings.ToLower(tag)) {
		file.indexed = &blob{repository: repository, mode: fields[0], id: fields[1]}
	}
	file.isTracked = true
	return name, file
}

// indexedFile stands in for a file on disk.
type indexedFile struct {
	fs.FileInfo
	mode    fs.FileMode
	content []byte
}

func (f indexedFile) Size() int64       { return int64(len(f.content)) }
func (f indexedFile) Mode() fs.FileMode { return f.mode }

// useIndex replaces the files whose edits git overlooks. It takes only those that were found on disk, since all that
// a sparse checkout leaves out has the same mark.
func useIndex(ctx context.Context, found map[string]fs.FileInfo, listed map[string]entry) error {
	modes := map[string]fs.FileMode{"100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink}
	for name, info := range found {
		indexed := listed[name].indexed
		if indexed == nil {
			continue
		}
		content, err := gitOutput(ctx, indexed.repository, "cat-file", "blob", indexed.id)
		if err != nil {
			return fmt.Errorf("read %s from git's index, since it is marked skip-worktree or assume-unchanged: %w",
				name, err)
		}
		found[name] = indexedFile{info, modes[indexed.mode], content}
	}
	return nil
}

var (
	privateFolders = []string{".git", ".terraform", ".terragrunt-cache", "terraform.tfstate.d"}
	stateOrPlan    = regexp.MustCompile(`(?i)\.tfstate($|\.)|(^|\.)tfplan($|\.)`)
)

// isPrivate reports what is never sent, whatever git says of it.
func isPrivate(name string) bool {
	isInside := slices.ContainsFunc(strings.Split(name, "/"),
		func(part string) bool { return slices.Contains(privateFolders, strings.ToLower(part)) })
	base := path.Base(name)
	return isInside || (stateOrPlan.MatchString(base) && !tfconfig.IsConfigFile(base))
}

// holdsState knows a state, or a saved plan with the state inside it, under any name.
func holdsState(content []byte) bool {
	has := func(text string) bool { return bytes.Contains(content, []byte(text)) }
	isJSON := bytes.HasPrefix(bytes.TrimSpace(content), []byte("{"))
	isState := has(`"lineage"`) && has(`"serial"`)
	isShown := has(`"terraform_version"`) && has(`"root_module"`)
	isSavedPlan := bytes.HasPrefix(content, []byte("PK")) && has("tfstate") && has("tfplan")
	return (isJSON && (isState || isShown)) || isSavedPlan
}
