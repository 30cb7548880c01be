package address

import (
	"fmt"
	"regexp"
	"strings"
)

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{7,40}$`)

// IsCommit reports whether a revision is a full commit ID, and so can never move.
func IsCommit(revision string) bool { return len(revision) == 40 && commitID.MatchString(revision) }

// MayBeCommit reports whether a revision looks like a full or abbreviated commit ID.
func MayBeCommit(revision string) bool { return commitID.MatchString(revision) }

// RefNames returns the full names of the refs that a revision may mean.
func RefNames(revision string) []string {
	switch {
	case IsCommit(revision):
		return nil
	case revision == "HEAD" || strings.HasPrefix(revision, "refs/"):
		return []string{revision}
	}
	return []string{"refs/heads/" + revision, "refs/tags/" + revision}
}

// Refs maps HEAD and the full names of refs to commits. An annotated tag maps to its commit.
type Refs map[string]string

// Resolve returns the commit of a branch, a tag, HEAD, a full ref name or a full commit ID.
// It refuses a name that is both a branch and a tag, or whoever may push the one could stand in for the other.
func (r Refs) Resolve(revision string) (string, error) {
	if IsCommit(revision) {
		return strings.ToLower(revision), nil
	}
	var commit string
	for _, name := range RefNames(revision) {
		if found, ok := r[name]; ok {
			if commit != "" && commit != found {
				return "", fmt.Errorf("%w: %q is both a branch and a tag; write refs/heads/%s or refs/tags/%[3]s",
					ErrAmbiguousRevision, revision, revision)
			}
			commit = found
		}
	}
	if commit == "" {
		return "", fmt.Errorf("%w: there is no branch, tag or commit %q; push it, or correct targetRevision",
			ErrRevisionNotFound, revision)
	}
	return commit, nil
}

// ShortRef gives main and refs/heads/main one spelling.
func ShortRef(revision string) string {
	for _, prefix := range []string{"refs/", "heads/", "tags/"} {
		revision = strings.TrimPrefix(revision, prefix)
	}
	return revision
}
