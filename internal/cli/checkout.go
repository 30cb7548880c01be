package cli

import (
	"context"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

// askGit gives nothing where git cannot tell, as outside a repository.
func askGit(ctx context.Context, dir string, args ...string) string {
	output, _ := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
	return strings.TrimSuffix(string(output), "\n")
}

// ignoredIn reports the files and folders of a checkout that are not in its repository.
func ignoredIn(ctx context.Context, dir string) func(name string) bool {
	ignored := map[string]bool{}
	listed := askGit(ctx, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.SplitSeq(listed, "\x00") {
		ignored[strings.TrimSuffix(name, "/")] = true
	}
	return func(name string) bool { return ignored[name] }
}

// withSlashes spells patterns as a repository does, where the system's separator is another.
func withSlashes(lists ...[]string) {
	for _, patterns := range lists {
		for i := range patterns {
			patterns[i] = filepath.ToSlash(patterns[i])
		}
	}
}

// tracked gives what ls-files says of each file under a folder, or under a file's folder, by its path on this machine.
func tracked(ctx context.Context, dir string, args ...string) iter.Seq2[string, string] {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	return func(yield func(name, facts string) bool) {
		for entry := range strings.SplitSeq(askGit(ctx, dir, append([]string{"ls-files", "-z"}, args...)...), "\x00") {
			if facts, name, found := strings.Cut(entry, "\t"); found && !yield(filepath.Join(dir, name), facts) {
				return
			}
		}
	}
}

// warnOfFlatLinks is for git on Windows, which by default writes a link as a file that holds the target's name.
func warnOfFlatLinks(ctx context.Context, stderr io.Writer, dir string) {
	for name, facts := range tracked(ctx, dir, "--stage") {
		if !strings.HasPrefix(facts, "120000 ") {
			continue
		}
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
			newPrinter(stderr).say(yellow, "warning: %s is a link in git and a plain file here, so what links lead to "+
				"is missed. Clone with git clone -c core.symlinks=true.", explain.Line(name))
			return
		}
	}
}

// warnOfLineEnds is for git on Windows too. A module's files are rendered as they are, and a heredoc keeps its CRs.
func warnOfLineEnds(ctx context.Context, stderr io.Writer, dir string) {
	for name, facts := range tracked(ctx, dir, "--eol", "--", "*.tf", "*.tofu") {
		if strings.HasPrefix(facts, "i/lf ") && strings.Contains(facts, " w/crlf ") {
			newPrinter(stderr).say(yellow, "warning: %s has LF in git and CRLF here, which changes the value of a "+
				"heredoc. Clone with git clone -c core.autocrlf=false.", explain.Line(name))
			return
		}
	}
}
