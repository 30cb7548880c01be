package runjob

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// AccountSelector picks the runs' accounts.
const AccountSelector = api.LabelManagedBy + "=" + api.ManagedBy + "," + api.LabelRunID

// EnsureAccess gives a run an account of its own, whose token the pod mounts. The pod's account, which Workspaces
// may share, is only its identity towards others. None of that is ever updated, so a slow replica can undo nothing.
func EnsureAccess(ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase) error {
	steps := []func() error{func() error { return ensureRunAccount(ctx, client, run, phase) }}
	if name := serviceAccount(run, phase); name == api.DefaultServiceAccount || name == api.PreviewServiceAccount {
		steps = append(steps, func() error { return ensureDefaultAccount(ctx, client, run.Namespace, name) })
	}
	if check := run.Spec.FreezeCheck(); check != nil && check.SystemNamespace != settings.InstallNamespace {
		steps = append(steps, func() error { return shareFreezes(ctx, client, check.SystemNamespace) })
	}
	if err := parallel.All(ctx, steps...); err != nil {
		return fmt.Errorf("give the run its account: %w", err)
	}
	return nil
}

// RevokeAccess deletes a run's account. Its token is void from then on, and its rights go with it.
func RevokeAccess(ctx context.Context, client kube.Client, namespace, run string) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: names.RunAccount(run)}}
	return kube.IgnoreNotFound(client.Delete(ctx, account))
}

// shareFreezes does for another system namespace what config/rbac does for the usual one.
func shareFreezes(ctx context.Context, client kube.Client, namespace string) error {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: "magos-see-freezes"}
	accounts := rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:serviceaccounts"}
	binding, err := kube.Find[rbacv1.RoleBinding](ctx, client, namespace, meta.Name)
	if binding != nil {
		isEveryone := func(subject rbacv1.Subject) bool { return subject.Name == "system:authenticated" }
		at := slices.IndexFunc(binding.Subjects, isEveryone)
		if at < 0 {
			return nil
		}
		binding.Subjects[at] = accounts // No manifest replaces this binding on an upgrade.
		return client.Update(ctx, binding)
	}
	if err == nil {
		err = kube.IgnoreExists(client.Create(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
			Verbs: []string{"list"}, APIGroups: []string{api.GroupVersion.Group}, Resources: []string{"freezes"},
		}}}))
	}
	if err != nil {
		return err
	}
	return kube.IgnoreExists(client.Create(ctx, &rbacv1.RoleBinding{
		ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
		Subjects: []rbacv1.Subject{accounts},
	}))
}

func ensureDefaultAccount(ctx context.Context, client kube.Client, namespace, name string) error {
	found, err := kube.Find[corev1.ServiceAccount](ctx, client, namespace, name)
	if found != nil || err != nil {
		return err
	}
	return kube.IgnoreExists(client.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: name,
		Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
	}}))
}

// ensureRunAccount gives a real run's account no owner, so that an apply can save its state while its Run is being
// deleted.
func ensureRunAccount(ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase) error {
	if run.Spec.Basis != nil {
		return ensureProbeAccount(ctx, client, run)
	}
	var owners []metav1.OwnerReference
	if runprotocol.IsReadOnly(run) {
		owners = kube.OwnedBy(run)
	}
	meta, err := ensureAccount(ctx, client, run, run.Spec.ID, owners)
	if err != nil {
		return err
	}
	token := tokenOf(meta)
	if err := ensureGitTokens(ctx, client, run, phase, meta); err != nil {
		return err
	}
	if phase == runprotocol.Apply {
		meta.Name += "-apply" // The plan's Role may be from a release that knew fewer of the apply's needs.
	}
	return createAll(ctx, client,
		token, &rbacv1.Role{ObjectMeta: *meta.DeepCopy(), Rules: rulesOf(run)}, bindingOf(meta, token.Name))
}

// ensureAccount returns the metadata for what goes with the account.
func ensureAccount(
	ctx context.Context, client kube.Client, run *api.Run, runID string, owners []metav1.OwnerReference,
) (metav1.ObjectMeta, error) {
	meta := metav1.ObjectMeta{
		Namespace: run.Namespace, Name: accountOf(run), Labels: names.RunLabels(run.Spec.Workspace, runID),
	}
	account := &corev1.ServiceAccount{ObjectMeta: *meta.DeepCopy()}
	account.Annotations, account.OwnerReferences = map[string]string{AnnotationWorkspace: run.Spec.Workspace}, owners
	err := client.Create(ctx, account)
	if apierrors.IsAlreadyExists(err) {
		err = client.Get(ctx, meta.Namespace, meta.Name, account)
	}
	meta.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "v1", Kind: rbacv1.ServiceAccountKind, Name: account.Name, UID: account.UID},
	}
	return meta, err
}

