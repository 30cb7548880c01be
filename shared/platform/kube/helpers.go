package kube

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Find returns the named object, or nil when it does not exist.
func Find[T any, P interface {
	*T
	Object
}](ctx context.Context, reader Reader, namespace, name string) (P, error) {
	obj := P(new(T))
	if err := reader.Get(ctx, namespace, name, obj); err != nil {
		return nil, IgnoreNotFound(err)
	}
	return obj, nil
}

// IgnoreNotFound drops the error that says an object does not exist.
func IgnoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// IgnoreExists drops the error that says an object already exists.
func IgnoreExists(err error) error {
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Put writes obj whether or not it exists, without reading it.
func Put(ctx context.Context, client Client, obj Object) error {
	err := client.Update(ctx, obj)
	if apierrors.IsNotFound(err) {
		if err = client.Create(ctx, obj); apierrors.IsAlreadyExists(err) {
			err = client.Update(ctx, obj)
		}
	}
	return err
}

// EditMetadata writes what edit does to obj's labels, annotations and finalizers, on condition that obj is current.
// An edit that changes nothing writes nothing. The spec is never sent, so fields unknown to this release survive.
func EditMetadata(ctx context.Context, client Client, obj Object, edit func(*metav1.ObjectMeta)) error {
	patch := MetadataPatch(obj, edit)
	if patch == nil {
		return nil
	}
	return client.Patch(ctx, obj, patch)
}

// MetadataPatch is the merge patch that EditMetadata would send, or nil.
func MetadataPatch(obj Object, edit func(*metav1.ObjectMeta)) []byte {
	edited := metav1.ObjectMeta{
		Labels: map[string]string{}, Annotations: map[string]string{}, Finalizers: slices.Clone(obj.GetFinalizers()),
	}
	maps.Copy(edited.Labels, obj.GetLabels())
	maps.Copy(edited.Annotations, obj.GetAnnotations())
	edit(&edited)

	changes := map[string]any{}
	if diff := mapChanges(obj.GetLabels(), edited.Labels); len(diff) > 0 {
		changes["labels"] = diff
	}
	if diff := mapChanges(obj.GetAnnotations(), edited.Annotations); len(diff) > 0 {
		changes["annotations"] = diff
	}
	if !slices.Equal(obj.GetFinalizers(), edited.Finalizers) {
		changes["finalizers"] = edited.Finalizers
	}
	if len(changes) == 0 {
		return nil
	}
	changes["resourceVersion"] = obj.GetResourceVersion()
	patch, _ := json.Marshal(map[string]any{"metadata": changes}) // Strings always encode.
	return patch
}

func mapChanges(before, after map[string]string) map[string]*string {
	changes := map[string]*string{}
	for key := range before {
		if _, kept := after[key]; !kept {
			changes[key] = nil
		}
	}
	for key, value := range after {
		if old, had := before[key]; !had || old != value {
			changes[key] = &value
		}
	}
	return changes
}

// FindMetadata returns the metadata of a core object, or nil when it does not exist. No Secret's data is transferred.
func FindMetadata(
	ctx context.Context, reader Reader, kind, namespace, name string,
) (*metav1.PartialObjectMetadata, error) {
	obj := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
	if err := reader.Get(ctx, namespace, name, obj); err != nil {
		return nil, IgnoreNotFound(err)
	}
	return obj, nil
}

// SetOrDelete sets a label or annotation, or removes it when value is empty.
func SetOrDelete(entries map[string]string, key, value string) {
	if value == "" {
		delete(entries, key)
	} else {
		entries[key] = value
	}
}

// Flag is the value of a label or annotation that is either "true" or absent.
func Flag(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// OwnedBy are the owner references of an object that goes when owner does.
func OwnedBy(owner Object) []metav1.OwnerReference {
	kind := KindOf(owner)
	return []metav1.OwnerReference{
		{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID()},
	}
}

// IsRefusal reports an answer to a write that repeating would not change.
func IsRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsRequestEntityTooLargeError(err)
}

// IsOverQuota reports a write that a ResourceQuota has refused.
func IsOverQuota(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota")
}

// KindIsGoing reports that the CRD of one of the product's kinds, named in the plural, is being deleted.
func KindIsGoing(ctx context.Context, reader Reader, plural string) (bool, error) {
	definition := &metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
	}
	err := reader.Get(ctx, "", plural+"."+api.GroupVersion.Group, definition)
	return definition.DeletionTimestamp != nil, err
}

// LostRace reports a write that someone else's came before.
func LostRace(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
