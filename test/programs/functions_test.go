package programs_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// recording is a request that Knative's own ApiServerSource adapter sent.
type recording struct {
	Headers map[string]string
	Body    json.RawMessage
}

func recordings(t *testing.T, pattern string) (found []recording) {
	files, _ := filepath.Glob(
		filepath.Join(testtools.Root(t), "internal", "standalone", "relay", "testdata", "apiserver-"+pattern+".json"))
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var r recording
		require.NoError(t, json.Unmarshal(content, &r))
		found = append(found, r)
	}
	return found
}

// replay requires the answer that a Broker takes for success.
func replay(t *testing.T, to *program.Program, pattern string) {
	t.Helper()
	for _, r := range recordings(t, pattern) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, to.URL(), bytes.NewReader(r.Body))
		require.NoError(t, err)
		for name, value := range r.Headers {
			request.Header.Set(name, value)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		require.Equal(t, 2, response.StatusCode/100, "%s %s", r.Headers["Ce-Type"], r.Headers["Ce-Subject"])
		require.Empty(t, body)
	}
}

// No relay runs here, so each change is the work of the one function that was just called.
func TestEachFunctionsProgramWorksFromRecordedEvents(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	var recorded api.Workspace
	require.NoError(t, json.Unmarshal(recordings(t, "resource-workspace-add")[0].Body, &recorded))
	h.Namespace = recorded.Namespace
	require.NoError(t, h.Client.Create(t.Context(), &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: h.Namespace, Labels: map[string]string{"recorded": "true"}},
	}))

	functions := map[string]*program.Program{}
	for _, name := range routes.Functions {
		env := []string{
			"PORT=0", "MAGOS_BIND_ADDRESS=127.0.0.1", "KUBECONFIG=" + h.KubeconfigFor(h.AsFunction(name)),
			"MAGOS_TOOL_DIR=" + h.Settings.ToolDir, "MAGOS_NAMESPACE_SELECTOR=recorded=true", program.NoDriftChecks,
		}
		if name == routes.Webhook {
			env = append(env, "K_SINK="+functions[routes.GitPush].URL())
		}
		functions[name] = start(t, "./cmd/functions/"+name, env)
	}
	replayAll := func() {
		for _, trigger := range routes.Triggers {
			replay(t, functions[trigger.Function], "*")
		}
	}
	t.Log("events about objects that do not exist")
	replayAll()

	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{
		"main.tf": "variable \"password\" {}\noutput \"size\" { value = length(var.password) }",
	})
	secret := &corev1.Secret{
		ObjectMeta: h.Meta(recordings(t, "reference-secret-add")[0].Headers["Ce-Name"]),
		StringData: map[string]string{"password": "seven77"},
	}
	set := &api.VariableSet{ObjectMeta: h.Meta("set"), Spec: api.VariableSetSpec{Variables: []api.Variable{{
		Name: "password", ValueFrom: &api.VariableSource{
			SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: secret.Name}, Key: "password"},
		},
	}}}}
	workspace := inline(h, recorded.Name, recorded.Spec.ProjectRef.Name, "")
	workspace.Spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main"}
	workspace.Spec.AutoApply, workspace.Spec.VariableSetRef = new(false), []api.NameRef{{Name: set.Name}}
	project := &api.Project{ObjectMeta: h.Meta(recorded.Spec.ProjectRef.Name)}
	h.Create(secret, set, project)
	phase := func() api.Phase {
		h.Get(workspace.Name, workspace)
		return workspace.Status.Phase
	}
	awaitJob := func(jobType string) {
		job := names.Job(names.Run(workspace.Name, workspace.Status.CurrentRunID), jobType)
		harness.Await(h, job, "to complete", func(j *batchv1.Job) bool { return j.Status.CompletionTime != nil })
	}

	t.Log("variableset resolves the Secret")
	replay(t, functions[routes.VariableSet], "reference-secret-add")
	h.Get(set.Name, set)
	require.EqualValues(t, 1, set.Status.ResolvedVariables)

	t.Log("project grants its member")
	h.Create(workspace)
	replay(t, functions[routes.Project], "resource-workspace-add")
	h.Get(workspace.Name, workspace)
	require.Equal(t, "true", workspace.Annotations[api.AnnotationExecutionAllowed])

	t.Log("workspace plans")
	replay(t, functions[routes.Workspace], "reference-workspace-add")
	require.Equal(t, api.PhasePlanning, phase())
	awaitJob(names.JobPlan)
	replay(t, functions[routes.Workspace], "reference-workspace-update")
	require.Equal(t, api.PhasePlanned, phase())

	t.Log("approval applies")
	h.Edit(workspace, func() { workspace.Annotations[api.AnnotationApproved] = workspace.Status.CurrentRunID })
	replay(t, functions[routes.Approval], "reference-workspace-update")
	require.Equal(t, api.PhaseApplying, phase())
	awaitJob(names.JobApply)

	t.Log("schedule's sweep makes up for the Job's lost event")
	require.NoError(t, relay.Post(nil, functions[routes.Schedule].URL())(t.Context(),
		relay.PingEvent(h.Settings.SystemNamespace, routes.Pings[1])))
	require.Equal(t, api.PhaseApplied, phase())
	h.AwaitOutput(workspace.Name, "size", "7")

	t.Log("stale events about objects that do exist change nothing")
	replayAll()
	require.Equal(t, api.PhaseApplied, phase())
	require.EqualValues(t, 1, workspace.Status.Run.Number)

	t.Log("webhook hands a push to gitpush")
	h.WebhookURL = functions[routes.Webhook].URL()
	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"more.tf": `output "more" { value = 1 }`}))
	require.Equal(t, api.PhasePlanning, phase())
	assert.EqualValues(t, "revision", workspace.Status.CurrentRunTrigger)

	t.Log("claim renders a ClaimSource")
	repo.Commit(map[string]string{
		"claims/a.yaml": "kind: TFWorkspaceClaim\nname: a\nproviders:\n  terraform: {name: a, source: Inline, " +
			"module: 'locals {}'}\n",
	})
	source := &api.ClaimSource{ObjectMeta: h.Meta("claims"), Spec: api.ClaimSourceSpec{
		RepoURL: repo.URL, TargetRevision: "main", Path: "claims", ProjectRef: workspace.Spec.ProjectRef,
		Terraform: workspace.Spec.Terraform,
	}}
	h.Create(source)
	require.NoError(t, relay.Post(nil, functions[routes.Claim].URL())(t.Context(),
		h.Event("references", "add", source)))
	var rendered api.WorkspaceList
	h.List(api.LabelClaimSource, &rendered)
	assert.Len(t, rendered.Items, 1)

	for _, function := range functions {
		function.Signal(syscall.SIGTERM)
	}
	for name, function := range functions {
		assert.Zero(t, function.AwaitExit(), name)
	}
}
