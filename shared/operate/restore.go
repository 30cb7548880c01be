package operate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// Restored says what a restore did.
type Restored struct {
	Created int
	// Existing objects were left as they are.
	Existing []string
}

// Restore creates the objects of a backup, and replaces none. It may be repeated.
func (o *Operator) Restore(
	ctx context.Context, objects []unstructured.Unstructured, systemNamespace string,
) (done Restored, _ error) {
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
	owners, noted := stateowner.Registry{Client: o.Client, Namespace: systemNamespace}, map[string]bool{}
	for _, object := range objects {
		name := object.GetKind() + " " + path.Join(object.GetNamespace(), object.GetName())
		switch object.GetKind() {
		case "Freeze": // The admission policy lets nobody make one in another's name.
			err = unstructured.SetNestedField(object.Object, user, "spec", "by")
		case "Workspace", "Secret":
			err = o.doubtState(ctx, &object, owners, noted)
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

// doubtState records, before a state or its Workspace is created, that it may be older than the last apply. No edit of
// the Workspace can then drop that. noted holds the namespaces whose own note this restore has written.
func (o *Operator) doubtState(
	ctx context.Context, object *unstructured.Unstructured, owners stateowner.Registry, noted map[string]bool,
) error {
	namespace, suffix := object.GetNamespace(), statestore.SuffixOf(object.GetName())
	record := &stateowner.Record{
		Place: names.DefaultPlace(namespace, suffix), Namespace: namespace, Backend: api.BackendDefault,
	}
	if object.GetKind() == "Workspace" {
		var ws api.Workspace
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &ws); err != nil {
			return err
		}
		record = stateowner.NoteFor(&ws)
	} else if suffix == "" {
		return nil
	}
	existing := &metav1.PartialObjectMetadata{}
	existing.SetGroupVersionKind(object.GroupVersionKind())
	if err := o.Client.Get(ctx, namespace, object.GetName(), existing); !apierrors.IsNotFound(err) {
		return err
	}
	doubt := api.Doubt{Reason: api.ReasonRestored}
	if !noted[namespace] {
		if err := owners.Raise(ctx, stateowner.RestoreNote(namespace), doubt, time.Now()); err != nil {
			return err
		}
		noted[namespace] = true
	}
	return owners.Raise(ctx, record, doubt, time.Now())
}
