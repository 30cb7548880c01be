package memapi

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func clone(obj kube.Object) kube.Object { return obj.DeepCopyObject().(kube.Object) }

// shallow is a copy that shares what it points to, which is safe between stored objects.
func shallow(obj kube.Object) kube.Object {
	copied := reflect.New(reflect.TypeOf(obj).Elem())
	copied.Elem().Set(reflect.ValueOf(obj).Elem())
	return copied.Interface().(kube.Object)
}

func part(obj kube.Object, name string) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByName(name)
}

func samePart(a, b kube.Object, name string) bool {
	return equality.Semantic.DeepEqual(part(a, name).Addr().Interface(), part(b, name).Addr().Interface())
}

func conflict(obj kube.Object, cause string) error {
	return apierrors.NewConflict(schema.GroupResource{Resource: kube.KindOf(obj).Kind}, obj.GetName(),
		errors.New(cause))
}

func invalid(obj kube.Object, name, cause string) error {
	return apierrors.NewInvalid(kube.KindOf(obj).GroupKind(), obj.GetName(),
		field.ErrorList{field.Forbidden(field.NewPath("metadata", name), cause)})
}

// commit replaces before with after. Either may be nil.
func (s *Server) commit(kind string, before, after kube.Object) {
	s.version++
	if after == nil {
		at, _ := s.search(kind, before.GetNamespace(), before.GetName())
		s.byKind[kind] = slices.Delete(s.byKind[kind], at, at+1)
	} else {
		after.SetResourceVersion(strconv.Itoa(s.version))
		if at, found := s.search(kind, after.GetNamespace(), after.GetName()); found {
			s.byKind[kind][at] = after
		} else {
			s.byKind[kind] = slices.Insert(s.byKind[kind], at, after)
		}
	}
	s.Changed(kind, before, after)
}

// Create implements kube.Client.
func (s *Server) Create(_ context.Context, obj kube.Object) error {
	kind := kube.KindOf(obj).Kind
	if s.Peek(kind, obj.GetNamespace(), obj.GetName()) != nil {
		return apierrors.NewAlreadyExists(schema.GroupResource{Resource: kind}, obj.GetName())
	}
	obj.SetUID(types.UID("uid-" + strconv.Itoa(s.version+1)))
	obj.SetCreationTimestamp(metav1.NewTime(s.now()))
	if status := part(obj, "Status"); status.IsValid() {
		status.SetZero()
		obj.SetGeneration(1)
	}
	stored := clone(obj)
	s.commit(kind, nil, stored)
	obj.SetResourceVersion(stored.GetResourceVersion())
	return nil
}

// current returns the stored object that a write of obj would replace, if its preconditions hold.
func (s *Server) current(obj kube.Object) (kube.Object, error) {
	kind := kube.KindOf(obj)
	stored, err := s.find(kind.Kind, obj.GetNamespace(), obj.GetName())
	switch version := obj.GetResourceVersion(); {
	case err != nil:
		return nil, err
	case obj.GetUID() != "" && obj.GetUID() != stored.GetUID():
		return nil, conflict(obj, "the UID in the precondition does not match")
	case version == "" && kind.Group == api.GroupVersion.Group:
		return nil, invalid(obj, "resourceVersion", "must be specified for an update")
	case version != "" && version != stored.GetResourceVersion():
		return nil, conflict(obj, "the object has been modified")
	}
	return stored, nil
}

// Update implements kube.Client.
func (s *Server) Update(_ context.Context, obj kube.Object) error {
	stored, err := s.current(obj)
	if err != nil {
		return err
	}
	return s.replace(stored, clone(obj), obj, true)
}

// replace stores next, less what only the server or the status subresource may set.
func (s *Server) replace(stored, next, into kube.Object, specSent bool) error {
	next.SetUID(stored.GetUID())
	next.SetResourceVersion(stored.GetResourceVersion())
	next.SetGeneration(stored.GetGeneration())
	next.SetCreationTimestamp(stored.GetCreationTimestamp())
	next.SetDeletionTimestamp(stored.GetDeletionTimestamp())
	if status := part(next, "Status"); status.IsValid() {
		status.Set(part(stored, "Status"))
		if specSent && !samePart(stored, next, "Spec") {
			next.SetGeneration(stored.GetGeneration() + 1)
		}
	}
	deleting := stored.GetDeletionTimestamp() != nil
	switch kind := kube.KindOf(stored).Kind; {
	case deleting && slices.ContainsFunc(next.GetFinalizers(), func(name string) bool {
		return !slices.Contains(stored.GetFinalizers(), name)
	}):
		return invalid(next, "finalizers", "no new finalizers can be added if the object is being deleted")
	case deleting && len(next.GetFinalizers()) == 0:
		s.commit(kind, stored, nil)
	case next.GetGeneration() != stored.GetGeneration() || !equality.Semantic.DeepEqual(stored, next):
		s.commit(kind, stored, next)
	}
	answer(into, next)
	return nil
}

