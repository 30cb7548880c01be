package orchestration_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
)

func sized(name, key string, size int) string {
	return claimFile(name, "tfStateKey: "+key, "module: locals {}", fmt.Sprintf("values: {size: %d}", size))
}

func twoClaims() map[string]string {
	return map[string]string{"claims/a.yaml": sized("a", keyA, 1), "claims/b.yaml": sized("b", keyB, 1)}
}

func (f *folder) requireSize(logicalName string, size int) {
	f.T.Helper()
	require.JSONEq(f.T, fmt.Sprintf(`{"size":%d}`, size), string(f.workspaces()[logicalName].Spec.Values.Raw))
}

// deafen leaves the syncing to the test.
func (f *folder) deafen() {
	f.Drop(func(function string, _ event.Event) bool { return function == routes.Claim })
}

func (f *folder) workspaceWrites() (writes []harness.Request) {
	return slices.DeleteFunc(f.Writes(), func(write harness.Request) bool {
		return write.Function != routes.Claim || !strings.Contains(write.Path, "/workspaces")
	})
}

func TestNothingIsPrunedInDoubt(t *testing.T) {
	t.Parallel()
	f := follow(harness.New(t), twoClaims())

	t.Log("an unreadable file prunes nothing, and does not hold up the other claim")
	status := f.push(f.repo.Commit(map[string]string{
		"claims/a.yaml": "kind: TFWorkspaceClaim\nname: a\n  providers: [", "claims/b.yaml": sized("b", keyB, 2),
	}))
	require.Equal(t, api.ReasonInvalidClaims, status.Reason)
	require.Contains(t, status.Message, "claims/a.yaml:3: error: not valid YAML")
	require.Equal(t, []string{"a-" + keyA}, status.Unpruned)
	f.requireStanding("a", "b")
	f.requireSize("b", 2)

	t.Log("a failed fetch prunes nothing")
	f.Edit(f.source, func() { f.source.Spec.TargetRevision = "absent" })
	status = f.await("a failed fetch", func(s api.ClaimSourceStatus) bool { return s.Reason == api.ReasonFetchFailed })
	require.Contains(t, status.Message, "absent")
	f.requireStanding("a", "b")
	f.Edit(f.source, func() { f.source.Spec.TargetRevision = "main" })

	t.Log("an empty folder prunes nothing until that is allowed")
	f.repo.Commit(map[string]string{"README.md": "gone"})
	status = f.push(f.repo.Remove("claims/a.yaml", "claims/b.yaml"))
	require.Equal(t, api.ReasonNoClaims, status.Reason)
	require.Contains(t, status.Message, "allowEmpty")
	f.requireStanding("a", "b")
	f.Edit(f.source, func() { f.source.Spec.AllowEmpty = true })
	f.await("Ready", func(s api.ClaimSourceStatus) bool { return s.IsReady() })
	f.requireStanding()
}

func TestWorkspacesAreWrittenOnlyWhenTheirClaimsChange(t *testing.T) {
	t.Parallel()
	rich := claimFile("a", "tfStateKey: "+keyA, "module: locals {}",
		"values: {f: 1.50, e: 1e3, big: 123456789012345678901234567890, z: null, html: <a>}",
		"sync: {schedule: '0 30 3 * * *', schedule_timezone: Asia/Tokyo}", "context: {backend: {name: b}}")
	f := follow(harness.New(t), map[string]string{
		"claims/a.yaml": rich, "claims/b.yaml": sized("b", keyB, 1), "claims/empty.yaml": claimFile("empty"),
	})
	scheduled := harness.Await(f.H, "a-"+keyA, "a schedule", func(w *api.Workspace) bool {
		return w.Status.NextReconcileTime != nil
	})
	require.Equal(t, "18:30", scheduled.Status.NextReconcileTime.UTC().Format("15:04"))

	t.Log("moving a file changes nothing")
	writes := f.workspaceWrites()
	f.repo.Commit(map[string]string{"claims/deep/er/renamed.yml": rich})
	require.True(t, new(f.push(f.repo.Remove("claims/a.yaml"))).IsReady())
	require.Equal(t, writes, f.workspaceWrites())

	t.Log("with no new commit, a sync neither fetches nor writes")
	env := f.Env(routes.Claim)
	env.Client = &hooked{Client: env.Client, beforeWrite: func() { t.Error("something was written") }}
	fetches := f.repo.Fetches()
	require.NoError(t, workspacesync.New(env).Sync(t.Context(),
		workspacesync.KindClaimSource, f.Namespace, f.source.Name))
	require.Equal(t, fetches, f.repo.Fetches())

	t.Log("an update keeps what others added")
	b := harness.Await(f.H, "b-"+keyB, "its finalizer", func(w *api.Workspace) bool { return len(w.Finalizers) > 0 })
	f.Edit(b, func() { b.Labels["team"], b.Annotations["note"], b.Spec.Suspend = "x", "y", true })
	f.push(f.repo.Commit(map[string]string{"claims/b.yaml": sized("b", keyB, 2)}))
	f.requireSize("b", 2)
	updated := f.workspaces()["b"]
	require.Subset(t, updated.Labels, b.Labels)
	require.Subset(t, updated.Annotations, b.Annotations)
	require.Equal(t, b.Finalizers, updated.Finalizers)
	require.True(t, updated.Spec.Suspend)

	t.Log("a deleted Workspace comes back")
	require.NoError(t, f.Client.Delete(t.Context(), scheduled))
	harness.Await(f.H, scheduled.Name, "another of its name", func(w *api.Workspace) bool {
		return w.UID != scheduled.UID
	})

	t.Log("deleting the ClaimSource deletes nothing else")
	f.Kubectl("delete", "claimsource", f.source.Name, "--cascade=foreground")
	require.NoError(t, workspacesync.New(env).Sync(t.Context(),
		workspacesync.KindClaimSource, f.Namespace, f.source.Name))
	f.requireStanding("a", "b", "empty")
}

