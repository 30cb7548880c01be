//go:build e2e

package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const (
	workspaceName = "infra"
	hookSecret    = "signing key"
)

// story is one namespace at the restricted Pod Security level, with a Project, a repository and a webhook.
type story struct {
	*cluster
	namespace string
	repo      *gitserver.Repo
	repoURL   string
	gate      *gate
}

// gate holds an apply for as long as a test wants.
type gate struct {
	url      string
	open     atomic.Bool
	knockers atomic.Int64
}

func (c *cluster) newStory(t *testing.T, name string) *story {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: name + "-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	require.NoError(t, c.client.Create(background, namespace))
	s := &story{cluster: c, namespace: namespace.Name, repo: gitserver.NewRepo(t), gate: &gate{}}
	git := c.serve(t, s.repo.Handler())
	s.repoURL = git.URL + strings.TrimPrefix(s.repo.URL, s.repo.Server.URL)
	s.gate.url = c.serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.gate.knockers.Add(1); !s.gate.open.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		s.repo.Handler().ServeHTTP(w, r)
	})).URL + strings.TrimPrefix(s.repo.URL, s.repo.Server.URL)

	t.Cleanup(func() {
		if t.Failed() {
			report, _ := exec.Command("kubectl", "-n", s.namespace, "get", "workspaces,runs,pods", "-o",
				"wide").CombinedOutput()
			t.Logf("%s", report)
		}
		assert.NoError(t, c.client.Delete(background, namespace))
	})
	s.create(t, &api.Project{ObjectMeta: s.meta("platform")})
	s.create(t, &corev1.Secret{
		ObjectMeta: s.meta(api.WebhookSecretName), StringData: map[string]string{"current": hookSecret},
	})
	return s
}

func (s *story) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s *story) create(t *testing.T, object kube.Object) {
	t.Helper()
	require.NoError(t, s.client.Create(background, object))
}

var openTofu = api.Terraform{Engine: "opentofu", Version: testtools.TofuVersion}

// begin commits a module and creates its Workspace, which has no drift check while the tests run.
func (s *story) begin(t *testing.T, module string, edits ...func(*api.WorkspaceSpec)) {
	s.repo.Commit(map[string]string{"main.tf": module})
	workspace := &api.Workspace{ObjectMeta: s.meta(workspaceName), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "platform"},
		Source:     api.Source{RepoURL: s.repoURL, TargetRevision: "main"},
		Terraform:  openTofu,
		// Small, so that all the stories fit on two cores at once.
		Pod: &api.PodOverrides{Resources: &corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceEphemeralStorage: resource.MustParse("200Mi")},
		}},
	}}
	workspace.Annotations = map[string]string{api.AnnotationReconcileInterval: "8760h"}
	for _, edit := range edits {
		edit(&workspace.Spec)
	}
	s.create(t, workspace)
}

// moduleOf keeps a value in one resource and shows it as the output "value".
func moduleOf(expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"first\" { input = %s }\noutput \"value\" { value = "+
		"terraform_data.first.input }\n", expression)
}

// slowModule creates one resource, and then a second whose creation lasts until the gate opens.
func (s *story) slowModule(expression string) string {
	return moduleOf(expression) + fmt.Sprintf(`
resource "terraform_data" "slow" {
  depends_on = [terraform_data.first]
  provisioner "local-exec" { command = "until git ls-remote %s 2>/dev/null; do sleep 1; done" }
}`, s.gate.url)
}

// push commits files and tells the webhook, as GitHub would.
func (s *story) push(t *testing.T, files map[string]string) (commit string) {
	commit = s.repo.Commit(files)
	body := fmt.Sprintf(`{"ref": "refs/heads/main", "after": %q, "repository": {"clone_url": %q}}`, commit, s.repoURL)
	signature := hmac.New(sha256.New, []byte(hookSecret))
	signature.Write([]byte(body))
	request, err := http.NewRequest(http.MethodPost, s.webhookURL+"/hooks/"+s.namespace, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", "push")
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, 2, response.StatusCode/100, response.Status)
	return commit
}

func (s *story) workspace(t require.TestingT) *api.Workspace {
	var workspace api.Workspace
	require.NoError(t, s.client.Get(background, s.namespace, workspaceName, &workspace))
	return &workspace
}

// await waits for the Workspace to give a reason, and returns its status at that moment.
func (s *story) await(t *testing.T, reason string) (status api.WorkspaceStatus) {
	t.Helper()
	eventually(t, "the Workspace says "+reason, func(t *assert.CollectT) {
		status = s.workspace(t).Status
		assert.Equal(t, reason, status.Reason, status.Message)
	})
	return status
}

// awaitApplied waits until the Workspace has applied, and its output "value" is the given one.
func (s *story) awaitApplied(t *testing.T, value string) api.WorkspaceStatus {
	t.Helper()
	eventually(t, "the output is "+value, func(t *assert.CollectT) {
		assert.Equal(t, value, s.output(t, workspaceName))
	})
	return s.await(t, api.ReasonApplySucceeded)
}

func (s *story) output(t require.TestingT, workspace string) string {
	var outputs corev1.Secret
	require.NoError(t, s.client.Get(background, s.namespace, names.Outputs(workspace), &outputs))
	return string(outputs.Data["value"])
}

// awaitGate waits until the engine is in the middle of an apply, and returns its pod.
func (s *story) awaitGate(t *testing.T) corev1.Pod {
	t.Helper()
	var running []corev1.Pod
	eventually(t, "the apply waits at the gate", func(t *assert.CollectT) {
		assert.Positive(t, s.gate.knockers.Load())
		running = slices.DeleteFunc(s.applyPods(t), func(pod corev1.Pod) bool {
			return pod.Status.Phase != corev1.PodRunning
		})
		assert.Equal(t, 1, len(running))
	})
	return running[0]
}

func (s *story) applyPods(t require.TestingT) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, s.client.List(background,
		kube.Query{Namespace: s.namespace, Labels: api.LabelJobType + "=" + names.JobApply}, &pods))
	return pods.Items
}

func (s *story) annotate(t *testing.T, key, value string) {
	kubectl(t, "-n", s.namespace, "annotate", "--overwrite", "workspace", workspaceName, key+"="+value)
}
