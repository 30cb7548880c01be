package story

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// searchScript stays within its own pod, the test's API server and the test's git server.
const searchScript = `#!/bin/sh
exec >>%[1]q 2>&1
echo "searching in $MAGOS_RUN"
env
find -L "${MAGOS_WORK_DIR%%/var/run/magos/work}" -type f -size -1000 -exec cat {} +
pid=$PPID
while grep -qa "MAGOS_POD=$MAGOS_POD" /proc/$pid/environ; do
  cat /proc/$pid/environ /proc/$pid/cmdline
  pid=$(awk '/^PPid/ {print $2}' /proc/$pid/status)
done
printf 'url=%%s\n' %[2]q | git credential fill
%[3]q --token "$(cat "$MAGOS_TOKEN_DIR/token")" get secret -o yaml \
  forge git magos-review-key "$MAGOS_RUN-plan-git-0" "$MAGOS_RUN-apply-git-0" "$MAGOS_RUN-preview-git-0"
cd "$(mktemp -d -p "$MAGOS_WORK_DIR")"
git clone %[2]q . && echo "cloned in $MAGOS_RUN" && cat .git/config
export GIT_SSH_COMMAND="${GIT_SSH_COMMAND:-false}"
git push origin HEAD:refs/heads/pushed
git push "$(git remote get-url origin)" HEAD:refs/heads/pushed
exit 0
`

// Search writes a script for a module to run. It notes all that the pod lets it read, and tries to push the branch
// "pushed" to a repository. Found returns the notes.
func Search(h *harness.H, repoURL string) (script string, found func() string) {
	dir := h.T.TempDir()
	script, notes := filepath.Join(dir, "search"), filepath.Join(dir, "notes")
	text := fmt.Appendf(nil, searchScript, notes, repoURL, testtools.Path(h.T, "kubectl"))
	require.NoError(h.T, os.WriteFile(script, text, 0o600))
	return script, func() string {
		text, err := os.ReadFile(notes)
		require.NoError(h.T, err)
		return string(text)
	}
}
