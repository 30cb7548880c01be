// Package memapi is an API server in memory, for the simulation. Its tests hold it to the real one's behaviour.
// It has no validation, defaults, admission or paging, and is not safe for concurrent use.
package memapi

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Server is a kube.Client. A stored object is never edited, only replaced.
type Server struct {
	// Changed is called after each write that changed something. Before is nil for a creation and after for
	// a removal. It must not edit either, nor write to the Server.
	Changed func(kind string, before, after kube.Object)

	now       func() time.Time
	version   int
	byKind    map[string][]kube.Object // Sorted by namespace and name.
	selectors map[string]labels.Selector
}

// New returns an empty Server that takes its timestamps from now.
func New(now func() time.Time) *Server {
	return &Server{
		now: now, byKind: map[string][]kube.Object{}, selectors: map[string]labels.Selector{},
		Changed: func(string, kube.Object, kube.Object) {},
	}
}

// Version counts the writes that changed something.
func (s *Server) Version() int { return s.version }

// All returns the stored objects of a kind, which must not be edited.
func (s *Server) All(kind string) []kube.Object { return slices.Clone(s.byKind[kind]) }

// Peek returns a stored object, which must not be edited, or nil.
func (s *Server) Peek(kind, namespace, name string) kube.Object {
	if at, found := s.search(kind, namespace, name); found {
		return s.byKind[kind][at]
	}
	return nil
}

func (s *Server) search(kind, namespace, name string) (int, bool) {
	return slices.BinarySearchFunc(s.byKind[kind], name, func(obj kube.Object, name string) int {
		return cmp.Or(cmp.Compare(obj.GetNamespace(), namespace), cmp.Compare(obj.GetName(), name))
	})
}

func (s *Server) find(kind, namespace, name string) (kube.Object, error) {
	if obj := s.Peek(kind, namespace, name); obj != nil {
		return obj, nil
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: kind}, name)
}

// Get implements kube.Reader.
func (s *Server) Get(_ context.Context, namespace, name string, into kube.Object) error {
	stored, err := s.find(kube.KindOf(into).Kind, namespace, name)
	if err != nil {
		return err
	}
	answer(into, stored)
	return nil
}

// List implements kube.Reader.
func (s *Server) List(_ context.Context, query kube.Query, into kube.ObjectList) (err error) {
	byLabels, parsed := s.selectors[query.Labels]
	if !parsed {
		if byLabels, err = labels.Parse(query.Labels); err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		s.selectors[query.Labels] = byLabels
	}
	byFields, err := fields.ParseSelector(query.Fields)
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	var selected []kube.Object
	for _, obj := range s.byKind[kube.KindOf(into).Kind] {
		if (query.Namespace != "" && query.Namespace != obj.GetNamespace()) ||
			!byLabels.Matches(labels.Set(obj.GetLabels())) {
			continue
		}
		if matches, err := matchesFields(obj, byFields); err != nil {
			return err
		} else if matches {
			selected = append(selected, obj)
		}
	}
	items := reflect.ValueOf(into).Elem().FieldByName("Items")
	items.Set(reflect.MakeSlice(items.Type(), len(selected), len(selected)))
	for i, obj := range selected {
		answer(items.Index(i).Addr().Interface().(kube.Object), obj)
	}
	return nil
}

func matchesFields(obj kube.Object, selector fields.Selector) (bool, error) {
	if selector.Empty() {
		return true, nil
	}
	selectable := fields.Set{"metadata.name": obj.GetName(), "metadata.namespace": obj.GetNamespace()}
	switch obj := obj.(type) {
	case *api.Workspace:
		selectable["spec.projectRef.name"], selectable["status.reason"] = obj.Spec.ProjectRef.Name, obj.Status.Reason
		selectable["status.due"] = obj.Status.Due
		selectable["status.state.lineage"] = cmp.Or(obj.Status.State, &api.StateInfo{}).Lineage
	case *api.Run:
		selectable["status.result"] = string(obj.Status.Result)
	case *api.Operation:
		selectable["spec.workspace"], selectable["status.result"] = obj.Spec.Workspace, string(obj.Status.Result)
	case *api.PullRequest:
		selectable["status.head"] = obj.Status.Head
	case *api.Preview:
		selectable["status.reason"] = obj.Status.Reason
	case *corev1.Secret:
		selectable["type"] = string(obj.Type)
	case *corev1.Pod:
		selectable["status.phase"] = string(obj.Status.Phase)
	}
	for _, requirement := range selector.Requirements() {
		if !selectable.Has(requirement.Field) {
			return false, apierrors.NewBadRequest(fmt.Sprintf("field label not supported: %s", requirement.Field))
		}
	}
	return selector.Matches(selectable), nil
}

// answer gives a caller its own copy of a stored object.
func answer(into, stored kube.Object) {
	if partial, metadataOnly := into.(*metav1.PartialObjectMetadata); metadataOnly {
		partial.ObjectMeta = *stored.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta).DeepCopy()
		return
	}
	switch stored := stored.(type) {
	case *api.Workspace: // Most reads are of these, and this spares a second copy.
		stored.DeepCopyInto(into.(*api.Workspace))
	case *unstructured.Unstructured:
		stored.DeepCopyInto(into.(*unstructured.Unstructured))
	default:
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(stored.DeepCopyObject()).Elem())
	}
}
