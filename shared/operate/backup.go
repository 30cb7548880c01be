package operate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

var (
	core = corev1.SchemeGroupVersion.WithKind
	ours = api.GroupVersion.WithKind
	// teamKinds are in the order of a restore: a Workspace comes after all that it reads, and before what renders it.
	teamKinds = []schema.GroupVersionKind{
		ours("Freeze"), core("Secret"), core("ConfigMap"), core("ServiceAccount"), ours("History"), ours("Notifier"),
		ours("ProviderConfig"), ours("VariableSet"), ours("Rollout"), ours("Project"), ours("Workspace"),
		ours("ClaimSource"), ours("WorkspaceSet"),
	}
	// passing annotations are about one run, and mean nothing in another cluster.
	passing = []string{
		api.AnnotationApproved, api.AnnotationRejected, api.AnnotationOverrideFreeze, api.AnnotationReconcileRequest,
		api.AnnotationUnlock, api.AnnotationRestoreState, api.AnnotationAcceptState, api.AnnotationSuspend,
		api.AnnotationExecutionAllowed, api.AnnotationDetectedRevision, api.AnnotationSlotRevoked,
		api.AnnotationGitUnreachable, api.AnnotationConfirmSecret, api.AnnotationRemoval,
		api.AnnotationRenderedOver, corev1.LastAppliedConfigAnnotation,
	}
)

// Backup is what an empty cluster needs to carry on.
type Backup struct {
	Objects []unstructured.Unstructured
	// Warnings name the Workspaces whose stored state may lack something.
	Warnings []string

	systemNamespace string
}

// Backup reads one namespace or, with none, each that uses the product, and what the install has for them all.
func (o *Operator) Backup(ctx context.Context, namespace, systemNamespace string) (*Backup, error) {
	workspaces, err := o.Workspaces(ctx, kube.Query{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	var projects api.ProjectList
	if err := o.Client.List(ctx, kube.Query{Namespace: namespace}, &projects); err != nil {
		return nil, err
	}
	backup, inUse := &Backup{systemNamespace: systemNamespace}, map[string]bool{}
	for _, project := range projects.Items {
		inUse[project.Namespace] = true
	}
	for _, ws := range workspaces {
		inUse[ws.Namespace] = true
		if ws.Status.Phase == api.PhaseApplying || ws.Status.Recovery.Hold != nil {
			backup.Warnings = append(backup.Warnings, fmt.Sprintf(
				"%s/%s is applying or on hold, so its state may lack resources: back up again once it is Applied",
				ws.Namespace, ws.Name))
		}
	}
	if len(inUse) == 0 {
		return nil, Missing("there is no Project or Workspace to back up: name a namespace with -n, or all with -A")
	}

	add := func(kind schema.GroupVersionKind, query kube.Query) {
		if err == nil {
			err = backup.add(ctx, o.Client, kind, query)
		}
	}
	if namespace == "" {
		add(api.PolicyKind, kube.Query{})
	}
	if namespace == "" && !inUse[systemNamespace] {
		add(ours("Freeze"), kube.Query{Namespace: systemNamespace})
		for _, name := range []string{api.WebhookSecretName, "magos-console"} {
			add(core("Secret"), kube.Query{Namespace: systemNamespace, Fields: "metadata.name=" + name})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inUse)) {
		add(core("Namespace"), kube.Query{Fields: "metadata.name=" + name})
		for _, kind := range teamKinds {
			add(kind, kube.Query{Namespace: name, Labels: "!" + api.LabelRunID})
			if kind == core("Secret") {
				// The values to mask bear the ID of the run that last wrote them, and outlast it.
				add(kind, kube.Query{
					Namespace: name, Labels: api.LabelRunID, Fields: "type=" + string(runprotocol.KnownSecretsType),
				})
			}
		}
	}
	return backup, err
}

// add makes one request, so that the parts of a state are from one moment.
func (b *Backup) add(ctx context.Context, from kube.Reader, kind schema.GroupVersionKind, query kube.Query) error {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	// Not every cluster has the kind for policies.
	if err := kube.IgnoreNotFound(from.List(ctx, query, &list)); err != nil {
		return fmt.Errorf("read each %s: %w", kind.Kind, err)
	}
	for _, object := range list.Items {
		if err := keepAppliedCommit(&object); err != nil {
			return fmt.Errorf("read the Workspace %s: %w", object.GetName(), err)
		}
		// A Workspace that is being destroyed would be built again.
		if object.GetDeletionTimestamp() == nil && !b.belongsToItsCluster(&object) {
			b.Objects = append(b.Objects, portable(object))
		}
	}
	return nil
}

func (b *Backup) belongsToItsCluster(object *unstructured.Unstructured) bool {
	if object.GetNamespace() == b.systemNamespace && object.GetLabels()["app.kubernetes.io/part-of"] == "magos" {
		return true // It comes with the install.
	}
	switch object.GetKind() {
	case "ServiceAccount":
		// Every namespace gets one, so it matters only if someone has given it an identity.
		return object.GetName() == "default" && len(object.GetAnnotations()) == 0
	case "Secret":
		return object.Object["type"] == string(corev1.SecretTypeServiceAccountToken) ||
			object.Object["type"] == "helm.sh/release.v1"
	case "ConfigMap":
		return object.GetName() == "kube-root-ca.crt"
	default:
		return false
	}
}

// portable drops the status, and all metadata that only its own cluster can make sense of.
func portable(object unstructured.Unstructured) unstructured.Unstructured {
	clean := unstructured.Unstructured{Object: maps.Clone(object.Object)}
	delete(clean.Object, "status")
	delete(clean.Object, "metadata")
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	delete(labels, api.LabelQueued)
	delete(labels, api.LabelAwaitingApproval)
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		// OpenShift gives each namespace its range of users.
		return strings.HasPrefix(key, "openshift.io/sa.scc.") ||
			slices.ContainsFunc(passing, func(one string) bool { return key == one || key == api.SignedBy(one) })
	})
	clean.SetNamespace(object.GetNamespace())
	clean.SetName(object.GetName())
	clean.SetLabels(labels)
	clean.SetAnnotations(annotations)
	return clean
}
