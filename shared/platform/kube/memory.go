package kube

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// FromMemory is a Reader's Get among objects that have been read before.
func FromMemory[T any](objects map[string]*T, name string, into *T) error {
	if objects[name] == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, name)
	}
	*into = *objects[name]
	return nil
}
