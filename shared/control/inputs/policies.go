package inputs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// A Run holds the policies twice, and an object may have about 1.5 MiB.
const maxPolicyBytes = 384 << 10

// validationOf is the Workspace's own, else its Project's. It is not known when that Project does not exist.
func validationOf(ws *api.Workspace, project *api.Project) (_ *api.Validation, known bool) {
	switch {
	case ws.Spec.Validation != nil:
		return ws.Spec.Validation, true
	case project != nil:
		return project.Spec.Validation, true
	default:
		return nil, false
	}
}

// Policies reads the ValidatingPolicies that a run's plan must pass. Fault says why they cannot be used.
func (r *Resolved) Policies(ctx context.Context, reader kube.Reader) (policies []api.Policy, fault string, _ error) {
	selectors := r.Config.RequiredPolicies
	if validation := r.Config.WorkspaceSpec.Validation; validation != nil && validation.PolicySelector != nil {
		selectors = append(slices.Clone(selectors), *validation.PolicySelector)
	}
	var selected []unstructured.Unstructured
	for _, selector := range selectors {
		found, fault, err := listPolicies(ctx, reader, &selector)
		if fault != "" || err != nil {
			return nil, fault, err
		}
		selected = append(selected, found...)
	}
	byName := func(a, b unstructured.Unstructured) int { return cmp.Compare(a.GetName(), b.GetName()) }
	slices.SortFunc(selected, byName)
	selected = slices.CompactFunc(selected, func(a, b unstructured.Unstructured) bool { return byName(a, b) == 0 })

	size := 0
	for _, policy := range selected {
		spec := []byte("{}")
		if content := policy.Object["spec"]; content != nil {
			var err error
			if spec, err = json.Marshal(content); err != nil {
				return nil, "", err
			}
		}
		size += len(spec)
		policies = append(policies, api.Policy{Name: policy.GetName(), Spec: runtime.RawExtension{Raw: spec}})
	}
	if size > maxPolicyBytes {
		fault = fmt.Sprintf("The selected policies come to %d KiB, and the limit is %d KiB. Select fewer.", size>>10,
			maxPolicyBytes>>10)
	}
	return policies, fault, nil
}

func listPolicies(
	ctx context.Context, reader kube.Reader, wanted *metav1.LabelSelector,
) (_ []unstructured.Unstructured, fault string, _ error) {
	selector, err := metav1.LabelSelectorAsSelector(wanted)
	if err != nil {
		return nil, fmt.Sprintf("The policySelector is invalid: %s.", err), nil
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(api.PolicyKind)
	switch err := reader.List(ctx, kube.Query{Labels: selector.String()}, &list); {
	case apierrors.IsNotFound(err):
		return nil, "Policies are selected, but this cluster serves no ValidatingPolicy of " +
			api.PolicyKind.GroupVersion().String() + ". If it has Kyverno, upgrade that to 1.17 or later. " +
			"If it has none, install config/policy. Or remove the policySelector.", nil
	case apierrors.IsForbidden(err):
		return nil, "Policies are selected, but the functions may not list them. Restore their RBAC, " +
			"or remove the policySelector.", nil
	default:
		return list.Items, "", err
	}
}
