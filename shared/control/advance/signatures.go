package advance

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// These name the ValidatingAdmissionPolicies, and their bindings, that vouch for who is named.
const (
	approvalPolicy  = "magos-approval"
	authorsPolicy   = "magos-authors"
	signaturePolicy = "magos-signatures"
)

// signed are the annotations that may have a name beside them, with the policy that vouches for it.
var signed = map[string]string{
	api.AnnotationApproved: approvalPolicy, api.AnnotationOverrideFreeze: approvalPolicy,
	api.AnnotationRejected: signaturePolicy, api.AnnotationReconcileRequest: signaturePolicy,
	api.AnnotationUnlock: signaturePolicy, api.AnnotationRestoreState: signaturePolicy,
	api.AnnotationAcceptState: signaturePolicy, api.AnnotationConfirmSecret: signaturePolicy,
	api.AnnotationSuspend: signaturePolicy, api.AnnotationRemoval: signaturePolicy,
}

// gatherGuards leaves out the approvals' while a Job runs, as they count only for a plan that waits.
func gatherGuards(ctx context.Context, reader kube.Reader, f *facts) error {
	needed := map[string]bool{}
	for key, policy := range signed {
		needed[policy] = needed[policy] || f.annotation(api.SignedBy(key)) != ""
	}
	needed[approvalPolicy] = needed[approvalPolicy] && !f.ws.Status.Run.HasJob()
	for _, policy := range []string{approvalPolicy, signaturePolicy} {
		if !needed[policy] {
			continue
		}
		if bound, err := isBound(ctx, reader, policy); err != nil {
			return err
		} else if bound {
			f.guards = append(f.guards, policy)
		}
	}
	return nil
}

func isBound(ctx context.Context, reader kube.Reader, policy string) (bool, error) {
	for _, kind := range []string{"ValidatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy"} {
		guard := &metav1.PartialObjectMetadata{
			TypeMeta: metav1.TypeMeta{APIVersion: "admissionregistration.k8s.io/v1", Kind: kind},
		}
		if err := reader.Get(ctx, "", policy, guard); apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return true, nil
}

// signer is who gave an annotation this value, or empty when the API server does not vouch for a name.
func (f *facts) signer(key, value string) string {
	name, named := strings.CutPrefix(f.annotation(api.SignedBy(key)), value+"/")
	if named && slices.Contains(f.guards, signed[key]) {
		return name
	}
	return ""
}

// verdict is a person's word on a plan: an approval, a rejection, or leave to pass a freeze.
type verdict struct {
	// given is false for a word on any run but the latest.
	given bool
	by    string
}

func (f *facts) verdict(annotation string) verdict {
	runID := f.ws.Status.CurrentRunID
	if runID == "" || f.annotation(annotation) != runID {
		return verdict{}
	}
	return verdict{given: true, by: f.signer(annotation, runID)}
}

// dropSpentSignatures follows the removal of the annotations that they stood beside.
func (f *facts) dropSpentSignatures(annotations map[string]string) {
	for key := range signed {
		untold := key == api.AnnotationSuspend && f.ws.Status.Outbox.Suspended != f.ws.Spec.Suspend
		if annotations[key] == "" && !untold {
			delete(annotations, api.SignedBy(key))
		}
	}
}
