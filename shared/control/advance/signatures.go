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

// signaturePolicy names the ValidatingAdmissionPolicy, and its binding, that guard who is named for an action.
const signaturePolicy = "magos-signatures"

// authorsPolicy guards who is named for an Operation.
const authorsPolicy = "magos-authors"

// signed are the annotations that may have a name beside them. An approval has a policy of its own.
var signed = []string{
	api.AnnotationRejected, api.AnnotationReconcileRequest, api.AnnotationUnlock, api.AnnotationRestoreState,
	api.AnnotationAcceptState, api.AnnotationConfirmSecret, api.AnnotationSuspend,
}

func gatherSignatures(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	if slices.ContainsFunc(signed, func(key string) bool { return f.annotation(api.SignedBy(key)) != "" }) {
		f.signaturesGuarded, err = isBound(ctx, reader, signaturePolicy)
	}
	return err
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
	if name, named := strings.CutPrefix(f.annotation(api.SignedBy(key)), value+"/"); named && f.signaturesGuarded {
		return name
	}
	return ""
}

// dropSpentSignatures follows the removal of the annotations that they stood beside.
func (f *facts) dropSpentSignatures(annotations map[string]string) {
	for _, key := range signed {
		untold := key == api.AnnotationSuspend && f.ws.Status.Outbox.Suspended != f.ws.Spec.Suspend
		if annotations[key] == "" && !untold {
			delete(annotations, api.SignedBy(key))
		}
	}
}
