package rootmodule

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const (
	maxWatchedPaths = 256
	// maxOpenedPaths is how many files outside the surveyed paths are listed before their folders stand for them.
	maxOpenedPaths = 64
	// everyName is the entry of a Watch that any added or removed name changes.
	everyName = "./"
)

// Watched returns the paths of a commit that a plan depends on, or nil when every commit matters. They are the
// surveyed paths and whatever else the plan opened. A folder with a slash at its end stands for the names beneath it.
func (s *Survey) Watched(commit fs.FS, access accesslog.Access) []string {
	if s.AddPaths([]string{".gitmodules"}); slices.ContainsFunc(access.Opened, tellsHistory) {
		return nil
	}
	opened := s.Traced(slices.DeleteFunc(slices.Clone(access.Opened), isGits))
	listed := s.Traced(slices.DeleteFunc(slices.Clone(access.Listed), isGits))

	var paths, names []string
	for _, inside := range s.paths {
		if !slices.Contains(s.modules, inside) || slices.Contains(s.named, inside) {
			paths = append(paths, inside)
			continue
		}
		parts, isWhole := s.ownParts(commit, inside)
		if paths = append(paths, parts...); !isWhole {
			names = append(names, inside+"/")
		}
	}
	isElsewhere := func(inside string) bool { return !withinAny(inside, s.paths) }
	mayHaveProbed := s.mayReadElsewhere() || slices.ContainsFunc(slices.Concat(opened, listed), isElsewhere) ||
		slices.ContainsFunc(access.Opened, s.module.mayProbeElsewhere)
	if mayHaveProbed {
		names = []string{everyName}
	}

	further := slices.DeleteFunc(opened, func(inside string) bool { return withinAny(inside, paths) })
	paths = outermost(append(paths, coarsened(committed(commit, further), maxOpenedPaths)...))
	if paths = coarsened(paths, maxWatchedPaths); slices.Contains(paths, ".") {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(append(paths, names...))))
}

func isGits(inside string) bool { return within(inside, ".git") }

// tellsHistory leaves out the files that git opens merely to find the working copy's root.
func tellsHistory(inside string) bool {
	return isGits(inside) && inside != ".git/HEAD" && inside != ".git/config"
}

// ownParts is all of a module's folder but the folders beneath it that hold an unused module or a unit. What a
// plan leaves unread still counts, since an apply may run it or upload it.
func (s *Survey) ownParts(commit fs.FS, dir string) (parts []string, isWhole bool) {
	entries, _ := fs.ReadDir(commit, dir) // A folder that was generated is taken whole.
	isWhole = true
	for _, entry := range entries {
		inside := path.Join(dir, entry.Name())
		switch {
		case !entry.IsDir():
			parts = append(parts, inside)
		case holdsConfiguration(commit, inside) && !slices.Contains(s.modules, inside):
			isWhole = false
		default:
			inner, innerIsWhole := s.ownParts(commit, inside)
			parts, isWhole = append(parts, inner...), isWhole && innerIsWhole
		}
	}
	if isWhole {
		return []string{dir}, true
	}
	return parts, false
}

func holdsConfiguration(commit fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(commit, dir) // It has just been listed as a folder.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return tfconfig.IsConfigFile(entry.Name()) || entry.Name() == tfconfig.UnitFile
	})
}

// committed leaves out the files that the run made itself. A submodule, which shows as an empty folder, stands for
// the files in it.
func committed(commit fs.FS, paths []string) (found []string) {
	for _, inside := range paths {
		existing := inside
		for _, err := fs.Lstat(commit, existing); err != nil && existing != "."; _, err = fs.Lstat(commit, existing) {
			existing = path.Dir(existing)
		}
		if existing == inside || isEmptyFolder(commit, existing) {
			found = append(found, existing)
		}
	}
	return outermost(found)
}

func isEmptyFolder(commit fs.FS, dir string) bool {
	folder, err := commit.Open(dir)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.(fs.ReadDirFile).ReadDir(1)
	return len(entries) == 0
}

// outermost sorts the paths, and leaves out those that lie in another.
func outermost(paths []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(paths)))
	return slices.DeleteFunc(slices.Clone(sorted), func(inside string) bool {
		for inside != "." {
			inside = path.Dir(inside)
			if _, isListed := slices.BinarySearch(sorted, inside); isListed {
				return true
			}
		}
		return false
	})
}

// coarsened puts folders in place of the deepest paths, until they are few enough.
func coarsened(paths []string, limit int) []string {
	for len(paths) > limit {
		deepest := 0
		for _, inside := range paths {
			deepest = max(deepest, strings.Count(inside, "/"))
		}
		for i, inside := range paths {
			if strings.Count(inside, "/") == deepest {
				paths[i] = path.Dir(inside)
			}
		}
		paths = outermost(paths)
	}
	return paths
}

// Unwatched returns a path that was accessed and that the watched paths do not cover, or "".
// What lies in Terragrunt's copy comes from elsewhere, though the copy is in the unit's folder.
func Unwatched(accessed, watched []string) string {
	for _, inside := range accessed {
		if !withinAny(inside, watched) || strings.Contains("/"+inside, "/"+tfconfig.CacheDir+"/") {
			return inside
		}
	}
	return ""
}
