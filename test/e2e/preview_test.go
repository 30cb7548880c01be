//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/forges"
)

func (c *cluster) testPreview(t *testing.T, broker *eventing) {
	s, forge := c.newStory(t, "preview"), forges.NewLocal(t, "github")
	forge.URL = c.serve(t, forge.Handler()).URL
	s.repo, s.repoURL = forge.Repo, forge.RepoURL()
	secret := &corev1.Secret{ObjectMeta: s.meta("forge"), StringData: forge.Secret()}
	secret.Labels = map[string]string{api.LabelSecretType: api.SecretTypeForge}
	s.create(t, secret)
	require.NoError(t, c.client.Update(background,
		&corev1.Secret{
			ObjectMeta: s.meta(api.WebhookSecretName), StringData: map[string]string{"key": forges.HookSecret},
		}))
	kubectl(t, "-n", s.namespace, "patch", "project", "platform", "--type=merge", "-p", `{"spec":{"pullRequests":{}}}`)
	s.begin(t, moduleOf(`"before"`))
	s.awaitApplied(t, "before")
	state, head := s.state(t), forge.Push("feature", map[string]string{"main.tf": moduleOf(`"after"`)})
	broker.awaitIdle(t)
	c.awaitZero(t)

	forge.SendHooksTo(c.webhookURL + "/hooks/" + s.namespace)
	number := forge.Open("feature")
	eventually(t, "the status is green", func(t *assert.CollectT) { assert.Equal(t, "success", forge.Status(head)) })
	require.Len(t, forge.Comments(number), 1)
	assert.Contains(t, forge.Comments(number)[0].Body, `input = "before" -> "after"`)
	assert.Positive(t, jobsCreatedBy(t, routes.PullRequest, s.namespace))
	assert.Equal(t, state, s.state(t))

	forge.Close(number)
	eventually(t, "its Previews go", func(t *assert.CollectT) {
		var previews api.PreviewList
		assert.NoError(t, c.client.List(background, kube.Query{Namespace: s.namespace}, &previews))
		assert.Empty(t, previews.Items)
	})
	broker.awaitIdle(t)
}
