package operate

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// RestoreFreeze names the Freeze that a restore puts on each namespace.
const RestoreFreeze = "restored"

// Restored says what a restore did.
type Restored struct {
	Created int
	// Existing objects were left as they are.
	Existing []string
	Frozen   []string
}

// Restore creates the objects of a backup, and replaces none. It first freezes each namespace, because a state that
// is older than the last apply would otherwise build again what exists. It may be repeated.
func (o *Operator) Restore(ctx context.Context, objects []unstructured.Unstructured) (done Restored, _ error) {
	for _, object := range objects {
		if kind := object.GroupVersionKind(); !slices.Contains(teamKinds, kind) && kind != policyKind &&
			kind != core("Namespace") {
			return done, refuse("a backup holds no %.60q, so this is not one: nothing was restored", kind.Kind)
		}
	}
	user, err := o.User(ctx)
	if err != nil {
		return done, fmt.Errorf("find out who restores: %w", err)
	}
	for _, object := range objects {
		kind, namespace := object.GetKind(), object.GetNamespace()
		name := fmt.Sprintf("%s %s/%s", kind, namespace, object.GetName())
		if kind == "Freeze" {
			// The admission policy lets nobody make one in another's name.
			err = unstructured.SetNestedField(object.Object, user, "spec", "by")
		} else if slices.Contains([]string{"Workspace", "ClaimSource", "WorkspaceSet"}, kind) &&
			!slices.Contains(done.Frozen, namespace) {
			err = o.freezeForRestore(ctx, namespace, user)
			done.Frozen = append(done.Frozen, namespace)
		}
		if err == nil {
			err = o.Client.Create(ctx, &object)
		}
		switch {
		case err == nil:
			done.Created++
		case !apierrors.IsAlreadyExists(err):
			return done, fmt.Errorf("restore the %s: %w. With the product installed, and the kind for policies "+
				"if you had any, restore again", name, err)
		case kind != "Namespace" && kind != "ServiceAccount":
			done.Existing = append(done.Existing, name)
		}
		err = nil
	}
	return done, nil
}

func (o *Operator) freezeForRestore(ctx context.Context, namespace, user string) error {
	return kube.IgnoreExists(o.Client.Create(ctx, &api.Freeze{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: RestoreFreeze},
		Spec:       api.FreezeSpec{By: user, Reason: "restored from a backup; lift it once you have read the plans"},
	}))
}
