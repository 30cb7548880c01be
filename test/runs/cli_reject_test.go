package runs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestARunIsRejectedUntilItBeginsToApply(t *testing.T) {
	f := newShell(t)
	ledger, gate := filepath.Join(t.TempDir(), "ledger"), filepath.Join(t.TempDir(), "open")
	f.Kubectl("create", "configmap", "needed")
	f.create(name, `resource "terraform_data" "a" {
		  provisioner "local-exec" { command = "echo +a >> `+ledger+`; until test -e `+gate+`; do sleep 0.1; done" }
		}`, gated, func(spec *api.WorkspaceSpec) {
		spec.Pod = &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{{
			ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "needed"}},
		}}}
	})
	for _, hold := range []struct {
		reason     string
		begin, end func()
	}{
		{api.ReasonSuspended, func() { f.magos("suspend " + name) }, func() { f.magos("resume " + name) }},
		{api.ReasonFrozen, func() {
			f.magos("freeze --reason incident")
			f.magos("freeze --reason incident") // A second Freeze would have to be lifted by name.
		}, func() { f.magos("unfreeze") }},
		{
			api.ReasonPodConfigMissing, func() { f.Kubectl("delete", "configmap", "needed") },
			func() { f.Kubectl("create", "configmap", "needed") },
		},
	} {
		run := f.reach(name, api.ReasonPlanSucceeded)
		hold.begin()
		f.magos("approve " + name + " --run " + run)
		f.reach(name, hold.reason)
		got := f.try("yes\n", "reject", name)
		require.Zero(t, got.status, got.stderr)
		assert.Regexp(t, `(?s)terraform_data.a.*Rejected run `+run, got.stdout)
		hold.end()
		assert.Equal(t, run, f.reach(name, api.ReasonPlanRejected))
		f.magos("reject " + name + " --run " + run)
		assert.Empty(t, entriesOf(ledger), hold.reason)
		f.magos("reconcile " + name)
	}

	run := f.reach(name, api.ReasonPlanSucceeded)
	f.magos("approve " + name + " --run " + run)
	f.Eventually("the apply to begin", func() bool { return len(entriesOf(ledger)) > 0 })
	assert.Contains(t, f.exits(1, "reject "+name+" --run "+run), "too late")
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	assert.Equal(t, run, f.reach(name, api.ReasonApplySucceeded))

	t.Log("an Operation is queued once, and withdrawn before and after it is planned")
	const replace = "reconcile " + name + " --replace terraform_data.a"
	f.magos("suspend " + name)
	f.magos(replace)
	assert.Contains(t, f.magos(replace), "You have already asked")
	queue := decoded[[]api.Operation](f, "operations")
	require.Len(t, queue, 1)
	f.Eventually("it to be next", func() bool { return story.Current(f.H, name).Status.NextOperation != "" })
	f.magos("withdraw " + queue[0].Name)
	f.Eventually("none to be next", func() bool { return story.Current(f.H, name).Status.NextOperation == "" })
	assert.Contains(t, f.exits(1, "withdraw "+queue[0].Name), "has no Operation")
	f.magos("resume " + name)
	f.exits(3, replace+" --wait")
	f.magos("withdraw " + decoded[[]api.Operation](f, "operations")[0].Name)
	assert.Equal(t, api.ResultRejected, story.AwaitEnd(f.H, name, 5).Status.Run.Result())
	assert.NotContains(t, f.magos(replace), "already")
}

func TestExpiredCredentialsAreSaidPlainly(t *testing.T) {
	f := newShell(t)
	expired := rest.AnonymousClientConfig(f.Config)
	expired.BearerToken = "expired"
	f.kubeconfig = f.KubeconfigFor(expired)
	for _, line := range [][]string{{"reject", name, "--run", "r1"}, {"history", "-o", "csv"}} {
		got := f.try("", append(line, "--token", "expired")...)
		assert.Equal(t, []any{1, ""}, []any{got.status, got.stdout})
		assert.Contains(t, got.stderr, "sign in to the cluster again")
	}
}
