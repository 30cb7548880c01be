//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// testScaleToZero runs its parts in order, since each needs the whole system asleep. No ping helps them along.
func (c *cluster) testScaleToZero(t *testing.T, broker *eventing) {
	pushed, rotated, gated := c.newStory(t, "push"), c.newStory(t, "rotation"), c.newStory(t, "approval")
	pushed.begin(t, moduleOf(`"one"`))
	rotated.beginWithSecret(t, "old")
	gated.begin(t, moduleOf(`"reviewed"`), func(spec *api.WorkspaceSpec) { spec.AutoApply = new(false) })
	pushed.awaitApplied(t, "one")
	rotated.awaitApplied(t, "old")
	gated.await(t, api.ReasonPlanSucceeded)
	broker.awaitIdle(t)
	c.awaitRest(t)

	t.Run("pings and forged events cause no write and no event", func(t *testing.T) {
		written, seen := len(writes(t)), len(broker.events())
		require.Positive(t, written, "the audit log works")
		broker.ping(t)
		gated.forgeEvents(t)
		broker.awaitIdle(t)
		c.awaitZero(t)
		assert.Empty(t, writes(t)[written:])
		for _, e := range broker.events()[seen:] {
			assert.Equal(t, host.TypePing, e.Type(), e.Subject())
		}
	})

	t.Run("a push wakes the functions, and its apply outlives them", func(t *testing.T) {
		c.awaitZero(t)
		commit := pushed.push(t, map[string]string{"main.tf": pushed.slowModule(`"two"`)})
		assert.NotEmpty(t, c.functionPods(t, routes.Webhook))
		pod := pushed.awaitGate(t)
		assert.Positive(t, jobsCreatedBy(t, routes.GitPush, pushed.namespace), "gitpush starts the plan itself")
		c.awaitZero(t)
		status := pushed.finishSlowApply(t, pod, "two")
		assert.Equal(t, commit, status.ObservedRevision)
		assert.Equal(t, api.TriggerRevision, status.CurrentRunTrigger)
		broker.awaitAnnouncements(t, status.CurrentRunID, events.TypeRunStarted, events.TypeRunApplied)
	})

	t.Run("a rotation wakes variableset, and the kubelet delivers the value as it is", func(t *testing.T) {
		const value = "new $(HOME) $$ $$(HOME) \"é\"\nsecond line\n"
		c.awaitZero(t)
		jobs := jobsCreatedBy(t, routes.VariableSet, rotated.namespace)
		require.NoError(t, c.client.Update(background,
			&corev1.Secret{ObjectMeta: rotated.meta("database"), StringData: map[string]string{"password": value}}))
		assert.Equal(t, api.TriggerVariables, rotated.awaitApplied(t, value).CurrentRunTrigger)
		assert.Greater(t, jobsCreatedBy(t, routes.VariableSet, rotated.namespace), jobs)
		var outputs corev1.Secret
		require.NoError(t, c.client.Get(background, rotated.namespace, workspaceName+"-outputs", &outputs))
		assert.Equal(t, inlineValue, string(outputs.Data["inline"]))
	})

	t.Run("kubectl annotate releases an apply from zero pods", func(t *testing.T) {
		c.awaitZero(t)
		require.Empty(t, gated.applyPods(t))
		waiting := gated.workspace(t).Status.AwaitingApproval.RunID
		output, err := exec.Command("sh", "-c", fmt.Sprintf(`kubectl -n %[1]s annotate workspace infra \
			magosproject.io/approved=$(kubectl -n %[1]s get workspace infra \
				-o jsonpath='{.status.awaitingApproval.runID}')`, gated.namespace)).CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Equal(t, waiting, gated.awaitApplied(t, "reviewed").CurrentRunID)
		broker.awaitAnnouncements(t, waiting, events.TypeRunAwaitingApproval, events.TypeRunApplied)
	})

	t.Run("a pull request is previewed from zero pods", func(t *testing.T) { c.testPreview(t, broker) })
	t.Run("a claim and its variant apply into separate states", func(t *testing.T) { c.testClaim(t, broker) })
}

