package rolloutsync_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestWhenADeletedProjectStays(t *testing.T) {
	type scene struct {
		project               *api.Project
		ws                    *api.Workspace
		namespace, definition kube.Object
		deleted               []kube.Object
	}
	left := func(s *scene) { s.ws.Spec.ProjectRef.Name, s.ws.Status.Projects = "lax", []string{"lax", "strict"} }
	for name, test := range map[string]struct {
		change func(*scene)
		stays  bool
	}{
		"a member would destroy":  {func(*scene) {}, true},
		"one that left would":     {left, true},
		"one that was released":   {func(s *scene) { left(s); s.project.Spec.Released = []string{"app"} }, false},
		"another Project's would": {func(s *scene) { s.ws.Spec.ProjectRef.Name = "lax" }, false},
		"its member retains":      {func(s *scene) { s.ws.Spec.DeletionPolicy = api.DeletionRetain }, false},
		"it has no rules":         {func(s *scene) { s.project.Spec.Approvals = nil }, false},
		"its namespace is going":  {func(s *scene) { s.deleted = []kube.Object{s.namespace} }, false},
		"its kind is going":       {func(s *scene) { s.deleted = []kube.Object{s.definition} }, false},
	} {
		meta := func(namespace, name string) metav1.ObjectMeta {
			return metav1.ObjectMeta{Namespace: namespace, Name: name, Finalizers: []string{api.Finalizer}}
		}
		s := &scene{
			project: &api.Project{
				ObjectMeta: meta("team", "strict"), Spec: api.ProjectSpec{Approvals: &api.Approvals{}},
			},
			ws: &api.Workspace{ObjectMeta: meta("team", "app"), Spec: api.WorkspaceSpec{
				ProjectRef: api.NameRef{Name: "strict"}, DeletionPolicy: api.DeletionDestroy,
			}},
			namespace: &corev1.Namespace{ObjectMeta: meta("", "team")},
			definition: &metav1.PartialObjectMetadata{
				TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
				ObjectMeta: meta("", "projects.magosproject.io"),
			},
		}
		test.change(s)
		server, ctx, status := memapi.New(time.Now), t.Context(), s.ws.Status
		for _, object := range []kube.Object{s.namespace, s.definition, s.project, s.ws} {
			require.NoError(t, server.Create(ctx, object))
		}
		s.ws.Status = status
		require.NoError(t, server.UpdateStatus(ctx, s.ws))
		for _, object := range append(s.deleted, s.project) {
			require.NoError(t, server.Delete(ctx, object))
		}
		require.NoError(t, rolloutsync.Reconcile(ctx, server, "team", "strict", true), name)
		assert.Equal(t, test.stays, server.Peek("Project", "team", "strict") != nil, name)
	}
}
