package programs_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestDeletingTheCRDsDestroysNothing(t *testing.T) {
	t.Parallel()
	p, h, info := startLocal(t, t.TempDir())
	journal := story.NewJournal(h)
	ws := story.Inline(h, "app", journal.Resource(`"precious"`))
	ws.Spec.DeletionPolicy = api.DeletionDestroy
	h.Create(story.Project(h), ws, story.Inline(h, "retained", `output "o" { value = 1 }`))
	story.AwaitEnd(h, "app", 1)
	story.AwaitEnd(h, "retained", 1)

	// The Workspaces' kind goes before the Run that a destroy needs, and after the History of their deletion.
	remove := []string{"--kubeconfig", info["kubeconfig"], "delete", "--timeout", harness.Timeout.String()}
	run(t, testtools.Path(t, "kubectl"), append(remove, "crd", "histories.magosproject.io")...)
	run(t, testtools.Path(t, "kubectl"), append(remove, "crd", "workspaces.magosproject.io")...)
	run(t, testtools.Path(t, "kubectl"),
		append(remove, "--ignore-not-found", "-k", filepath.Join(testtools.Root(t), "config", "crd"))...)
	assert.Equal(t, []string{"precious"}, journal.Entries())
	var states corev1.SecretList
	h.List("tfstate=true", &states)
	assert.Len(t, states.Items, 2)
	assert.Zero(t, p.StopWith(syscall.SIGTERM))
}
