package migrate

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// removeSharedRights takes away what format 1 gave the pods' accounts, in each namespace where nothing needs it.
func removeSharedRights(ctx context.Context, client kube.Client, managed func(namespace string) (bool, error)) error {
	bindings, err := kube.ListMetadata(ctx, client, &rbacv1.RoleBinding{},
		kube.Query{Labels: api.LabelManagedBy + "=" + api.ManagedBy + ",!" + api.LabelRunID})
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, binding := range bindings {
		namespace := binding.Namespace
		if !strings.HasPrefix(binding.Name, "magos-runner") {
			continue
		}
		if _, known := needed[namespace]; !known {
			ours, err := managed(namespace)
			if needed[namespace] = true; ours {
				needed[namespace], err = needsSharedRights(ctx, client, namespace)
			}
			if err != nil {
				return err
			}
		}
		if needed[namespace] {
			continue
		}
		removed := []kube.Object{&rbacv1.RoleBinding{ObjectMeta: binding}}
		if binding.Labels[api.LabelWorkspace] != "" { // A Workspace's own account had a Role of the same name.
			role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: binding.Name}}
			removed = slices.Insert(removed, 0, kube.Object(role))
		}
		for _, obj := range removed {
			if err := kube.IgnoreNotFound(client.Delete(ctx, obj)); err != nil {
				return err
			}
		}
	}
	return nil
}

// needsSharedRights finds an open run that format 1 began: one with no account of its own, or with a plan that names
// the kubernetes backend, which uses the pod's.
func needsSharedRights(ctx context.Context, client kube.Client, namespace string) (bool, error) {
	var runs api.RunList
	if err := client.List(ctx, kube.Query{Namespace: namespace, Fields: "status.result="}, &runs); err != nil {
		return false, err
	}
	for _, run := range runs.Items {
		if run.Spec.Owner() != api.OwnerWorkspace {
			continue
		}
		if run.Status.SavedPlan != nil && (run.Status.State == nil || run.Status.State.Place == "") {
			return true, nil
		}
		account, err := kube.Find[corev1.ServiceAccount](ctx, client, namespace, names.RunAccount(run.Name))
		if account == nil {
			return true, err
		}
	}
	return false, nil
}