// finishSlowApply opens the gate, and checks that the pod that waited there is the one that finishes.
func (s *story) finishSlowApply(t *testing.T, pod corev1.Pod, value string) api.WorkspaceStatus {
	t.Helper()
	require.Equal(t, api.PhaseApplying, s.workspace(t).Status.Phase)
	s.gate.open.Store(true)
	status := s.awaitApplied(t, value)
	assert.Equal(t, pod.Labels[api.LabelRunID], status.CurrentRunID)
	pods := s.applyPods(t)
	require.Equal(t, 1, len(pods))
	assert.Equal(t, pod.UID, pods[0].UID)
	return status
}

const inlineValue = "$(HOME) $$ $(PATH"

func (s *story) beginWithSecret(t *testing.T, password string) {
	s.create(t, &corev1.Secret{ObjectMeta: s.meta("database"), StringData: map[string]string{"password": password}})
	s.create(t, &api.VariableSet{ObjectMeta: s.meta("shared"), Spec: api.VariableSetSpec{Variables: []api.Variable{
		{
			Name: "password", ValueFrom: &api.VariableSource{
				SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: "database"}, Key: "password"},
			},
		},
		{Name: "inline", Value: new(inlineValue)},
	}}})
	module := moduleOf("var.password") +
		"variable \"password\" {}\nvariable \"inline\" {}\noutput \"inline\" { value = var.inline }\n"
	s.begin(t, module, func(spec *api.WorkspaceSpec) { spec.VariableSetRef = []api.NameRef{{Name: "shared"}} })
}

// awaitAnnouncements waits until the Broker has had these events about a run.
func (e *eventing) awaitAnnouncements(t *testing.T, runID string, types ...string) {
	t.Helper()
	eventually(t, "the run is announced", func(t *assert.CollectT) {
		var announced []string
		for _, sent := range e.events() {
			var run events.Run
			if json.Unmarshal(sent.Data(), &run) == nil && run.RunID == runID {
				announced = append(announced, sent.Type())
			}
		}
		assert.Subset(t, announced, types)
	})
}

const bucketClaim = `kind: TFWorkspaceClaim
name: bucket
providers:
  terraform:
    name: bucket
    policy: full-control
    source: Inline
    module: |
      variable "name" {}
      variable "region" {}
      resource "terraform_data" "bucket" { input = "${var.name} in ${var.region}" }
      output "value" { value = terraform_data.bucket.input }
    values: {name: %s, region: eu}
    variants:
      - name: dr
        overrides:
          values: {region: us}
`

func (c *cluster) testClaim(t *testing.T, broker *eventing) {
	s := c.newStory(t, "claim")
	expect := func(want map[string]string) {
		t.Helper()
		eventually(t, "the claim is applied", func(t *assert.CollectT) {
			var workspaces api.WorkspaceList
			require.NoError(t, c.client.List(background, kube.Query{Namespace: s.namespace}, &workspaces))
			outputs, lineages := map[string]string{}, map[string]bool{}
			for _, workspace := range workspaces.Items {
				require.Equal(t, api.PhaseApplied, workspace.Status.Phase, workspace.Status.Message)
				outputs[workspace.Annotations[api.AnnotationExternalName]] = s.output(t, workspace.Name)
				lineages[workspace.Status.State.Lineage] = true
			}
			assert.Equal(t, want, outputs)
			assert.Len(t, lineages, len(want))
		})
	}
	s.repo.Commit(map[string]string{"claims/bucket.yaml": fmt.Sprintf(bucketClaim, "data")})
	s.create(t, &api.ClaimSource{ObjectMeta: s.meta("claims"), Spec: api.ClaimSourceSpec{
		RepoURL: s.repoURL, TargetRevision: "main", Path: "claims", ProjectRef: api.NameRef{Name: "platform"},
		Terraform: openTofu,
	}})
	expect(map[string]string{"bucket": "data in eu", "bucket-dr": "data in us"})
	s.push(t, map[string]string{"claims/bucket.yaml": fmt.Sprintf(bucketClaim, "logs")})
	expect(map[string]string{"bucket": "logs in eu", "bucket-dr": "logs in us"})
	broker.awaitIdle(t)
}
