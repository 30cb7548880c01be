package lifecycle_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAnUneventfulCheckIsAProbeAndAnyFindingARealRun(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	path := filepath.Join(t.TempDir(), "kept.txt")
	ws := story.Inline(h, "files", localFile(path)+`
variable "password" { sensitive = true }
resource "terraform_data" "login" { input = var.password }
output "path" { value = local_file.kept.filename }`)
	project := story.Project(h, "db")
	project.Spec.MaxRunners = 1 // A slot that a probe kept would hold up all that follows.
	h.Create(story.Secret(h, "db", "password", "correct-horse"),
		story.Set(h, "db", story.FromSecret("password", "db", "password")), project, ws)
	story.AwaitEnd(h, "files", 1)
	applied := story.Current(h, "files").Status

	for range 2 {
		status := story.CheckDrift(h, "files").Status
		require.Equal(t, &api.Probe{BasisRunID: applied.CurrentRunID}, status.Run.Probe)
		assert.Equal(t, []any{api.PhaseApplied, api.ResultNoChanges, api.TriggerScheduled},
			[]any{status.Phase, status.Run.Result(), status.CurrentRunTrigger})
		assert.Equal(t, []any{applied.Outputs, applied.Secrets, applied.LastSuccess},
			[]any{status.Outputs, status.Secrets, status.LastSuccess})
	}
	story.AwaitSent(h, events.TypeRunUnchanged, 2)
	story.AwaitSent(h, events.TypeRunStarted, 3)
	assert.Len(t, story.Runs(h, "files"), 1)
	for _, delivery := range h.Deliveries() {
		assert.NotContains(t, delivery.Event.Subject(), "-probe", "a probe's Job and pod wake no function")
	}
	var role rbacv1.Role
	h.Get(names.ProbeAccount(names.Run("files", applied.CurrentRunID)), &role)
	for _, rule := range role.Rules {
		assert.Equal(t, []string{"get"}, rule.Verbs)
		assert.NotEmpty(t, rule.ResourceNames)
	}

	t.Log("outputs that have gone are published again")
	story.Delete(h, &corev1.Secret{ObjectMeta: h.Meta(names.Outputs("files"))})
	assert.EqualValues(t, runprotocol.FoundWork, story.CheckDrift(h, "files").Status.Run.Probe.Finding)
	h.AwaitOutput("files", "path", path)

	t.Log("drift is repaired, and the first basis's account is revoked")
	require.NoError(t, os.Remove(path))
	repaired := story.CheckDrift(h, "files").Status.Run
	assert.EqualValues(t, runprotocol.FoundChanges, repaired.Probe.Finding)
	assert.Equal(t, api.ResultApplied, repaired.Result())
	assert.FileExists(t, path)
	require.NoError(t, h.Sweep())
	h.AwaitGone(&corev1.ServiceAccount{ObjectMeta: h.Meta(role.Name)})
}
