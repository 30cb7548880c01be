package runs_test

import (
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestAnEditThatWouldBeUndoneIsRefused(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.spec.Suspend, f.spec.DeletionPolicy, f.spec.Values = true, api.DeletionDestroy, raw(`{"size": 1}`)
	create := func(name string, labels, annotations files) {
		ws := &api.Workspace{ObjectMeta: f.Meta(name), Spec: f.spec}
		ws.Labels, ws.Annotations = labels, annotations
		f.Create(ws)
	}
	create("member", files{api.LabelWorkspaceSet: "live", "team": "a", "own": "a"},
		files{
			api.AnnotationSetLabels: "team", api.AnnotationSetAnnotations: "note", "note": "a",
			api.AnnotationSetRoot: ".##dev",
		})
	create("rootless", files{api.LabelWorkspaceSet: "live"}, nil)
	create("claimed", files{api.LabelClaimSource: "claims", api.LabelClaimName: "db"}, nil)
	create("removed", files{api.LabelWorkspaceSet: "live"}, files{api.AnnotationClaimRemoved: "0123"})
	create("plain", nil, nil)
	const policy, bySet = "spec: {policy: observe}", "WorkspaceSet live would undo this edit of "
	for _, test := range []struct{ workspace, patch, refusal string }{
		{"member", policy, bySet + `spec.policy: make it in the spec.overrides of that set, with roots: [".##dev"].`},
		{"rootless", policy, bySet + "spec.policy: make it in the spec.overrides of that set. To stop"},
		{"member", "spec: {values: null}", bySet + "spec.values:"},
		{"member", "spec: {allowEmpty: true, suspend: false}", bySet + "spec.allowEmpty:"},
		{"member", "metadata: {labels: {team: b}}", bySet + "the label team:"},
		{"member", "metadata: {annotations: {note: null}}", bySet + "the annotation note:"},
		{"member", "spec: {suspend: false, stateKey: old}", ""},
		{"member", "metadata: {labels: {own: null, new: b}, annotations: {new: b}, finalizers: null}", ""},
		{"member", "metadata: {labels: {magosproject.io/workspace-set: null}}\n" + policy, ""},
		{"claimed", policy, "ClaimSource claims would undo this edit of spec.policy: make it in the file of the claim"},
		{"claimed", "spec: {stateKey: old}", "this edit of spec.stateKey:"},
		{"claimed", "metadata: {labels: {claim.magosproject.io/name: b}}", "the label claim.magosproject.io/name:"},
		{"claimed", "spec: {suspend: false}", ""},
		{"removed", policy, ""},
		{"plain", policy, ""},
	} {
		output, err := f.TryKubectl("", "patch", "workspace", test.workspace, "--dry-run=server", "--type=merge",
			"-p", test.patch)
		assert.Equal(t, test.refusal != "", err != nil, "%v: %s", test, output)
		assert.Contains(t, output, test.refusal)
		assert.NotContains(t, output, "Retain lasts")
	}

	retain := []string{"patch", "workspace", "member", "--type=merge", "-p", "spec: {deletionPolicy: Retain}"}
	assert.Contains(t, f.Kubectl(append(retain, "--dry-run=server")...), "Retain lasts only until")
	harness.Await(f.H, "member", "its finalizer", func(ws *api.Workspace) bool { return len(ws.Finalizers) > 0 })
	f.Kubectl("patch", "workspace", "member", "--type=merge", "-p",
		"metadata: {finalizers: [magosproject.io/finalizer, example.com/stay]}")
	f.Kubectl("delete", "workspace", "member", "--wait=false")
	f.Kubectl("patch", "workspace", "member", "--type=merge", "-p", policy)
	assert.NotContains(t, f.Kubectl(retain...), "Retain lasts")
}

// Outside a cluster, magos serve has whatever user its kubeconfig names.
func TestASetWritesItsMembersAsAnyUser(t *testing.T) {
	f, repo := newFixture(t, tofu), gitserver.NewRepo(t)
	f.Drop(func(string, event.Event) bool { return true })
	repo.Commit(files{"app/main.tf": oneResource})
	set := &api.WorkspaceSet{ObjectMeta: f.Meta("all"), Spec: api.WorkspaceSetSpec{
		RepoURL: repo.URL, TargetRevision: "main", Template: api.WorkspaceTemplate{
			Spec: *raw(`{"projectRef": {"name": "project"}, "terraform": {"version": "1.2.3"}, "suspend": true}`),
		},
	}}
	f.Create(set)
	env := f.Env(routes.Claim)
	env.Client = f.Client
	var member api.Workspace
	for _, policy := range []api.ChangePolicy{api.PolicyApply, api.PolicyCreateOnly} {
		f.Edit(set, func() {
			set.Spec.Overrides = []api.RootOverride{{
				Roots:    []string{"app##"},
				Template: &api.PartialTemplate{Spec: raw(`{"policy": "` + string(policy) + `"}`)},
			}}
		})
		require.NoError(t, workspacesync.New(env).Sync(t.Context(), workspacesync.KindWorkspaceSet, f.Namespace, "all"))
		f.Get("all-app", &member)
		assert.Equal(t, policy, member.Spec.Policy)
	}
	assert.ErrorContains(t, f.Client.Patch(t.Context(), &member, []byte(`{"spec": {"policy": "observe"}}`)),
		"would undo")
}
