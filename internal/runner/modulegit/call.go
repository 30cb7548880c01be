package modulegit

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// need is what a call of git needs of the working copy's repository.
type need int

const (
	needsNothing need = iota
	// needsPlace asks only where the working copy is.
	needsPlace
	// needsRemote asks only for its address.
	needsRemote
	needsHistory
	// needsNames lists the commit's files, and compares none of them.
	needsNames
)

var (
	standalone   = []string{"", "clone", "init", "version", "help", "credential", "check-ref-format"}
	readingNames = []string{"check-ignore", "check-attr", "fetch", "push"}
	placeOptions = regexp.MustCompile(`^--(show-(toplevel|prefix|cdup)|is-inside-work-tree|path-format=.*)$`)
	// namesOptions are those of ls-files that look at no file.
	namesOptions = regexp.MustCompile(`^([^-].*|--|-[zcs]+|--(cached|stage|full-name|error-unmatch|exclude-standard))$`)
)

// call is a command line of git's.
type call struct {
	// dir is where git will work, after -C.
	dir, command string
	args         []string
	// namesRepository is true when git is told where its repository is.
	namesRepository bool
}

func parseCall(dir string, args []string) call {
	c := call{dir: dir}
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		option, _, _ := strings.Cut(args[0], "=")
		switch option {
		case "--git-dir", "--work-tree", "--bare":
			c.namesRepository = true
		case "--version", "--help", "-v", "-h":
			return c
		}
		if len(args) > 1 && slices.Contains([]string{"-C", "-c", "--namespace", "--config-env"}, args[0]) {
			if args = args[1:]; option == "-C" && filepath.IsAbs(args[0]) {
				c.dir = args[0]
			} else if option == "-C" {
				c.dir += "/" + args[0] // Cleaning would undo a link before a "..".
			}
		}
	}
	if len(args) > 0 {
		c.command, c.args = args[0], args[1:]
	}
	return c
}

func (c call) has(words ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(words, arg) })
}

func (c call) hasOnly(pattern *regexp.Regexp) bool {
	return !slices.ContainsFunc(c.args, func(arg string) bool { return !pattern.MatchString(arg) })
}

// printsAddress reports a call whose answer the rewriting of addresses would change.
func (c call) printsAddress() bool {
	return c.command == "remote" && (c.has("get-url") || c.has("-v", "--verbose") && len(c.args) == 1) ||
		c.command == "ls-remote" && c.has("--get-url")
}

// readsOrigin reports a call that may ask the server.
func (c call) readsOrigin() bool {
	return slices.Contains([]string{"fetch", "ls-remote", "remote"}, c.command) && !c.printsAddress()
}

func (c call) need() need {
	namesAddress := slices.ContainsFunc(c.args, func(arg string) bool { return strings.Contains(arg, ":") })
	switch {
	case c.namesRepository, slices.Contains(standalone, c.command), c.command == "ls-remote" && namesAddress,
		c.command == "config" && c.has("--global", "--system", "--file", "-f"),
		c.command == "diff" && c.has("--no-index"):
		return needsNothing
	case c.command == "rev-parse" && c.hasOnly(placeOptions):
		return needsPlace
	case c.printsAddress(), c.command == "config" && c.has("remote.origin.url"):
		return needsRemote
	case c.command == "ls-files" && c.hasOnly(namesOptions), slices.Contains(readingNames, c.command):
		return needsNames
	}
	return needsHistory
}
