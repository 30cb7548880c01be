package programs_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestTwoReplicasOfServeApplyOnceAndOnlyWhereSelected(t *testing.T) {
	t.Parallel()
	h, unselected := harness.New(t), harness.New(t)
	h.Kubectl("label", "namespace", h.Namespace, "served=true")
	const module = `output "answer" { value = "one" }`
	// These exist before any replica does, so only the first sweep can find them.
	for _, namespace := range []*harness.H{unselected, h} {
		namespace.Create(&api.Project{ObjectMeta: namespace.Meta("p")}, inline(namespace, "w", "p", module))
	}

	record := h.Env("serve").Send
	sink := httptest.NewServer(
		host.Receive("sink", func(ctx context.Context, e event.Event) error { return record(ctx, e) }))
	t.Cleanup(sink.Close)
	env := []string{
		"K_SINK=" + sink.URL, "MAGOS_NAMESPACE_SELECTOR=served=true", "MAGOS_TOOL_DIR=" + h.Settings.ToolDir,
		program.NoDriftChecks,
	}
	var replicas []*program.Program
	for range 2 {
		replicas = append(replicas, start(t, "./cmd/magos", env, "serve", "--kubeconfig",
			h.KubeconfigFor(h.AsFunction("serve")), "--webhook-addr", "127.0.0.1:0"))
	}
	for _, replica := range replicas {
		h.Eventually("a healthy replica", func() bool {
			response, err := http.Get(replica.URL() + "/healthz")
			require.NoError(t, err)
			return response.Body.Close() == nil && response.StatusCode == http.StatusOK
		})
	}

	workspace := h.AwaitPhase("w", api.PhaseApplied)
	var jobs batchv1.JobList
	h.List("", &jobs)
	assert.Len(t, jobs.Items, 2)
	assert.EqualValues(t, 1, workspace.Status.Run.Number)

	assert.Zero(t, replicas[0].StopWith(syscall.SIGTERM))
	h.Edit(workspace, func() { workspace.Spec.Source.Inline.Files["main.tf"] = `output "answer" { value = "two" }` })
	h.AwaitPhase("w", api.PhaseApplied)
	h.AwaitOutput("w", "answer", "two")
	story.AwaitSent(h, events.TypeRunApplied, 2)
	story.AwaitSent(h, events.TypeRunStarted, 2)
	assert.Zero(t, replicas[1].StopWith(syscall.SIGTERM))

	unselected.Get("w", workspace)
	assert.Empty(t, workspace.Status.Phase)
	assert.Empty(t, workspace.Finalizers)
}
