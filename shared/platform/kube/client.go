// Package kube is a small typed client for the few kinds that the product uses.
// It has no cache, does no discovery and links no clientset, so a function starts in milliseconds.
package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a pointer to an API object. An *unstructured.Unstructured must have its kind set.
// So must a *metav1.PartialObjectMetadata, which reads an object's metadata and nothing more.
type Object interface {
	metav1.Object
	runtime.Object
}

// ObjectList is a pointer to a list of API objects.
type ObjectList interface {
	metav1.ListInterface
	runtime.Object
}

// Query selects objects. An empty namespace means all of them.
type Query struct {
	Namespace string
	Labels    string
	Fields    string
	Limit     int64
	Continue  string
}

// Reader reads the truth from the API server. Errors are those of k8s.io/apimachinery/pkg/api/errors.
type Reader interface {
	Get(ctx context.Context, namespace, name string, into Object) error
	List(ctx context.Context, query Query, into ObjectList) error
}

// Client also writes. Each write but Delete replaces obj with what the server stored.
type Client interface {
	Reader
	Create(ctx context.Context, obj Object) error
	// Update and UpdateStatus are conditional on obj's resourceVersion, when it has one.
	Update(ctx context.Context, obj Object) error
	UpdateStatus(ctx context.Context, obj Object) error
	// Patch applies a JSON merge patch, which is conditional when it holds metadata.resourceVersion.
	Patch(ctx context.Context, obj Object, mergePatch []byte) error
	// Delete is conditional on obj's UID, when it has one. Dependents go in the background.
	Delete(ctx context.Context, obj Object) error
	// DeleteUnchanged is conditional on obj's resourceVersion, and does nothing if that has moved or obj is gone.
	DeleteUnchanged(ctx context.Context, obj Object) error
}
