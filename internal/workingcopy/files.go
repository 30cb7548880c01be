// Package workingcopy chooses and packs the files that `magos plan --local` sends.
package workingcopy

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// git returns what it prints. Its messages are in English, since one of them is told from the rest.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	command.Stderr, command.Env = &stderr, append(os.Environ(), "LC_ALL=C")
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("ask git which files of %s are ignored: %w: %s", dir, err,
			strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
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
		return tfconfig.IsConfigFile(entry.Name()) || entry.Name() == "terragrunt.hcl" ||
			entry.Name() == tfconfig.UnitJSONFile
	})
}

// isGenerated reports a unit of a Terragrunt stack, which the runner makes.
func isGenerated(root string) bool {
	return slices.Contains(strings.Split(root, "/"), ".terragrunt-stack")
}

// list gives each file that is not ignored, and whether git tracks it.
func (p place) list(ctx context.Context) (map[string]bool, error) {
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
func listIn(ctx context.Context, dir string, options ...string) (map[string]bool, error) {
	options = append(options, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	listed, err := git(ctx, dir, options...)
	files := map[string]bool{}
	for line := range strings.SplitSeq(listed, "\x00") {
		tag, name, _ := strings.Cut(strings.TrimSuffix(line, "/"), " ")
		if name == "" || isPrivate(name) {
			continue
		}
		info, err := os.Lstat(filepath.Join(dir, name))
		if err != nil || !info.IsDir() {
			files[name] = tag != "?"
		} else if _, err := os.Lstat(filepath.Join(dir, name, ".git")); err == nil {
			inner, err := listIn(ctx, filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			for file, isTracked := range inner {
				files[name+"/"+file] = isTracked
			}
		}
	}
	return files, err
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
