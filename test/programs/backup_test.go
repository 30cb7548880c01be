package programs_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestABackupRestoredIntoAnEmptyClusterBuildsNothingTwice(t *testing.T) {
	t.Parallel()
	first, h, info := startLocal(t, t.TempDir())
	command := func(status int, args ...string) string {
		t.Helper()
		p := magos(t, append(args, "--kubeconfig", info["kubeconfig"])...)
		require.Equal(t, status, p.AwaitExit(), p.Output())
		return p.Output()
	}
	journal, file := story.NewJournal(h), filepath.Join(t.TempDir(), "backup.json")
	app := story.Inline(h, "app", "variable \"password\" {}\n"+journal.Resource("var.password"))
	app.Spec.VariableSetRef = story.Refs("shared")
	outside := filepath.Join(t.TempDir(), "outside")
	require.NoError(t, os.WriteFile(outside, []byte("before"), 0o600))
	database := story.Secret(h, "database", "password", "first-password")
	h.Create(story.Project(h), database,
		story.Set(h, "shared", story.FromSecret("password", "database", "password")), app,
		story.Inline(h, "later", journal.Resource(`file("`+outside+`")`)))
	lineage := story.AwaitEnd(h, "app", 1).Status.State.Lineage
	story.AwaitEnd(h, "later", 1)
	h.Eventually("the record of the apply", func() bool { return len(story.History(h, "app")) == 1 })
	h.Edit(database, func() { database.Data["password"] = []byte("second-password") })
	story.AwaitEnd(h, "app", 2)
	command(0, "suspend", "app", "-n", h.Namespace)
	command(0, "resume", "app", "-n", h.Namespace)
	command(0, "freeze", "-A", "--reason", "moving")

	command(0, "backup", "create", file, "-A")
	assert.Contains(t, command(1, "backup", "create", file, "-A"), "name a new file")
	saved, err := os.Stat(file)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, saved.Mode().Perm())

	// This apply is newer than the backup.
	command(0, "unfreeze", "-A")
	require.NoError(t, os.WriteFile(outside, []byte("after"), 0o600))
	command(0, "reconcile", "later", "-n", h.Namespace, "--wait")
	built := journal.Entries()
	require.Zero(t, first.StopWith(syscall.SIGTERM))

	second, h, info := startLocal(t, t.TempDir())
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file+".cut", content[:len(content)/2], 0o600))
	assert.Contains(t, command(1, "backup", "restore", file+".cut"), "cut short")
	command(0, "backup", "restore", file)
	assert.Contains(t, command(0, "unfreeze", "-A"), "Lifted", "the install's Freeze came along")

	assert.Equal(t, lineage, story.AwaitReason(h, "app", api.ReasonNoChanges).Status.State.Lineage)
	story.AwaitReason(h, "later", api.ReasonRestored)
	assert.Equal(t, built, journal.Entries())
	assert.NotEmpty(t, story.History(h, "app"))
	var masks corev1.Secret
	h.Get(names.KnownSecrets("app"), &masks)
	assert.Contains(t, string(masks.Data[runprotocol.KnownSecretsKey]),
		base64.StdEncoding.EncodeToString([]byte("first-password")), "a rotated secret stays masked")
	t.Log("neither an empty plan nor a replace ends the hold")
	app = story.Current(h, "app")
	h.Edit(app, func() {
		app.Annotations, app.Spec.Source.Inline.Files["newer.tf"] = nil, `resource "terraform_data" "newer" {}`
	})
	story.AwaitReason(h, "app", api.ReasonRestored)

	assert.Contains(t, command(0, "backup", "restore", file), "Workspace "+h.Namespace+"/app exists")
	assert.Zero(t, second.StopWith(syscall.SIGTERM))
}
