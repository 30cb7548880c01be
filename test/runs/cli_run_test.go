package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func TestFromAWaitingPlanToItsOutputs(t *testing.T) {
	f := newShell(t)
	assert.Contains(t, f.magos("list"), "No Workspace matches")
	watch := f.start("list --watch")
	watch.await("NAME")
	gate := filepath.Join(t.TempDir(), "open")
	f.create("app", fmt.Sprintf(`
		resource "terraform_data" "first" {
		  input = "hello"
		  provisioner "local-exec" { command = "echo at the gate; until test -e %s; do sleep 0.1; done" }
		}
		output "greeting" { value = "hello" }
		output "ports" { value = [80, 443] }
		output "password" {
		  value     = "correct-horse"
		  sensitive = true
		}`, gate), gated)
	run := f.reach("app", api.ReasonPlanSucceeded)
	watch.await("approval")

	assert.Regexp(t, `app +project +approval +PlanSucceeded +`+run, f.magos("list --state approval --project project"))
	assert.Contains(t, f.magos("list -A -o yaml"), "runID: "+run)
	assert.Empty(t, decoded[[]any](f, "list --state failed"))
	assert.Contains(t, f.magos("why app"), "magos approve app --run "+run+" -n "+f.Namespace)
	plan := f.magos("plan app")
	assert.Contains(t, plan, `+ terraform_data.first  (create)`)
	assert.Contains(t, plan, `+ input = "hello"`)
	assert.NotContains(t, plan+f.magos("plan app -o json"), "correct-horse")

	t.Log("nothing is approved by accident")
	assert.Contains(t, f.exits(1, "approve app"), "add --run "+run)
	assert.Contains(t, f.exits(1, "approve app --run r1-0000000000"), "run "+run+" is, so read that plan first")
	assert.Contains(t, f.asReader().exits(1, "approve app --run "+run), "reader may not approve")

	t.Log("progress is live")
	approve := f.start("approve app --wait --run " + run)
	approve.await("(local-exec): at the gate")
	logs := f.start("logs app --follow")
	logs.await("(local-exec): at the gate")
	assert.Contains(t, f.magos("logs app --phase apply"), "at the gate")
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	assert.Zero(t, approve.wait())
	approve.await("Applied: 1 to create")
	assert.Zero(t, logs.wait())
	logs.await("Apply complete")
	watch.await("ApplySucceeded")
	assert.Equal(t, 130, watch.interrupt())

	assert.Regexp(t, `greeting +hello\npassword +\(sensitive value\)\nports +\[80,443\]`, f.magos("outputs app"))
	assert.NotContains(t, f.magos("outputs app -o json"), "correct-horse")
	assert.Equal(t, []int{80, 443}, decoded[[]int](f, "outputs app ports"))
	assert.Contains(t, f.exits(1, "outputs app password"), "--show-sensitive")
	assert.Equal(t, "correct-horse\n", f.magos("outputs app password --show-sensitive"))
	// An output that has just become sensitive is in the Secret before the status says so.
	f.Kubectl("patch", "workspace", "app", "--subresource=status", "--type=json", "-p",
		`[{"op": "remove", "path": "/status/outputs/1/sensitive"}]`)
	assert.NotContains(t, f.magos("outputs app"), "correct-horse")

	t.Log("logs outlive their pods")
	assert.Contains(t, f.magos("reconcile app --wait"), "No changes.")
	f.Eventually("the first run's pods to go", func() bool {
		var pods corev1.PodList
		f.List(api.LabelRunID+"="+run, &pods)
		return len(pods.Items) == 0
	})
	assert.Regexp(t, `(?s)Plan: 1 to add.*Apply complete`, f.magos("logs app --run "+run))
	assert.Regexp(t, `(?s)No changes +Someone asked for a run.*`+run+
		` .* Applied +The Workspace was created +\S+ +1 to create`, f.magos("runs app"))
	assert.Contains(t, f.exits(1, "logs app --run r9-0000000000"), "has no run")
}

