package operate

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Destroy deletes a Workspace whose root was removed, so that a plan of its destruction comes to wait for approval.
func (o *Operator) Destroy(ctx context.Context, namespace, name string) (*api.Workspace, error) {
	return o.settleRemoval(ctx, namespace, name, api.RemovalDestroy, api.DeletionDestroy)
}

// Forget deletes a Workspace whose root was removed, and keeps its infrastructure. It calls off a destroy that waits.
func (o *Operator) Forget(ctx context.Context, namespace, name string) (*api.Workspace, error) {
	return o.settleRemoval(ctx, namespace, name, api.RemovalForget, api.DeletionRetain)
}

func maySettle(ws *api.Workspace, decision string) error {
	isDestroying := ws.Status.Run.Work() == api.RunDestroy && ws.Status.Run.Stage == api.StageApplying
	switch {
	case !ws.IsRemoved():
		return refuse("%s is not listed as removed: remove its folder or its claim from git first, "+
			"or delete the Workspace with the deletionPolicy that you want", ws.Name)
	case isDestroying:
		return refuse("run %s is destroying %s: see magos logs", ws.Status.CurrentRunID, ws.Name)
	case decision == api.RemovalForget:
		return nil
	case ws.DeletionTimestamp != nil:
		return refuse("%s is being deleted already: magos why says what it waits for", ws.Name)
	case inputs.DestroyBasis(&ws.Status) == "":
		return refuse("no run holds what %s last applied: magos why says what to do", ws.Name)
	case ws.Spec.Policy != api.PolicyFullControl:
		return refuse("the policy of %s is %s, which does not allow deleting: "+
			`kubectl patch workspace %[1]s -n %[3]s --type=merge -p '{"spec":{"policy":"full-control"}}'`,
			ws.Name, ws.Spec.Policy, ws.Namespace)
	default:
		return mayRun(ws)
	}
}

// settleRemoval makes both writes conditional, so that a root which has just come back is not deleted. It returns the
// Workspace as it was just before, marked as being deleted.
func (o *Operator) settleRemoval(
	ctx context.Context, namespace, name, decision string, policy api.DeletionPolicy,
) (ws *api.Workspace, _ error) {
	user, err := o.User(ctx)
	if err != nil {
		return nil, fmt.Errorf("find out who acts: %w", err)
	}
	// Half of the request would leave a Workspace whose later deletion destroys.
	if may, err := o.May(ctx, namespace, name, "delete"); err != nil {
		return nil, err
	} else if !may {
		return nil, apierrors.NewForbidden(schema.GroupResource{Resource: "Workspace"}, name,
			fmt.Errorf("%s may not delete in %s; ask for the ClusterRole magos-edit", user, namespace))
	}
	err = kube.RetryConflicts(func() error {
		if ws, err = o.Workspace(ctx, namespace, name); err != nil {
			return err
		}
		if err := maySettle(ws, decision); err != nil {
			return err
		}
		patch, _ := json.Marshal(map[string]any{ // Strings always encode.
			"metadata": map[string]any{"resourceVersion": ws.ResourceVersion, "annotations": map[string]string{
				api.AnnotationRemoval: decision, api.SignedBy(api.AnnotationRemoval): decision + "/" + user,
			}},
			"spec": map[string]any{"deletionPolicy": policy},
		})
		if err := o.Client.Patch(ctx, ws, patch); err != nil || ws.DeletionTimestamp != nil {
			return err
		}
		err := o.Client.DeleteVersion(ctx, ws)
		ws.DeletionTimestamp = new(metav1.Now())
		return err
	})
	return ws, err
}

// keepAppliedCommit saves what a removed root needs of its status, so that it can be destroyed after a restore.
func keepAppliedCommit(object *unstructured.Unstructured) error {
	if object.GroupVersionKind() != ours("Workspace") {
		return nil
	}
	var ws api.Workspace
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &ws); err != nil {
		return err
	}
	if success := ws.Status.LastSuccess; ws.IsRemoved() && success != nil && success.Commit != "" {
		metav1.SetMetaDataAnnotation(&ws.ObjectMeta, api.AnnotationAppliedCommit, success.Commit)
		object.SetAnnotations(ws.Annotations)
	}
	return nil
}
