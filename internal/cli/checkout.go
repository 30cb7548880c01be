package cli

import (
	"context"
	"os/exec"
	"strings"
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
