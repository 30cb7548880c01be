package operate

import (
	"context"
	"fmt"
	"path"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Restored says what a restore did.
type Restored struct {
	Created int
	// Existing objects were left as they are.
	Existing []string
}

// Restore creates the objects of a backup, and replaces none. It may be repeated.
func (o *Operator) Restore(ctx context.Context, objects []unstructured.Unstructured) (done Restored, _ error) {
	for _, object := range objects {
		if kind := object.GroupVersionKind(); !slices.Contains(teamKinds, kind) && kind != api.PolicyKind &&
			kind != core("Namespace") {
			return done, refuse("a backup holds no %.60q, so this is not one: nothing was restored", kind.Kind)
		}
	}
	user, err := o.User(ctx)
	if err != nil {
		return done, fmt.Errorf("find out who restores: %w", err)
	}
	for _, object := range objects {
		name := object.GetKind() + " " + path.Join(object.GetNamespace(), object.GetName())
		switch object.GetKind() {
		case "Freeze": // The admission policy lets nobody make one in another's name.
			err = unstructured.SetNestedField(object.Object, user, "spec", "by")
		case "Workspace":
			err = unstructured.SetNestedField(object.Object, "true", "metadata", "annotations", api.AnnotationRestored)
		}
		if err == nil {
			err = o.Client.Create(ctx, &object)
		}
		switch {
		case err == nil:
			done.Created++
		case apierrors.IsAlreadyExists(err):
			done.Existing, err = append(done.Existing, name), nil
		default:
			return done, fmt.Errorf("restore the %s: %w. With the product installed, and the kind for policies "+
				"if you had any, restore again", name, err)
		}
	}
	return done, nil
}
