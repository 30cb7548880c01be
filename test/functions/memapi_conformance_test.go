package functions_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
	"github.com/magos-serverless/magos/test/support/harness"
)

// subject is one of the two servers, with a namespace and a Workspace in it.
type subject struct {
	*testing.T
	kube.Client
	ctx            context.Context
	ws             *api.Workspace
	collectGarbage func()
}

func (s subject) must(err error) {
	s.Helper()
	require.NoError(s, err)
}

func (s subject) refused(reason metav1.StatusReason, err error) {
	s.Helper()
	assert.Equal(s, reason, apierrors.ReasonForError(err), "%v", err)
}

func (s subject) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.ws.Namespace, Name: name}
}

func (s subject) read() *api.Workspace {
	ws, err := kube.Find[api.Workspace](s.ctx, s, s.ws.Namespace, s.ws.Name)
	s.must(err)
	return ws
}

func (s subject) names(query kube.Query) (names []string) {
	query.Namespace = s.ws.Namespace
	var list api.WorkspaceList
	s.must(s.List(s.ctx, query, &list))
	for _, ws := range list.Items {
		names = append(names, ws.Name)
	}
	return names
}

func plainWorkspace(namespace, name, project string) *api.Workspace {
	return &api.Workspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"team": project}},
		Spec: api.WorkspaceSpec{
			ProjectRef: api.NameRef{Name: project}, Source: api.Source{Module: "./m"},
			Terraform: api.Terraform{Version: "1.0.0"},
		},
		Status: api.WorkspaceStatus{CurrentRunID: "sent with the creation"},
	}
}

