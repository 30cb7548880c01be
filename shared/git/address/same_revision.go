package address

import (
	"slices"
	"strings"
)

// Head is the revision that stands for a repository's default branch.
const Head = "HEAD"

// SameRevision reports two names for one revision of a repository. defaultRef is the ref that its HEAD names. While
// that is empty, HEAD is only itself.
func SameRevision(a, b, defaultRef string) bool {
	meanings := func(revision string) []string {
		switch {
		case IsCommit(revision):
			return []string{strings.ToLower(revision)}
		case revision == Head && defaultRef != "":
			return []string{defaultRef}
		default:
			return RefNames(revision)
		}
	}
	return slices.ContainsFunc(meanings(a), func(name string) bool { return slices.Contains(meanings(b), name) })
}

// DependsOnDefaultRef reports two revisions that are the same only if HEAD names the right branch.
func DependsOnDefaultRef(a, b string) bool {
	if b == Head {
		a, b = b, a
	}
	mayBeBranch := func(name string) bool { return strings.HasPrefix(name, "refs/heads/") }
	return a == Head && slices.ContainsFunc(RefNames(b), mayBeBranch)
}
