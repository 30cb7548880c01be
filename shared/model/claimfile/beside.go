package claimfile

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

var (
	moduleFile = regexp.MustCompile(`^[^.#].*\.(tf|tofu)(\.json)?$`)
	localCall  = regexp.MustCompile(`\bsource"?\s*[=:]\s*"(\.\.?/[^"]*)"`)
	claimKind  = regexp.MustCompile(`(?m)^\W*kind\W+` + Kind)
	sideline   = regexp.MustCompile(`(?i)^(\..*|examples?|tests?|testdata)$`)
)

// readModuleBeside reads the .tf files in the claim's folder and under it. A folder that they call as a module keeps
// its place. The files of any other join the root module, since the engine would pass over them where they are.
func (c *claim) readModuleBeside(at yamltree.Position) map[string]string {
	found := c.filesUnder(at)
	var called []string
	for name, text := range found {
		for _, call := range localCall.FindAllStringSubmatch(text, -1) {
			called = append(called, path.Join(path.Dir(name), call[1]))
		}
	}
	files := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		placed := name
		if dir := path.Dir(name); dir != "." && !slices.Contains(called, dir) {
			if strings.HasPrefix(name, "modules/") {
				continue
			}
			if !c.owns(dir, found) {
				c.errorf(at, "it is not clear whether %s belongs to this claim: move it away, or move the claim into "+
					"a folder of its own name", name)
			}
			if placed = strings.ReplaceAll(name, "/", "."); localCall.MatchString(found[name]) {
				c.errorf(at, "%s calls a module by a path that would not hold in the root module: "+
					"move the file beside the claim", name)
			}
		}
		if _, taken := files[placed]; taken {
			c.errorf(at, "%s and another file would both be %s in the root module: rename one", name, placed)
		}
		files[placed] = found[name]
	}
	return files
}

// owns reports whether an uncalled folder is plainly the claim's, and not what a neighbour has left behind.
func (c *claim) owns(dir string, found map[string]string) bool {
	stem := strings.TrimSuffix(path.Base(c.file), path.Ext(c.file))
	top, _, _ := strings.Cut(dir, "/")
	isOurs := func(folder string) bool {
		return slices.Contains([]string{names.Object(stem), names.Object(c.name)}, names.Object(folder))
	}
	hasOwnFiles := slices.ContainsFunc(slices.Collect(maps.Keys(found)), func(name string) bool {
		first, _, below := strings.Cut(name, "/")
		return (!below && name != lockFile) || isOurs(first)
	})
	return !hasOwnFiles || isOurs(top) || isOurs(path.Base(c.dir)) || stem == "claim"
}

// filesUnder returns the files by their paths from the claim's folder.
func (c *claim) filesUnder(at yamltree.Position) map[string]string {
	files, size := map[string]string{}, 0
	// The callback records every error itself.
	_ = fs.WalkDir(c.repository, c.dir, func(name string, entry fs.DirEntry, err error) error {
		below := strings.TrimPrefix(name, c.dir+"/")
		switch {
		case err != nil:
			c.errorf(at, "the claim's folder cannot be read: %v", cause(err))
			return nil
		case entry.IsDir() && name != c.dir && (sideline.MatchString(entry.Name()) || c.isAnothers(name)):
			return fs.SkipDir
		case entry.IsDir() || (!moduleFile.MatchString(entry.Name()) && below != lockFile):
			return nil
		}
		data, err := readFile(c.repository, name)
		if err == nil && !isText(data) {
			err = errors.New("it is not UTF-8 text")
		}
		if err != nil {
			c.errorf(at, "%s, beside the claim, cannot be read: %v", below, err)
		}
		files[below] = string(data)
		if size += len(data); size > MaxWorkspaceBytes || len(files) > maxModuleFiles {
			c.errorf(at, "the .tf files beside the claim pass the limit of %d files or %d KiB: use a Remote module",
				maxModuleFiles, MaxWorkspaceBytes>>10)
			return fs.SkipAll
		}
		return nil
	})
	return files
}

// isAnothers reports a folder that holds a claim, or is named after another claim's file beside it.
func (c *claim) isAnothers(folder string) bool {
	candidates := []string{folder + ".yaml", folder + ".yml"}
	if slices.Contains(candidates, c.file) {
		return false
	}
	isClaim := func(name string) bool {
		data, _ := readFile(c.repository, name) // The walk for claims reports what cannot be read.
		return claimKind.Match(data)
	}
	if slices.ContainsFunc(candidates, isClaim) {
		return true
	}
	entries, _ := fs.ReadDir(c.repository, folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return isYAML(entry.Name()) && isClaim(path.Join(folder, entry.Name()))
	})
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}