func TestAWorkspaceMadeByHandIsNotTakenOver(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	byHand := inline(h, "by-hand", "locals {}", `{}`)
	byHand.Spec.StateKey = keyA
	h.Create(byHand)
	f := follow(h, twoClaims())
	status := f.await("a conflict", func(s api.ClaimSourceStatus) bool { return s.Reason == api.ReasonInvalidClaims })
	require.Contains(t, status.Message,
		"claims/a.yaml:5: error: the state key "+keyA+" belongs to the Workspace by-hand")
	f.requireStanding("", "b")

	require.NoError(t, h.Client.Delete(t.Context(), byHand))
	f.await("Ready", func(s api.ClaimSourceStatus) bool { return s.IsReady() })
	f.requireStanding("a", "b")
}

func TestCredentialsThatArriveLateAreUsed(t *testing.T) {
	t.Parallel()
	f := &folder{H: harness.New(t), repo: gitserver.NewHTTPS(t).NewRepo("acme/private")}
	commit := f.repo.Commit(twoClaims())
	f.source = f.newSource("main", "claims")
	f.Create(f.source)
	f.await("a failed fetch", func(s api.ClaimSourceStatus) bool { return s.Reason == api.ReasonFetchFailed })
	f.Create(f.repo.Secret(f.Namespace, "git"))
	f.awaitCommit(commit)
	f.requireStanding("a", "b")
}

// It is not parallel, because a sweep covers every namespace.
func TestTheSweepMakesUpForALostPushAndAnEdit(t *testing.T) {
	f := follow(harness.New(t), twoClaims())
	f.deafen()
	f.repo.Commit(map[string]string{"claims/a.yaml": sized("a", keyA, 2)})
	require.NoError(t, f.Sweep())
	f.requireSize("a", 2)

	b := f.workspaces()["b"]
	edit := []byte(`{"spec":{"values":{"size":9}}}`)
	require.ErrorContains(t, f.Client.Patch(t.Context(), b, edit), "would undo this edit of spec.values")
	// A function's edit stands for one that was made while the admission policy was not bound.
	require.NoError(t, f.ClientFor(f.AsFunction(routes.Claim)).Patch(t.Context(), b, edit))
	require.NoError(t, f.Sweep())
	f.requireSize("b", 1)
}

// hooked lets a test act between a replica's requests.
type hooked struct {
	kube.Client
	beforeWrite, beforeListingWorkspaces func()
}

func (c *hooked) List(ctx context.Context, query kube.Query, into kube.ObjectList) error {
	if _, ok := into.(*api.WorkspaceList); ok && c.beforeListingWorkspaces != nil {
		c.beforeListingWorkspaces()
	}
	return c.Client.List(ctx, query, into)
}

func (c *hooked) write() {
	if c.beforeWrite != nil {
		c.beforeWrite()
	}
}

func (c *hooked) Update(ctx context.Context, object kube.Object) error {
	c.write()
	return c.Client.Update(ctx, object)
}

func (c *hooked) UpdateStatus(ctx context.Context, object kube.Object) error {
	c.write()
	return c.Client.UpdateStatus(ctx, object)
}

func TestASlowReplicaNeverGoesBack(t *testing.T) {
	t.Parallel()
	for name, pause := range map[string]func(*hooked, func()){
		"paused before it records its commit": func(c *hooked, overtake func()) { c.beforeWrite = overtake },
		"paused after it records its commit": func(c *hooked, overtake func()) {
			c.beforeListingWorkspaces = overtake
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := follow(harness.New(t), twoClaims())
			f.deafen()
			f.repo.Commit(map[string]string{"claims/a.yaml": sized("a", keyA, 2)})
			f.repo.Remove("claims/b.yaml")

			var newest string
			var overtaken map[string]*api.Workspace
			slow := f.Env(routes.Claim)
			client := &hooked{Client: slow.Client}
			slow.Client = client
			pause(client, sync.OnceFunc(func() {
				newest = f.repo.Commit(
					map[string]string{"claims/a.yaml": sized("a", keyA, 3), "claims/b.yaml": sized("b", keyB, 1)})
				require.NoError(t, workspacesync.New(f.Env(routes.Claim)).Sync(t.Context(),
					workspacesync.KindClaimSource, f.Namespace, f.source.Name))
				overtaken = f.workspaces()
			}))
			require.NoError(t, workspacesync.New(slow).Sync(t.Context(), workspacesync.KindClaimSource,
				f.Namespace, f.source.Name))

			f.awaitCommit(newest)
			f.requireSize("a", 3)
			for name, workspace := range f.workspaces() {
				require.Equal(t, overtaken[name].UID, workspace.UID)
				require.Equal(t, overtaken[name].Generation, workspace.Generation, "the slow replica wrote to %s", name)
			}
		})
	}
}

func TestManyReplicasAgree(t *testing.T) {
	t.Parallel()
	f := follow(harness.New(t), twoClaims())
	commit := f.repo.Commit(map[string]string{
		"claims/a.yaml": sized("a", keyA, 2), "claims/b.yaml": sized("renamed", keyB, 1),
	})
	var replicas sync.WaitGroup
	for range 5 {
		syncer := workspacesync.New(f.Env(routes.Claim))
		replicas.Go(func() {
			assert.NoError(t, syncer.Sync(t.Context(), workspacesync.KindClaimSource,
				f.Namespace, f.source.Name))
		})
	}
	replicas.Wait()
	f.awaitCommit(commit)
	f.requireStanding("a", "renamed")
	require.EqualValues(t, 2, f.workspaces()["a"].Generation)
}
