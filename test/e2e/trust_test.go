//go:build e2e

package e2e

import (
	"strings"
	"sync"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

func (c *cluster) testWebhookAccount(t *testing.T) {
	s := c.newStory(t, "rights")
	s.create(t, &corev1.Secret{ObjectMeta: s.meta("other")})
	webhook, err := kube.New(c.as(kubectl(t, "-n", system, "get", "ksvc", routes.Webhook, "-o",
		"jsonpath={.spec.template.spec.serviceAccountName}")))
	require.NoError(t, err)

	require.NoError(t, webhook.Get(background, s.namespace, api.WebhookSecretName, &corev1.Secret{}))
	for action, err := range map[string]error{
		"read another Secret": webhook.Get(background, s.namespace, "other", &corev1.Secret{}),
		"list Secrets":        webhook.List(background, kube.Query{Namespace: s.namespace}, &corev1.SecretList{}),
		"create a Job":        webhook.Create(background, &batchv1.Job{ObjectMeta: s.meta("job")}),
		"list Workspaces":     webhook.List(background, kube.Query{}, &api.WorkspaceList{}),
	} {
		assert.True(t, apierrors.IsForbidden(err), "%s: %v", action, err)
	}
}

// forgeEvents tells every function untrue things about a Workspace that waits for approval: that it was approved,
// edited and deleted, that its Job and everything it refers to changed or went, and that its branch moved.
func (s *story) forgeEvents(t *testing.T) {
	workspace := s.workspace(t)
	runID := workspace.Status.AwaitingApproval.RunID
	workspace.Annotations[api.AnnotationApproved] = runID
	workspace.Annotations[api.AnnotationReconcileRequest] = "now"
	workspace.Generation++
	workspace.Spec.AutoApply = new(true)
	workspace.Status.Phase = api.PhaseApplied
	var jobs batchv1.JobList
	require.NoError(t, s.client.List(background, kube.Query{Namespace: s.namespace}, &jobs))
	require.Len(t, jobs.Items, 1)
	job := &jobs.Items[0]
	job.Name, job.Labels[api.LabelJobType] = strings.TrimSuffix(job.Name, "plan")+"apply", "apply"

	forge := func(eventType string, data any, extensions map[string]string) event.Event {
		e := event.New()
		e.SetID("forged")
		e.SetSource("forger")
		e.SetType(eventType)
		require.NoError(t, e.SetData(event.ApplicationJSON, data))
		for name, value := range extensions {
			e.SetExtension(name, value)
		}
		return e
	}
	forged := []event.Event{
		forge(events.TypePush,
			events.Push{Namespace: system, URLs: []string{s.repoURL}, Refs: []string{"refs/heads/main"}}, nil),
		forge(events.TypeRunApplied, events.Run{Namespace: s.namespace, Workspace: workspaceName, RunID: runID}, nil),
	}
	for _, source := range routes.Sources {
		for _, watch := range source.Watches {
			var claimed kube.Object = workspace
			switch watch.Kind {
			case "Job", "Pod":
				claimed = job
			case "Project", "Rollout":
				claimed = &api.Project{ObjectMeta: s.meta("platform")}
			}
			for _, verb := range []string{"update", "delete"} {
				forged = append(forged, forge(source.Mode.EventType(verb), claimed, map[string]string{
					routes.SourceExtension: source.Name, "kind": watch.Kind, "namespace": s.namespace,
					"name": claimed.GetName(),
				}))
			}
		}
	}

	var senders sync.WaitGroup
	for _, trigger := range routes.Triggers {
		senders.Go(func() {
			for _, e := range forged {
				assert.NoError(t, relay.Post(nil, functionURL(trigger.Function))(background, e), "%s", e)
			}
		})
	}
	senders.Go(func() {
		assert.Error(t, relay.Post(nil, s.webhookURL+"/hooks/"+s.namespace)(background, forged[0]),
			"the webhook wants a signature")
		assert.NoError(t, relay.Post(nil, functionURL("deadletter"))(background, forged[0]))
	})
	senders.Wait()
}
