package release

import (
	"fmt"
	"os/exec"
)

const gitProgram = "/usr/bin/git"

// Git is the layer that merging needs: git's main program, with no shell and nothing that reaches a network.
func Git() (Files, error) {
	version, err := exec.Command(gitProgram, "version").Output()
	if err != nil {
		return nil, fmt.Errorf("run %s (build on Debian or Ubuntu, with git installed): %w", gitProgram, err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(string(version), "git version %d.%d", &major, &minor); err != nil || major*100+minor < 238 {
		return nil, fmt.Errorf("merging needs git 2.38 or later, as in Debian 12, and %s is %q", gitProgram, version)
	}
	return debianProgram("git", gitProgram)
}
