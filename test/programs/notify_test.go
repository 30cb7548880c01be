package programs_test

import (
	"encoding/csv"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/receivers"
	"github.com/magos-serverless/magos/test/support/story"
)

// stepsHeard gives each event's run number and kind, without repeats.
func stepsHeard(t *testing.T, receiver *receivers.Receiver) (steps []string) {
	for _, body := range receiver.Bodies() {
		var e struct{ ID, Type string }
		require.NoError(t, json.Unmarshal([]byte(body), &e))
		if step := e.ID[:2] + " " + path.Ext(e.Type)[1:]; !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps
}

func TestWhatHappensWhileReceiversAreDownArrivesAfterARestartAndOutlivesTheWorkspace(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Kubectl("label", "namespace", h.Namespace, "told=true")
	h.Kubectl("create", "rolebinding", "edit", "--clusterrole=edit", "--user=reviewer")
	hook, slack := receivers.Start(t, receivers.Webhook), receivers.Start(t, receivers.Slack)
	sink := receivers.Start(t, receivers.Anything)
	for _, receiver := range []*receivers.Receiver{hook, slack, sink} {
		receiver.Instead(receivers.Down)
	}
	story.Notifier(h, "hook", api.NotifierWebhook, hook.URL,
		"started", "requested", "awaiting-approval", "approved", "rejected", "applied")
	story.Notifier(h, "slack", api.NotifierSlack, slack.URL)
	// A system namespace of its own keeps the other tests' functions away from the queues.
	env := []string{
		"K_SINK=" + sink.URL, "MAGOS_NAMESPACE_SELECTOR=told=true", "MAGOS_TOOL_DIR=" + h.Settings.ToolDir,
		"MAGOS_SYSTEM_NAMESPACE=" + h.Sibling().Namespace, "MAGOS_LOCAL_REPOSITORIES=true", program.NoDriftChecks,
	}
	serve := func() *program.Program {
		return start(t, "./cmd/magos", env, "serve", "--kubeconfig", h.Kubeconfig, "--webhook-addr", "127.0.0.1:0")
	}
	reviewer := h.KubeconfigFor(h.As("reviewer"))
	magos := func(args ...string) string {
		command := start(t, "./cmd/magos", nil, append(args, "--kubeconfig", reviewer)...)
		require.Zero(t, command.AwaitExit(), command.Output())
		return command.Output()
	}

	const marker = "marker-of-a-secret"
	repo := gitserver.NewRepo(t)
	commit := repo.Commit(map[string]string{"main.tf": `
variable "password" {}
resource "terraform_data" "it" { for_each = toset([var.password]) }`})
	ws := story.Git(h, "app", repo.URL)
	ws.Spec.AutoApply, ws.Spec.DeletionPolicy = new(false), api.DeletionDestroy
	h.Create(story.Secret(h, "db", "key", marker), story.Set(h, "db", story.FromSecret("password", "db", "key")),
		story.Project(h, "db"), ws)
	first := serve()
	rejected := story.AwaitGate(h, "app")
	magos("reject", "app", "--run", rejected)
	story.AwaitReason(h, "app", api.ReasonPlanRejected)
	magos("reconcile", "app")
	applied := story.AwaitGate(h, "app", rejected)
	magos("approve", "app", "--run", applied)
	h.AwaitPhase("app", api.PhaseApplied)
	first.StopWith(syscall.SIGKILL)

	for _, receiver := range []*receivers.Receiver{hook, slack, sink} {
		receiver.Instead(nil)
	}
	serve()
	wanted := []string{
		"r1 started", "r1 awaiting-approval", "r1 rejected",
		"r2 requested", "r2 started", "r2 awaiting-approval", "r2 approved", "r2 applied",
	}
	h.Eventually("every event", func() bool {
		return slices.Contains(stepsHeard(t, hook), "r2 applied") && len(sink.Bodies()) >= len(wanted) &&
			strings.Contains(strings.Join(slack.Bodies(), ""), "Approved by reviewer")
	})
	assert.Equal(t, wanted, stepsHeard(t, hook))
	assert.Contains(t, magos("test-notifier", "slack"), "The receiver took")
	assert.Contains(t, slack.Bodies()[len(slack.Bodies())-1], "This Notifier reaches you.")

	story.Delete(h, ws)
	magos("approve", "app", "--run", story.AwaitGate(h, "app", applied))
	h.AwaitGone(ws)
	exported := magos("history", "app", "-o", "csv")
	rows, err := csv.NewReader(strings.NewReader(exported)).ReadAll()
	require.NoError(t, err)
	var records []string
	for _, row := range slices.Backward(rows[1:]) {
		records = append(records, strings.TrimSpace(row[4]+" "+row[5]))
	}
	assert.Equal(t, []string{
		"rejection reviewer", "reconcile-request reviewer", "approval reviewer", "apply reviewer",
		"approval reviewer", "destroy reviewer", "deletion",
	}, records)
	assert.Contains(t, exported, commit)
	assert.Contains(t, magos("history", "--resource", "terraform_data.it", "--by", "review"), "approved by reviewer")
	assert.NotContains(t, strings.Join(slices.Concat(hook.Bodies(), slack.Bodies(), sink.Bodies(),
		[]string{h.Kubectl("get", "histories,notifiers", "-o", "json")}), ""), marker)
}
