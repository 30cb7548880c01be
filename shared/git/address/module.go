package address

import (
	"regexp"
	"strings"
)

var hostedShorthand = regexp.MustCompile(`^(?:github\.com|bitbucket\.org)/[^/]+/[^/]+`)

// OfModule returns the git repository that a module's address names, if it names one.
func OfModule(module string) (repository URL, isGit bool) {
	module, _, _ = strings.Cut(module, "?")
	module, isGit = strings.CutPrefix(module, "git::")
	scheme, rest, hasScheme := strings.Cut(module, "://")
	if !hasScheme {
		scheme, rest = "", module
	}
	rest, _, _ = strings.Cut(rest, "//")
	switch shorthand := hostedShorthand.FindString(rest); {
	case hasScheme:
		rest = scheme + "://" + rest
	case shorthand != "":
		rest, isGit = SchemeHTTPS+"://"+strings.TrimSuffix(shorthand, ".git")+".git", true
	default:
		isGit = isGit || strings.HasPrefix(rest, "git@")
	}
	repository, err := ParseURL(rest)
	return repository, isGit && err == nil && !repository.IsLocal()
}