// tokenOf is unlike a requested token: it lasts for as long as a plan waits, and no function ever sees it.
func tokenOf(account metav1.ObjectMeta) *corev1.Secret {
	token := &corev1.Secret{ObjectMeta: *account.DeepCopy(), Type: corev1.SecretTypeServiceAccountToken}
	token.Annotations = map[string]string{corev1.ServiceAccountNameKey: account.Name}
	return token
}

func bindingOf(role metav1.ObjectMeta, account string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: *role.DeepCopy(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: role.Namespace, Name: account}},
	}
}

func createAll(ctx context.Context, client kube.Client, objects ...kube.Object) error {
	return parallel.ForEach(ctx, objects,
		func(obj *kube.Object) error { return kube.IgnoreExists(client.Create(ctx, *obj)) })
}

// AnnotationWorkspace holds, on a run's account and a probe's Job, the Workspace's whole name.
const AnnotationWorkspace = "magosproject.io/workspace"

// rulesOf names every object. RBAC cannot do that for create, so the admission policy allows only the run's
// artifacts and what these rules let it get.
func rulesOf(run *api.Run) []rbacv1.PolicyRule {
	const core, leases = corev1.GroupName, "coordination.k8s.io"
	var rules []rbacv1.PolicyRule
	allow := func(verbs []string, group, resource string, only ...string) {
		rules = append(rules, rbacv1.PolicyRule{
			Verbs: verbs, APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: only,
		})
	}
	create, get, edit := []string{"create"}, []string{"get"}, []string{"get", "update"}
	spec, ours := &run.Spec.WorkspaceSpec, api.GroupVersion.Group
	allow(get, ours, "runs", run.Name)
	allow([]string{"update"}, ours, "runs/status", run.Name)
	allow(create, core, "secrets")
	allow(create, core, "configmaps")
	readOnly := runprotocol.IsReadOnly(run)
	mayEncryptAgain := spec.Terraform.Engine == api.EngineOpenTofu && !readOnly && !run.Spec.OnlyObserves()
	if run.Spec.Apply != nil || mayEncryptAgain {
		allow([]string{"update", "delete"}, core, "secrets", artifact.RescueRoomNames(run)...)
	}
	if run.Spec.FreezeCheck() != nil {
		allow([]string{"list"}, ours, "freezes")
	}
	if readOnly {
		allow(get, core, "secrets", names.RunAccount(run.Name)) // The runner tests the admission policy with it.
	} else {
		allow(get, ours, "workspaces", run.Spec.Workspace)
		allow(edit, core, "secrets", names.Outputs(run.Spec.Workspace), runprotocol.KnownSecrets(run))
		allow(create, ours, "inventories")
		allow(edit, ours, "inventories", run.Spec.Workspace)
	}
	repositories := []string{spec.Source.RepoURL}
	for _, access := range run.Spec.GitAccess {
		repositories = append(repositories, access.URL)
	}
	for _, repository := range repositories {
		if url, err := address.ParseURL(repository); err == nil && url.IsSSH() {
			allow(get, core, "configmaps", address.KnownHostsName(url.HostPort()))
		}
	}
	if !mayUseDefaultBackend(&run.Spec.RunConfig) {
		return rules
	}
	store := statestore.For(nil, run.Namespace, names.StateKey(run.Spec.Workspace, spec))
	parts := store.SlotNames()
	if spec.Terraform.Engine != api.EngineOpenTofu {
		parts = append(parts, store.ContinuationNames()...)
	}
	if readOnly || (run.Spec.OnlyObserves() && run.Spec.Restore == nil) {
		allow(get, core, "secrets", append(parts, store.HeadName())...)
	} else {
		allow(edit, core, "secrets", store.HeadName())
		allow([]string{"get", "update", "delete"}, core, "secrets", parts...)
	}
	if !readOnly {
		allow(create, leases, "leases")
		allow(edit, leases, "leases", store.LockName())
	}
	return rules
}

// mayUseDefaultBackend is true for a module's own backend too, since only the runner reads the module.
func mayUseDefaultBackend(config *api.RunConfig) bool {
	if backend := config.WorkspaceSpec.Backend; backend != nil && backend.Type != "" {
		return backend.Type == "kubernetes"
	}
	return config.Backend == nil || config.Backend.Spec.Type == "kubernetes"
}
