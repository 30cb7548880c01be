package advance

import (
	"context"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// completeOrder adds what only the runner needs.
func (a *Advancer) completeOrder(ctx context.Context, f *facts, order *api.RunSpec) error {
	if order.Operation != nil {
		return a.revealOperation(ctx, f.ws.Namespace, order)
	}
	if mayEncryptAgain := order.OwnedPlace != ""; !mayEncryptAgain {
		return nil
	}
	if f.rules == nil {
		if err := gatherRules(ctx, kube.NewMemo(a.env.Client), f); err != nil {
			return err
		}
	}
	order.Freezes = new(f.freezeCheck())
	return nil
}

// revealOperation puts back what the Workspace's status leaves out. Without its Operation, the run is void.
func (a *Advancer) revealOperation(ctx context.Context, namespace string, order *api.RunSpec) error {
	taken := order.Operation
	asked, err := kube.Find[api.Operation](ctx, a.env.Client, namespace, taken.Name)
	if asked == nil || asked.UID != taken.UID {
		order.Void = true
		return err
	}
	taken.Spec.Addresses, taken.Spec.Targets = asked.Spec.Addresses, asked.Spec.Targets
	taken.Spec.To, taken.Spec.ImportID = asked.Spec.To, asked.Spec.ImportID
	return nil
}
