// Package story holds the objects and steps that tests of a Workspace's life have in common.
package story

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/receivers"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// ProjectName is the Project of every Workspace built here.
const ProjectName = "platform"

// Engines are both engines, at the versions that the tests have.
var Engines = []api.Terraform{
	{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
	{Engine: api.EngineTerraform, Version: testtools.TerraformVersion},
}

// Project builds the Project, with these Variable Sets.
func Project(h *harness.H, sets ...string) *api.Project {
	return &api.Project{ObjectMeta: h.Meta(ProjectName), Spec: api.ProjectSpec{VariableSetRef: Refs(sets...)}}
}

// Refs turns names into references.
func Refs(names ...string) (refs []api.NameRef) {
	for _, name := range names {
		refs = append(refs, api.NameRef{Name: name})
	}
	return refs
}

// Git builds an OpenTofu Workspace that follows main.
func Git(h *harness.H, name, repoURL string) *api.Workspace {
	return &api.Workspace{ObjectMeta: h.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: ProjectName}, Terraform: Engines[0],
		Source: api.Source{RepoURL: repoURL, TargetRevision: "main"},
	}}
}

// Inline builds an OpenTofu Workspace around one file.
func Inline(h *harness.H, name, module string) *api.Workspace {
	ws := Git(h, name, "")
	ws.Spec.Source = api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": module}}}
	return ws
}

// Secret builds a Secret with one key.
func Secret(h *harness.H, name, key, value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: h.Meta(name), Data: map[string][]byte{key: []byte(value)}}
}

// Set builds a VariableSet.
func Set(h *harness.H, name string, variables ...api.Variable) *api.VariableSet {
	return &api.VariableSet{ObjectMeta: h.Meta(name), Spec: api.VariableSetSpec{Variables: variables}}
}

// Literal is an inline variable.
func Literal(name, value string) api.Variable {
	return api.Variable{Name: name, Value: &value}
}

// FromSecret is a variable that a Secret holds.
func FromSecret(name, secret, key string) api.Variable {
	return api.Variable{
		Name: name, ValueFrom: &api.VariableSource{
			SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: key},
		},
	}
}

// Annotate sets one annotation of a Workspace.
func Annotate(h *harness.H, name, key, value string) {
	h.T.Helper()
	ws := &api.Workspace{ObjectMeta: h.Meta(name)}
	h.Edit(ws, func() { metav1.SetMetaDataAnnotation(&ws.ObjectMeta, key, value) })
}

// Current reads a Workspace.
func Current(h *harness.H, name string) *api.Workspace {
	h.T.Helper()
	ws := &api.Workspace{}
	h.Get(name, ws)
	return ws
}

// AwaitReason waits until a Workspace shows a reason for its current spec.
func AwaitReason(h *harness.H, name, reason string) *api.Workspace {
	h.T.Helper()
	return harness.Await(h, name, "reason "+reason, func(ws *api.Workspace) bool {
		return ws.Status.Reason == reason && ws.Status.ObservedGeneration == ws.Generation
	})
}

// AwaitEnd waits until a Workspace's run of this number has ended, and fails if a later one has begun.
func AwaitEnd(h *harness.H, name string, number int64) *api.Workspace {
	h.T.Helper()
	ws := harness.Await(h, name, fmt.Sprintf("the end of run %d", number), func(ws *api.Workspace) bool {
		run := ws.Status.Run
		return run != nil && (run.Number > number || (run.Number == number && !run.Open()))
	})
	require.Equal(h.T, number, ws.Status.Run.Number, "runs of %s", name)
	return ws
}

// AwaitGate waits until a plan other than the given ones waits for approval, and returns its run ID.
func AwaitGate(h *harness.H, name string, earlier ...string) string {
	h.T.Helper()
	return harness.Await(h, name, "a plan that waits for approval", func(ws *api.Workspace) bool {
		return ws.Status.AwaitingApproval != nil && !slices.Contains(earlier, ws.Status.AwaitingApproval.RunID)
	}).Status.AwaitingApproval.RunID
}

// AwaitSent waits for this many outgoing CloudEvents of a type, and fails if there are more. Each follows the status
// that it reports.
func AwaitSent(h *harness.H, eventType string, count int) {
	h.T.Helper()
	AwaitAtLeastSent(h, eventType, count)
	require.Len(h.T, h.Sent(eventType), count)
}

// AwaitAtLeastSent is AwaitSent for events that go on coming.
func AwaitAtLeastSent(h *harness.H, eventType string, count int) {
	h.T.Helper()
	h.Eventually(fmt.Sprintf("%d of %s", count, eventType), func() bool { return len(h.Sent(eventType)) >= count })
}

