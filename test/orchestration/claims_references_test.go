package orchestration_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const echoModule = `
variable "in" { type = any }
resource "terraform_data" "it" { input = var.in }
output "echo" { value = jsonencode(var.in) }
`

func inline(h *harness.H, name, module, values string) *api.Workspace {
	workspace := story.Inline(h, name, module)
	workspace.Spec.Values = &runtime.RawExtension{Raw: []byte(values)}
	return workspace
}

func TestAConsumerFollowsOnlyTheOutputsItUses(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	h.Create(inline(h, "consumer", echoModule, `{"in": {
		"list": "${{ tfworkspace:producer:outputs.zones }}", "number": "${{ tfworkspace:producer:outputs.port }}",
			"text": "host:${{ tfworkspace:producer:outputs.port }}"}}`))
	require.Nil(t, awaitReason(h, "consumer", api.ReasonAwaitingDependency, "of producer: no Workspace").Status.Run)

	producer := inline(h, "producer", `
variable "port" { type = number }
variable "other" {}
output "port" { value = var.port }
output "zones" { value = ["a", "b"] }
output "other" { value = var.other }
`, `{"port": 80, "other": "one"}`)
	h.Create(producer)
	h.AwaitOutput("consumer", "echo", `{"list":["a","b"],"number":80,"text":"host:80"}`)

	h.Edit(producer, func() { producer.Spec.Values.Raw = []byte(`{"port": 80, "other": "two"}`) })
	h.AwaitOutput("producer", "other", "two")
	h.AwaitPhase("producer", api.PhaseApplied)
	h.Edit(producer, func() { producer.Spec.Values.Raw = []byte(`{"port": 443, "other": "two"}`) })
	h.AwaitOutput("consumer", "echo", `{"list":["a","b"],"number":443,"text":"host:443"}`)
	status := h.AwaitPhase("consumer", api.PhaseApplied).Status
	require.Equal(t, api.TriggerDependency, status.CurrentRunTrigger)
	require.EqualValues(t, 2, status.Run.Number, "the other output started no run")
}

func TestSensitiveValuesStayInSecrets(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	password := story.Secret(h, "db", "password", "first-hunter2")
	h.Create(
		inline(h, "producer", `
variable "in" {}
output "token" {
  value     = "${strrev(var.in)}-token"
  sensitive = true
}`, `{"in": "${{ secret:db.password }}"}`),
		// This module does not mark the value, so hiding it is left to the product.
		inline(h, "consumer", echoModule, `{"in": "Bearer ${{ tfworkspace:producer:outputs.token }}"}`))
	awaitReason(h, "producer", api.ReasonUnresolvedVariables, "db")

	h.Create(password)
	h.AwaitOutput("consumer", "echo", `"Bearer 2retnuh-tsrif-token"`)
	h.Edit(password, func() { password.Data["password"] = []byte("second-hunter2") })
	h.AwaitOutput("consumer", "echo", `"Bearer 2retnuh-dnoces-token"`)
	h.AwaitPhase("consumer", api.PhaseApplied)

	visible := h.Kubectl("get", "workspaces,runs,jobs,pods,configmaps,events", "-o", "json")
	var runs api.RunList
	h.List("", &runs)
	for _, run := range runs.Items {
		require.NotNil(t, run.Status.Apply, run.Name)
		for _, stored := range []*api.Artifact{run.Status.ReadablePlan, run.Status.Plan.Log, run.Status.Apply.Log} {
			text, err := artifact.Read(t.Context(), h.Client, h.Namespace, artifact.ReadablePlan, stored)
			require.NoError(t, err)
			visible += string(text)
		}
	}
	require.Contains(t, visible, "terraform_data.it")
	for _, secret := range []string{"hunter2", "2retnuh"} {
		require.NotContains(t, visible, secret)
		require.Empty(t, h.Logs(secret))
	}
}

func TestACycleIsNamedAndEndsWhenItIsBroken(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	f := follow(h, map[string]string{
		"claims/main.tf": echoModule,
		"claims/a.yaml":  claimFile("a", "tfStateKey: "+keyA, "values:", "  in: ${{ tfworkspace:b:outputs.echo }}"),
		"claims/b.yaml":  claimFile("b", "tfStateKey: "+keyB, "values:", "  in: ${{ tfworkspace:a:outputs.echo }}"),
	})
	awaitReason(h, "a-"+keyA, api.ReasonDependencyCycle, "a -> b -> a")
	awaitReason(h, "b-"+keyB, api.ReasonDependencyCycle, "b -> a -> b")

	f.push(f.repo.Commit(map[string]string{"claims/b.yaml": claimFile("b", "tfStateKey: "+keyB, "values: {in: 1}")}))
	h.AwaitOutput("a-"+keyA, "echo", `"1"`)
}
