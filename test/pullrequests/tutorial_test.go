package pullrequests_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// TestTheTutorial runs each block of commands, and does on the forge what the reader does in a browser.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	blocks := testtools.GuideBlocks(t, "tutorial.md", "sh")

	h, forge, home := harness.New(t), forges.NewGitea(t), t.TempDir()
	forge.Push("main", files{"network/main.tf": empty, ".opentofu-version": testtools.TofuVersion + "\n"})
	checkout := forge.Checkout()
	kubeconfig, err := os.ReadFile(h.Kubeconfig)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"kubeconfig": string(kubeconfig), "token": forge.Secret()["token"], "read-only": "CLOUD_KEY=only-reads",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(content+"\n"), 0o600))
	}
	for name, path := range map[string]string{
		"magos": testtools.Build(t, "./cmd/magos"), "kubectl": testtools.Path(t, "kubectl"),
	} {
		require.NoError(t, os.Symlink(path, filepath.Join(home, name)))
	}
	// These take the place of the first block, which the reader fills in.
	own := []string{
		"TEAM=" + h.Namespace + "-a", "FORGE=" + forge.Secret()["url"] + "/acme", "FORGE_TYPE=gitea",
		"TOKEN_FILE=" + filepath.Join(home, "token"), "HOOKS=" + h.WebhookURL, "ROOT=network", "WORKSPACE=network",
		"READ_ONLY_FILE=" + filepath.Join(home, "read-only"),
	}
	for _, variable := range own {
		name, _, _ := strings.Cut(variable, "=")
		require.Contains(t, blocks[0], name+"=")
	}
	next := func() string {
		t.Helper()
		blocks = blocks[1:]
		shell := exec.Command("bash", "-euo", "pipefail", "-c", blocks[0])
		shell.Dir = checkout
		shell.Env = append(own, "HOME="+home, "PATH="+home+":"+os.Getenv("PATH"), "KUBECONFIG="+home+"/kubeconfig")
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s\n%s", blocks[0], output)
		return string(output)
	}

	next()
	hook := regexp.MustCompile(`(?s)URL\W+(http\S+).*Secret\W+(\S+)`).FindStringSubmatch(next())
	require.NotNil(t, hook)
	forge.SendSignedHooksTo(hook[1], hook[2])
	assert.Regexp(t, `network.*NoChanges`, next())
	next()
	next()

	p := story.Pulls{H: h, Forge: forge}
	forge.Fetch("try-magos")
	number := forge.Open("try-magos")
	p.AwaitComment(number, "1 to create")
	assert.Contains(t, next(), "network")
	assert.Regexp(t, `(?s)"serviceAccountName": "read-only".*"name": "cloud-read-only"`,
		h.Kubectl("get", "runs", "-n", h.Namespace+"-a", "-l", "magosproject.io/pull-request", "-o", "json"))
	forge.Approve(number, forges.Reviewer)
	forge.Merge(number)
	p.AwaitComment(number, "Applied, by `forge:reviewer`")
	assert.Regexp(t, `(?s)hello.*forge:reviewer`, next())
	assert.Len(t, blocks, 1, "every block has run")
}