// AdvanceOverdue advances a Workspace as a tick would when its drift check is long overdue.
func AdvanceOverdue(h *harness.H, name string) {
	h.T.Helper()
	env := h.Env(routes.Schedule)
	env.Now = func() time.Time { return time.Now().Add(2 * time.Hour) }
	require.NoError(h.T, advance.New(env).Advance(h.T.Context(), h.Namespace, name))
}

// Runs lists a Workspace's Runs, oldest first.
func Runs(h *harness.H, name string) []api.Run {
	h.T.Helper()
	var runs api.RunList
	h.List(api.LabelWorkspace+"="+names.Label(name), &runs)
	slices.SortFunc(runs.Items, func(a, b api.Run) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	return runs.Items
}

// Jobs lists a Workspace's Jobs of one type.
func Jobs(h *harness.H, name, jobType string) []batchv1.Job {
	h.T.Helper()
	var jobs batchv1.JobList
	h.List(api.LabelWorkspace+"="+names.Label(name)+","+api.LabelJobType+"="+jobType, &jobs)
	return jobs.Items
}

// Delete asks for objects to be deleted, and does not wait.
func Delete(h *harness.H, objects ...kube.Object) {
	h.T.Helper()
	for _, object := range objects {
		require.NoError(h.T, h.Client.Delete(h.T.Context(), object))
	}
}

// Journal is a file to which real applies append, so that a test knows what was applied without trusting a status.
type Journal struct {
	h    *harness.H
	path string
}

// NewJournal returns an empty Journal.
func NewJournal(h *harness.H) Journal {
	return Journal{h, filepath.Join(h.T.TempDir(), "journal")}
}

// Resource is HCL that writes an expression's value whenever it is applied with a new one, and "-value" when destroyed.
// It stays in its apply for as long as Pause holds it.
func (j Journal) Resource(expression string) string {
	return fmt.Sprintf(`
resource "terraform_data" "journal" {
  triggers_replace = nonsensitive(sensitive(%s))
  provisioner "local-exec" {
    command     = "echo \"$ENTRY\" >> '%[2]s'; while [ -e '%[2]s.pause' ]; do sleep 0.1; done"
    environment = { ENTRY = self.triggers_replace }
  }
  provisioner "local-exec" {
    when        = destroy
    command     = "echo \"-$ENTRY\" >> '%[2]s'"
    environment = { ENTRY = self.triggers_replace }
  }
}
`, expression, j.path)
}

// Pause keeps applies from finishing until resume is called.
func (j Journal) Pause() (resume func()) {
	require.NoError(j.h.T, os.WriteFile(j.path+".pause", nil, 0o600))
	return func() { require.NoError(j.h.T, os.Remove(j.path+".pause")) }
}

// Entries returns all that was applied and destroyed, in order.
func (j Journal) Entries() []string {
	text, err := os.ReadFile(j.path)
	if !os.IsNotExist(err) {
		require.NoError(j.h.T, err)
	}
	return strings.Fields(string(text))
}

// Applied returns the entries that were created, in order.
func (j Journal) Applied() []string {
	return slices.DeleteFunc(j.Entries(), func(entry string) bool { return strings.HasPrefix(entry, "-") })
}

// Await waits for an entry.
func (j Journal) Await(entry string) {
	j.h.T.Helper()
	j.h.Eventually("journal entry "+entry, func() bool { return slices.Contains(j.Entries(), entry) })
}

// Notifier creates a Notifier and its Secret.
func Notifier(h *harness.H, name string, kind api.NotifierType, url string, topics ...api.Topic) *api.Notifier {
	h.T.Helper()
	secret := Secret(h, name, "url", url+"\n")
	secret.StringData = map[string]string{"signingKey": receivers.SigningKey}
	notifier := &api.Notifier{
		ObjectMeta: h.Meta(name),
		Spec:       api.NotifierSpec{Type: kind, SecretRef: api.NameRef{Name: name}, Events: topics},
	}
	h.Create(secret, notifier)
	return notifier
}

// History returns a Workspace's Records, oldest first.
func History(h *harness.H, name string) []history.Entry {
	h.T.Helper()
	search := history.Search{Namespace: h.Namespace, Workspace: name}
	require.NoError(h.T, search.Between("1d", "", time.Now()))
	found, err := search.Find(h.T.Context(), h.Client)
	require.NoError(h.T, err)
	slices.Reverse(found.Entries)
	return found.Entries
}
