package runjob

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// runnerRole names the default account's ClusterRole, and its RoleBinding in each namespace.
const runnerRole = "magos-runner"

// EnsureAccess lets a Run's account report. It creates the default account on first use.
func EnsureAccess(ctx context.Context, client kube.Client, run *api.Run) error {
	ensure := ensureOwnAccount
	if serviceAccount(run) == api.DefaultServiceAccount {
		ensure = ensureDefaultAccount
	}
	if err := ensure(ctx, client, run); err != nil {
		return fmt.Errorf("give ServiceAccount %s the runner's rights: %w", serviceAccount(run), err)
	}
	return nil
}

// RevokeAccess removes what EnsureAccess gave a Workspace's own account. The default account is shared, and stays.
func RevokeAccess(ctx context.Context, client kube.Client, workspace *api.Workspace) error {
	meta := reporterMeta(workspace.Namespace, workspace.Name)
	for _, obj := range []kube.Object{&rbacv1.RoleBinding{ObjectMeta: meta}, &rbacv1.Role{ObjectMeta: meta}} {
		if err := kube.IgnoreNotFound(client.Delete(ctx, obj)); err != nil {
			return fmt.Errorf("revoke the runner's rights: %w", err)
		}
	}
	return nil
}

func ensureDefaultAccount(ctx context.Context, client kube.Client, run *api.Run) error {
	if binding, err := kube.Find[rbacv1.RoleBinding](ctx, client, run.Namespace, runnerRole); binding != nil ||
		err != nil {
		return err
	}
	labels := map[string]string{api.LabelManagedBy: api.ManagedBy}
	account := &corev1.ServiceAccount{
		ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: api.DefaultServiceAccount, Labels: labels},
	}
	err := client.Create(ctx, account)
	if apierrors.IsAlreadyExists(err) {
		err = client.Get(ctx, run.Namespace, api.DefaultServiceAccount, account)
	}
	if err != nil {
		return err
	}
	// The binding goes when the account does, so finding the binding stands for finding both.
	owner := metav1.OwnerReference{
		APIVersion: "v1", Kind: rbacv1.ServiceAccountKind, Name: account.Name, UID: account.UID,
	}
	meta := metav1.ObjectMeta{
		Namespace: run.Namespace, Name: runnerRole, Labels: labels, OwnerReferences: []metav1.OwnerReference{owner},
	}
	return kube.IgnoreExists(client.Create(ctx, newBinding(meta, "ClusterRole", account.Name)))
}

func ensureOwnAccount(ctx context.Context, client kube.Client, run *api.Run) error {
	meta := reporterMeta(run.Namespace, run.Spec.Workspace)
	rules := reporterRules(run)
	err := ensure(ctx, client, &rbacv1.Role{ObjectMeta: meta, Rules: rules},
		func(role *rbacv1.Role) { role.Rules = rules })
	if err != nil {
		return err
	}
	wanted := newBinding(meta, "Role", serviceAccount(run))
	return ensure(ctx, client, wanted.DeepCopy(), func(binding *rbacv1.RoleBinding) {
		binding.Subjects = wanted.Subjects
	})
}

// ensure creates fresh or, when an object has its name, writes what correct changes in that object.
func ensure[T any, P interface {
	*T
	kube.Object
}](ctx context.Context, client kube.Client, fresh P, correct func(P)) error {
	found, err := kube.Find[T, P](ctx, client, fresh.GetNamespace(), fresh.GetName())
	if err != nil {
		return err
	}
	if found == nil {
		return kube.IgnoreExists(client.Create(ctx, fresh))
	}
	before := found.DeepCopyObject()
	if correct(found); equality.Semantic.DeepEqual(before, found) {
		return nil
	}
	return client.Update(ctx, found)
}

// reporterMeta has no owner, so that an apply can still report while its Workspace is being deleted.
func reporterMeta(namespace, workspace string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace,
		Name:      runnerRole + "-" + names.Label(workspace),
		Labels:    map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelWorkspace: names.Label(workspace)},
	}
}

func reporterRules(run *api.Run) []rbacv1.PolicyRule {
	group := kube.KindOf(run).Group
	rule := func(group, verb, resource string, only ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{
			APIGroups: []string{group}, Verbs: []string{verb}, Resources: []string{resource}, ResourceNames: only,
		}
	}
	rules := []rbacv1.PolicyRule{
		rule(group, "get", "workspaces", run.Spec.Workspace),
		rule(group, "get", "runs"),
		rule(group, "update", "runs/status"),
		rule(corev1.GroupName, "create", "secrets"),
		rule(corev1.GroupName, "update", "secrets", names.Outputs(run.Spec.Workspace), runprotocol.KnownSecrets(run)),
		rule(corev1.GroupName, "create", "configmaps"),
	}
	if url, err := address.ParseURL(run.Spec.WorkspaceSpec.Source.RepoURL); err == nil {
		rules = append(rules, rule(corev1.GroupName, "get", "configmaps", address.KnownHostsName(url.HostPort())))
	}
	return rules
}

func newBinding(meta metav1.ObjectMeta, roleKind, account string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: roleKind, Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: meta.Namespace, Name: account}},
	}
}
