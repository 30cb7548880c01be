package runs_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestWebhookSetUpAndRotation(t *testing.T) {
	f := newShell(t)
	first := decoded[operate.Webhook](f, "webhook --url "+f.WebhookURL+"/")
	accepts := func(secret string) bool {
		request, err := http.NewRequest(http.MethodPost, first.URL, strings.NewReader("{}"))
		require.NoError(t, err)
		request.Header = http.Header{"X-Gitlab-Event": {"Issue Hook"}, "X-Gitlab-Token": {secret}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode == http.StatusOK
	}
	assert.True(t, accepts(first.NewSecret))
	assert.False(t, accepts("wrong"))

	again := f.magos("webhook")
	assert.Contains(t, again, "Already set")
	assert.NotContains(t, again, first.NewSecret)

	rotated := f.magos("webhook --rotate")
	second := regexp.MustCompile(`Secret +(\w+)`).FindStringSubmatch(rotated)[1]
	assert.True(t, accepts(first.NewSecret) && accepts(second))
	f.Kubectl("patch", "secret", api.WebhookSecretName, "-p",
		regexp.MustCompile(`-p '(.*)'`).FindStringSubmatch(rotated)[1])
	assert.False(t, accepts(first.NewSecret))
	assert.True(t, accepts(second))
	assert.Contains(t, f.exits(1, "webhook --url hooks.example.com"), "must look like")
}

func TestCheck(t *testing.T) {
	f := newShell(t)
	grades := map[string]operate.Grade{}
	for _, finding := range decoded[[]operate.Finding](f, "check --probe --timeout "+harness.Timeout.String()) {
		grades[finding.Check] = finding.Grade
	}
	assert.Equal(t, map[string]operate.Grade{
		"API server": "pass", "CRDs": "pass", "Functions": "warn", "Functions' rights": "pass",
		"Approval policy": "pass", "Run policy": "pass",
		"Policy checks": "pass", "Webhook secret": "warn", "Workspaces": "pass", "Events": "pass",
		"Notifications": "pass", "Pull requests": "pass", "Previews' credentials": "pass",
		"Named workspaces": "pass",
	}, grades)
	f.Eventually("the probe to go", func() bool {
		return !strings.Contains(f.Kubectl("get", "projects"), "magos-check")
	})
	assert.Regexp(t, `Functions' rights +unknown`, f.asReader().magos("check"))
	noCluster := httptest.NewServer(http.NotFoundHandler())
	defer noCluster.Close()
	assert.Contains(t, f.exits(2, "check --server "+noCluster.URL), "check the kubeconfig")

	t.Log("an install whose pods never come up, and whose accounts have no rights")
	f.Kubectl("create", "deployment", "magos", "--image=none")
	f.Kubectl("label", "deployment", "magos", "app.kubernetes.io/part-of=magos")
	broken := f.exits(2, "check --system-namespace "+f.Namespace)
	assert.Contains(t, broken, "Deployment magos is not Available")
	assert.Contains(t, broken, "magos-workspace may not update workspaces")

	f.Drop(nil)
	assert.Contains(t, f.exits(2, "check --probe --timeout 1s"), "No function handled a new Project")
}

func TestItWorksAsAKubectlPluginWithCompletion(t *testing.T) {
	f := newShell(t)
	f.create("network", "", func(spec *api.WorkspaceSpec) { spec.Suspend = true })
	folder := t.TempDir()
	for _, name := range []string{"kubectl-magos", "kubectl_complete-magos"} {
		require.NoError(t, os.Symlink(f.program, filepath.Join(folder, name)))
	}
	kubectl := func(args ...string) string {
		command := exec.Command(f.Cluster.Kubectl, args...)
		command.Env = []string{"PATH=" + folder, "KUBECONFIG=" + f.Kubeconfig, "HOME=" + folder}
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	assert.Contains(t, kubectl("magos", "-n", f.Namespace, "list"), "network")
	assert.Contains(t, kubectl("magos", "why", "--help"), "kubectl magos why")
	assert.Contains(t, kubectl("__complete", "magos", "why", "-n", f.Namespace, "net"), "network\n")
	assert.Contains(t, f.magos("completion bash"), "bash completion")

	assert.Contains(t, f.exits(1, "list --as nobody"), `User "nobody" cannot list`)
	assert.Contains(t, f.exits(1, "list --context absent"), `"absent"`)
	assert.Contains(t, f.exits(1, "list -o wide"), "json or yaml")
	assert.Contains(t, f.exits(1, "why"), "name one Workspace")
	assert.Contains(t, f.exits(1, "why absent"), "has no Workspace absent")
}

func TestConsolePrintsALinkThatWorksOnce(t *testing.T) {
	console := newShell(t).start("console")
	link := regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(console.await("\n"))
	for _, want := range []int{http.StatusOK, http.StatusUnauthorized} {
		jar, err := cookiejar.New(nil)
		require.NoError(t, err)
		response, err := (&http.Client{Jar: jar}).Get(link)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode)
	}
	console.await("For another browser")
	assert.Zero(t, console.interrupt())
}