// UpdateStatus implements kube.Client.
func (s *Server) UpdateStatus(_ context.Context, obj kube.Object) error {
	stored, err := s.current(obj)
	if err != nil {
		return err
	}
	if !samePart(stored, obj, "Status") {
		next := shallow(stored)
		part(next, "Status").Set(part(obj, "Status").Addr().MethodByName("DeepCopy").Call(nil)[0].Elem())
		s.commit(kube.KindOf(obj).Kind, stored, next)
		stored = next
	}
	answer(obj, stored)
	return nil
}

var patchable = map[string]string{"metadata": "ObjectMeta", "spec": "Spec", "status": "Status", "data": "Data"}

// Patch implements kube.Client. It encodes only the parts of the object that the patch names.
func (s *Server) Patch(_ context.Context, obj kube.Object, mergePatch []byte) error {
	stored, err := s.find(kube.KindOf(obj).Kind, obj.GetNamespace(), obj.GetName())
	if err != nil {
		return err
	}
	var patches map[string]json.RawMessage
	if err := json.Unmarshal(mergePatch, &patches); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	next := shallow(stored)
	for key, patch := range patches {
		if err := merge(part(next, patchable[key]), patch); err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
	}
	if _, err := s.current(next); err != nil {
		return err
	}
	return s.replace(stored, next, obj, patches["spec"] != nil)
}

func merge(value reflect.Value, patch []byte) error {
	if !value.IsValid() {
		return errors.New("only metadata, spec, status and data can be patched")
	}
	text, err := json.Marshal(value.Addr().Interface())
	if err != nil {
		return err
	}
	if text, err = jsonpatch.MergePatch(text, patch); err != nil {
		return err
	}
	value.SetZero()
	return json.Unmarshal(text, value.Addr().Interface())
}

// Delete implements kube.Client.
func (s *Server) Delete(_ context.Context, obj kube.Object) error {
	kind := kube.KindOf(obj).Kind
	stored, err := s.find(kind, obj.GetNamespace(), obj.GetName())
	switch {
	case err != nil:
		return err
	case obj.GetUID() != "" && obj.GetUID() != stored.GetUID():
		return conflict(obj, "the UID in the precondition does not match")
	case len(stored.GetFinalizers()) == 0:
		s.commit(kind, stored, nil)
	case stored.GetDeletionTimestamp() == nil:
		next := shallow(stored)
		next.SetDeletionTimestamp(new(metav1.NewTime(s.now())))
		if next.GetGeneration() > 0 {
			next.SetGeneration(next.GetGeneration() + 1)
		}
		s.commit(kind, stored, next)
	}
	return nil
}

// DeleteUnchanged implements kube.Client.
func (s *Server) DeleteUnchanged(ctx context.Context, obj kube.Object) error {
	stored := s.Peek(kube.KindOf(obj).Kind, obj.GetNamespace(), obj.GetName())
	if stored == nil || stored.GetResourceVersion() != obj.GetResourceVersion() {
		return nil
	}
	return s.Delete(ctx, stored)
}

// CollectGarbage deletes the objects whose owners are all gone. Those that they own in turn may need another call.
func (s *Server) CollectGarbage(ctx context.Context) {
	for _, kind := range slices.Sorted(maps.Keys(s.byKind)) {
		for _, obj := range s.All(kind) {
			owners := obj.GetOwnerReferences()
			if len(owners) > 0 && !slices.ContainsFunc(owners, func(ref metav1.OwnerReference) bool {
				owner := s.Peek(ref.Kind, obj.GetNamespace(), ref.Name)
				return owner != nil && owner.GetUID() == ref.UID
			}) {
				_ = s.Delete(ctx, obj) // It has just been found.
			}
		}
	}
}
