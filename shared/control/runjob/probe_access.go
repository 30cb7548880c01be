package runjob

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// The probes that repeat one Run share an account. It may read what that run could, and write nothing. Its rights never
// change, since other inputs need a real run, which becomes the next basis.

func accountOf(run *api.Run) string {
	if basis := run.Spec.Basis; basis != nil {
		return names.ProbeAccount(basis.Name)
	}
	return names.RunAccount(run.Name)
}

func ownedByBasis(order *api.Run) []metav1.OwnerReference {
	return kube.OwnedBy(&api.Run{ObjectMeta: metav1.ObjectMeta{Name: order.Spec.Basis.Name, UID: order.Spec.Basis.UID}})
}

// ensureProbeAccount creates the binding last, so that one read shows that all is there.
func ensureProbeAccount(ctx context.Context, client kube.Client, order *api.Run) error {
	binding, err := kube.Find[rbacv1.RoleBinding](ctx, client, order.Namespace, accountOf(order))
	if err != nil {
		return err
	}
	if binding == nil {
		meta, err := ensureAccount(ctx, client, order, order.Spec.Basis.ID, ownedByBasis(order))
		if err != nil {
			return err
		}
		role := &rbacv1.Role{ObjectMeta: *meta.DeepCopy(), Rules: probeRules(order)}
		if err := createAll(ctx, client, tokenOf(meta), role); err != nil {
			return err
		}
		binding = bindingOf(meta, meta.Name)
		if err := createAll(ctx, client, binding); err != nil {
			return err
		}
	}
	return ensureGitTokens(ctx, client, order, runprotocol.Plan, metav1.ObjectMeta{
		Namespace: order.Namespace, Labels: binding.Labels, OwnerReferences: binding.OwnerReferences,
	})
}

// probeRules are the basis's own, with no verb but get.
func probeRules(order *api.Run) (rules []rbacv1.PolicyRule) {
	basis := order.DeepCopy()
	basis.Name, basis.Spec.Basis = order.Spec.Basis.Name, nil
	for _, rule := range rulesOf(basis) {
		if slices.Contains(rule.Verbs, "get") {
			rule.Verbs = []string{"get"}
			rules = append(rules, rule)
		}
	}
	return rules
}