var behaviours = map[string]func(subject){
	"a creation sets the identity, drops the status and takes the name": func(s subject) {
		assert.NotEmpty(s, s.ws.UID)
		assert.Equal(s, s.read().ResourceVersion, s.ws.ResourceVersion)
		assert.EqualValues(s, 1, s.ws.Generation)
		assert.Empty(s, s.read().Status.CurrentRunID)
		s.refused(metav1.StatusReasonAlreadyExists, s.Create(s.ctx, plainWorkspace(s.ws.Namespace, s.ws.Name, "other")))
	},
	"every write of a stale version conflicts": func(s subject) {
		stale := s.ws.DeepCopy()
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"metadata":{"labels":{"a":"b"}}}`)))
		s.refused(metav1.StatusReasonConflict, s.Update(s.ctx, stale))
		s.refused(metav1.StatusReasonConflict, s.UpdateStatus(s.ctx, stale))
		s.refused(metav1.StatusReasonConflict,
			kube.EditMetadata(s.ctx, s, stale, func(meta *metav1.ObjectMeta) { meta.Labels["a"] = "b" }))
		s.must(s.Patch(s.ctx, stale, []byte(`{"metadata":{"labels":{"a":"c"}}}`)))
	},
	"only a built-in kind may be updated without a version": func(s subject) {
		s.ws.ResourceVersion = ""
		s.refused(metav1.StatusReasonInvalid, s.UpdateStatus(s.ctx, s.ws))
		s.refused(metav1.StatusReasonNotFound, s.Update(s.ctx, &corev1.Secret{ObjectMeta: s.meta("s")}))
		s.must(s.Create(s.ctx, &corev1.Secret{ObjectMeta: s.meta("s")}))
		secret := &corev1.Secret{ObjectMeta: s.meta("s"), Data: map[string][]byte{"k": []byte("v")}}
		s.must(s.Update(s.ctx, secret))
		partial, err := kube.FindMetadata(s.ctx, s, api.KindSecret, s.ws.Namespace, "s")
		s.must(err)
		assert.Equal(s, secret.ResourceVersion, partial.ResourceVersion)
	},
	"a write that changes nothing keeps the version": func(s subject) {
		s.ws.Status.CurrentRunID = "r1"
		s.must(s.UpdateStatus(s.ctx, s.ws))
		version := s.ws.ResourceVersion
		s.must(s.Update(s.ctx, s.ws))
		s.must(s.UpdateStatus(s.ctx, s.ws))
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"metadata":{"labels":{"absent":null}}}`)))
		assert.Equal(s, version, s.read().ResourceVersion)
	},
	"the status and the rest are written apart, and only the spec moves the generation": func(s subject) {
		s.ws.Spec.Suspend, s.ws.Labels["a"], s.ws.Status.CurrentRunID = true, "b", "r1"
		s.must(s.UpdateStatus(s.ctx, s.ws))
		assert.Equal(s, []any{false, "", "r1", int64(1)},
			[]any{s.ws.Spec.Suspend, s.ws.Labels["a"], s.ws.Status.CurrentRunID, s.ws.Generation})
		s.ws.Labels["a"], s.ws.Status.CurrentRunID = "b", "r2"
		s.must(s.Update(s.ctx, s.ws))
		assert.Equal(s, []any{"b", "r1", int64(1)}, []any{s.ws.Labels["a"], s.ws.Status.CurrentRunID, s.ws.Generation})
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"spec":{"suspend":true},"status":{"currentRunID":"r3"}}`)))
		assert.Equal(s, []any{true, "r1", int64(2)},
			[]any{s.ws.Spec.Suspend, s.ws.Status.CurrentRunID, s.ws.Generation})
	},
	"a merge patch merges maps, replaces lists and removes nulls": func(s subject) {
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"metadata":{"labels":{"a":"1","b":"2"},"finalizers":["x.io/a"]}}`)))
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"metadata":{"labels":{"a":null},"finalizers":["x.io/b"]}}`)))
		assert.Equal(s, map[string]string{"team": "p", "b": "2"}, s.read().Labels)
		assert.Equal(s, []string{"x.io/b"}, s.read().Finalizers)
	},
	"a finalizer holds a deleted object, and none can be added then": func(s subject) {
		s.must(s.Patch(s.ctx, s.ws, []byte(`{"metadata":{"finalizers":["x.io/a"]}}`)))
		s.must(s.Delete(s.ctx, s.ws))
		held := s.read()
		assert.NotNil(s, held.DeletionTimestamp)
		assert.EqualValues(s, 2, held.Generation)
		s.must(s.Delete(s.ctx, s.ws))
		assert.Equal(s, held.ResourceVersion, s.read().ResourceVersion)
		s.refused(metav1.StatusReasonInvalid,
			s.Patch(s.ctx, held, []byte(`{"metadata":{"finalizers":["x.io/a","x.io/b"]}}`)))
		s.must(s.Patch(s.ctx, held, []byte(`{"metadata":{"finalizers":[]}}`)))
		assert.Nil(s, s.read())
		s.refused(metav1.StatusReasonNotFound, s.UpdateStatus(s.ctx, held))
		s.refused(metav1.StatusReasonNotFound, s.Patch(s.ctx, held, []byte(`{}`)))
		s.refused(metav1.StatusReasonNotFound, s.Delete(s.ctx, held))
	},
	"a new object of the same name is safe from the old one's writers": func(s subject) {
		s.must(s.Delete(s.ctx, s.ws))
		s.must(s.Create(s.ctx, plainWorkspace(s.ws.Namespace, s.ws.Name, "p")))
		s.refused(metav1.StatusReasonConflict, s.Delete(s.ctx, s.ws))
		s.refused(metav1.StatusReasonConflict, s.UpdateStatus(s.ctx, s.ws))
		s.must(s.Delete(s.ctx, &api.Workspace{ObjectMeta: s.meta(s.ws.Name)}))
	},
	"lists are sorted by name and follow both kinds of selector": func(s subject) {
		s.must(s.Create(s.ctx, plainWorkspace(s.ws.Namespace, "a", "q")))
		s.ws.Status.Reason = api.ReasonQueued
		s.must(s.UpdateStatus(s.ctx, s.ws))
		assert.Equal(s, []string{"a", "ws"}, s.names(kube.Query{Labels: "team"}))
		assert.Equal(s, []string{"a"}, s.names(kube.Query{Labels: "team notin (p)"}))
		assert.Equal(s, []string{"a"}, s.names(kube.Query{Fields: "status.reason="}))
		assert.Equal(s, []string{"ws"}, s.names(kube.Query{Fields: "spec.projectRef.name=p,status.reason=Queued"}))
		s.refused(metav1.StatusReasonBadRequest,
			s.List(s.ctx, kube.Query{Fields: "spec.suspend=true"}, &api.WorkspaceList{}))
	},
	"an answer is the caller's own": func(s subject) {
		s.ws.Labels["team"], s.read().Labels["team"] = "edited", "edited"
		assert.Equal(s, "p", s.read().Labels["team"])
	},
	"an object goes when its owner has, even if the name is taken again": func(s subject) {
		owned := func(name string) (owner *corev1.ConfigMap) {
			owner, secret := &corev1.ConfigMap{ObjectMeta: s.meta(name)}, &corev1.Secret{ObjectMeta: s.meta(name)}
			s.must(s.Create(s.ctx, owner))
			secret.OwnerReferences = []metav1.OwnerReference{
				{APIVersion: "v1", Kind: "ConfigMap", Name: name, UID: owner.UID},
			}
			s.must(s.Create(s.ctx, secret))
			return owner
		}
		owned("kept")
		s.must(s.Delete(s.ctx, owned("lost")))
		s.must(s.Create(s.ctx, &corev1.ConfigMap{ObjectMeta: s.meta("lost")}))
		s.collectGarbage()
		require.Eventually(s, func() bool {
			return apierrors.IsNotFound(s.Get(s.ctx, s.ws.Namespace, "lost", &corev1.Secret{}))
		}, 90*time.Second, 20*time.Millisecond)
		s.must(s.Get(s.ctx, s.ws.Namespace, "kept", &corev1.Secret{}))
	},
}

func TestBothServersBehaveAlike(t *testing.T) {
	for name, behaviour := range behaviours {
		check := func(t *testing.T, client kube.Client, namespace string, collectGarbage func()) {
			s := subject{t, client, t.Context(), plainWorkspace(namespace, "ws", "p"), collectGarbage}
			s.must(s.Create(s.ctx, s.ws))
			behaviour(s)
		}
		t.Run("real/"+name, func(t *testing.T) {
			t.Parallel()
			h := harness.New(t)
			check(t, h.Client, h.Namespace, func() {})
		})
		t.Run("memory/"+name, func(t *testing.T) {
			server := memapi.New(time.Now)
			check(t, server, "ns", func() { server.CollectGarbage(t.Context()) })
		})
	}
}
