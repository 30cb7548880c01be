package advance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// tidyMetadata makes the finalizer, labels and annotations agree with the committed status. An annotation is
// cleared only after the status has recorded it, and only by a write that fails if a newer value has been set.
func (f *facts) tidyMetadata(meta *metav1.ObjectMeta) {
	status := &f.ws.Status
	if !f.deleting() && !slices.Contains(meta.Finalizers, api.Finalizer) {
		meta.Finalizers = append(meta.Finalizers, api.Finalizer)
	}
	kube.SetOrDelete(meta.Labels, api.LabelAwaitingApproval, kube.Flag(status.AwaitingApproval != nil))
	if f.desired != nil && !f.deleting() {
		f.indexLabels(meta.Labels)
		kube.SetOrDelete(meta.Annotations, api.AnnotationExecutionAllowed, kube.Flag(f.granted()))
	} else if f.deleting() {
		for _, key := range inputs.StateReadLabels(f.ws) {
			meta.Labels[key] = "true"
		}
	}

	pending := pendingRequests(f.ws, status)
	for key, value := range pending.ByAnnotation() {
		if *value == "" {
			delete(meta.Annotations, key)
		}
	}
	if f.ws.Spec.Source.RepoURL == "" || f.revisionApplied(status, f.annotation(api.AnnotationDetectedRevision)) {
		delete(meta.Annotations, api.AnnotationDetectedRevision)
	}
	if f.ws.Spec.Source.RepoURL == "" || address.IsCommit(f.ws.Spec.Source.TargetRevision) {
		delete(meta.Annotations, api.AnnotationGitUnreachable) // Nothing asks git for it any more.
	}
	// Leave to apply counts only for a plan that exists, so any given in advance is dropped like a stale one.
	planExists := status.Run.Open() && status.Run.Stage != api.StagePlanning
	waiting := cmp.Or(status.AwaitingApproval, &api.AwaitingApproval{})
	counted := waiting.Needed > 0 && waiting.Taken == f.approvalAnnotations()
	for _, key := range []string{api.AnnotationApproved, api.AnnotationOverrideFreeze} {
		if !planExists || !f.verdict(key).given || (key == api.AnnotationApproved && counted) {
			delete(meta.Annotations, key)
		}
	}
	if !status.Run.Open() || !f.isRejected() {
		delete(meta.Annotations, api.AnnotationRejected)
	}
	if len(f.newlyConfirmed(status)) == 0 {
		delete(meta.Annotations, api.AnnotationConfirmSecret)
	}
	f.tidyRemoval(meta.Annotations)
	f.dropSpentSignatures(meta.Annotations)
}

func (f *facts) indexLabels(labels map[string]string) {
	maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, api.LabelPrefixIndex) })
	for _, key := range f.desired.Index {
		labels[key] = "true"
	}
	kube.SetOrDelete(labels, api.LabelRepository, address.Label(f.ws.Spec.Source.RepoURL))
	kube.SetOrDelete(labels, api.LabelInRollout, kube.Flag(f.desired.rollout != nil))
	kube.SetOrDelete(labels, api.LabelPreviewed,
		kube.Flag(f.desired.project != nil && f.desired.project.Spec.PullRequests != nil))
	kube.SetOrDelete(labels, api.LabelUsesVariables, kube.Flag(len(variables.SetNames(f.ws, f.desired.project)) > 0))
}

func (f *facts) notePush(meta *metav1.ObjectMeta) {
	if f.pushed != "" {
		meta.Annotations[api.AnnotationDetectedRevision] = f.pushed
	}
}

// finalMetadata is tidyMetadata for the end of a pass, when it is known whether the Workspace waits for a slot.
func (f *facts) finalMetadata(meta *metav1.ObjectMeta) {
	f.tidyMetadata(meta)
	f.notePush(meta)
	kube.SetOrDelete(meta.Labels, api.LabelQueued, string(f.slotRefused))
	delete(meta.Annotations, api.AnnotationSlotRevoked)
}