func TestRejectingSuspendingAndExitStatuses(t *testing.T) {
	f := newShell(t)
	f.create("app", oneResource, gated)
	f.reach("app", api.ReasonPlanSucceeded)
	assert.Zero(t, f.try("yes\r\n", "reject", "app").status)
	again := f.why("app", api.ReasonPlanRejected).Commands[0]
	assert.Contains(t, f.exits(3, again), "Needs approval")

	f.magos("suspend app")
	assert.Contains(t, f.exits(1, "reconcile app"), "resume it first")
	assert.Regexp(t, `(?s)whenever someone resumes it.*Type yes`, f.try("no\n", "approve", "app").stdout)
	assert.Regexp(t, `(?s)whenever someone resumes it.*Approved`,
		f.magos("approve app --run "+f.reach("app", api.ReasonPlanSucceeded)))
	assert.Regexp(t, `(?s)has been approved, and resuming applies it.*Resumed`,
		f.magos(f.why("app", api.ReasonSuspended).Commands[0]))
	f.reach("app", api.ReasonApplySucceeded)

	f.addFile("app", "broken.tf", `resource "terraform_data" "second" { nonsense = 1 }`)
	failed := f.why("app", api.ReasonPlanFailed)
	assert.Equal(t, explain.Failed, failed.State)
	assert.Equal(t, "The spec or a ProviderConfig changed", failed.LastRun.Cause)
	assert.Contains(t, failed.Next, "A retry is due")
	assert.Contains(t, f.magos(failed.Commands[0]), "nonsense")
	assert.Contains(t, f.exits(2, failed.Commands[1]), "nonsense")
	assert.Contains(t, f.exits(1, "plan app"), "has no plan")
}

func TestAGroupIsApprovedOnlyAsItWasShown(t *testing.T) {
	f := newShell(t)
	assert.Contains(t, f.magos("approvals"), "No plan waits")
	f.create("east", oneResource, gated)
	f.create("odd", `resource "terraform_data" "other" {}`, gated)
	f.reach("east", api.ReasonPlanSucceeded)
	odd := f.reach("odd", api.ReasonPlanSucceeded)
	before := decoded[[]explain.Group](f, "approvals")[0]
	require.Equal(t, "east", before.Members[0].Name)

	f.create("west", oneResource, gated)
	f.reach("west", api.ReasonPlanSucceeded)
	assert.Contains(t, f.exits(1, "approve --group "+before.ID), "its members have changed")
	assert.Regexp(t, `(?s)1 Workspace \(outlier\).*terraform_data.other.*2 Workspaces.*terraform_data.first`,
		f.magos("approvals"))

	f.magos("approve --group " + decoded[[]explain.Group](f, "approvals")[1].ID)
	f.reach("east", api.ReasonApplySucceeded)
	f.reach("west", api.ReasonApplySucceeded)
	assert.Equal(t, odd, f.reach("odd", api.ReasonPlanSucceeded))
}

// Each command that the shell runs is checked for characters that steer a terminal.
func TestTerminalEscapesAreHarmlessAndViolationsNeedAcknowledging(t *testing.T) {
	f := newShell(t)
	const hostile = `\u001b]0;title\u0007\u009b2J\u202e`
	f.Apply(fmt.Sprintf(`
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: %[1]s, labels: {test: %[1]s}}
spec: {evaluation: {mode: JSON}, validationActions: [Audit], validations: [{expression: "false",
  message: "policy %[2]s"}]}`, f.Namespace, hostile))
	f.create("app", `
		resource "terraform_data" "first" {
		  for_each = toset(["name `+hostile+`"])
		  input    = each.key
		  provisioner "local-exec" { command = "printf 'log \\033]0;title\\007\\033[2J'" }
		}
		output "text" { value = "output `+hostile+`" }`, func(spec *api.WorkspaceSpec) {
		spec.Validation = &api.Validation{
			PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": f.Namespace}},
		}
	})
	why := f.why("app", api.ReasonAuditViolation)
	for _, line := range []string{"plan app", "approvals"} {
		assert.Contains(t, f.magos(line), `policy \x1b]0;title\a\u009b2J\u202e`)
		assert.Contains(t, f.magos(line+" -o json"), "policy "+hostile)
		f.magos(line + " -o yaml")
	}
	assert.Contains(t, f.exits(1, "approve app --run "+why.LastRun.ID), "acknowledge its violations")
	assert.Contains(t, f.magos(why.Commands[1]+" --wait"), `log \x1b]0;title\a\x1b[2J`)
	assert.Contains(t, f.magos("logs app"), `log \x1b]0;title`)
	assert.Contains(t, f.magos("outputs app"), `output \x1b]0;title`)
}
