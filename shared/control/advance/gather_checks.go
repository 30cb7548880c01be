package advance

import (
	"context"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func gatherStartChecks(ctx context.Context, reader *kube.Memo, f *facts) error {
	f.checks = &startChecks{}
	for _, gather := range []func(context.Context, kube.Reader, *facts) error{
		gatherCredentials, gatherOrder, gatherPolicies, gatherConsumers,
	} {
		if err := gather(ctx, reader, f); err != nil {
			return err
		}
	}
	return nil
}

func gatherCredentials(ctx context.Context, reader kube.Reader, f *facts) error {
	return f.desired.AddCredentials(ctx, reader, f.ws.Namespace)
}

func gatherOrder(ctx context.Context, reader kube.Reader, f *facts) error {
	order := f.desired.rollout
	if order == nil || f.deleting() {
		return nil
	}
	steps, err := rollout.StepsOf(order)
	if err != nil {
		f.checks.rolloutRefusal = fmt.Sprintf("Rollout %s cannot be used: %s.", order.Name, err)
		return nil
	}
	step := steps.Of(f.ws)
	if step < 0 {
		f.checks.rolloutRefusal = unselectedMessage(order)
	}
	if step <= 0 {
		return nil
	}
	var members api.WorkspaceList
	query := rolloutsync.Members(order.Namespace, order.Name)
	query.Labels = steps[:step].Bound().String()
	if err := reader.List(ctx, query, &members); err != nil {
		return err
	}
	var earlier []rollout.Earlier
	for i := range members.Items {
		member := &members.Items[i]
		if at := steps.Of(member); at >= 0 && at < step && member.DeletionTimestamp == nil && !member.IsRemoved() {
			resolved, err := inputs.Resolve(ctx, reader, member, f.desired.project)
			if err != nil {
				return err
			}
			earlier = append(earlier, rollout.Earlier{Workspace: member, Step: at, Inputs: resolved.Inputs})
		}
	}
	f.checks.follower, f.checks.order = true, rollout.Check(order, step, f.ws.Spec.Source, earlier)
	return nil
}

func unselectedMessage(order *api.Rollout) string {
	return fmt.Sprintf("No step of Rollout %s selects this Workspace. Give it the labels of a step.", order.Name)
}

func gatherPolicies(ctx context.Context, reader kube.Reader, f *facts) (err error) {
	f.checks.policies, f.checks.policyError, err = f.desired.Policies(ctx, reader)
	return err
}

// gatherConsumers finds a Workspace that is being destroyed too, and needs our outputs for that.
func gatherConsumers(ctx context.Context, reader kube.Reader, f *facts) error {
	if !f.deleting() || f.namespaceOrCRDDeleting {
		return nil
	}
	consumers, err := inputs.Consumers(ctx, reader, f.ws)
	if err != nil {
		return err
	}
	for _, consumer := range consumers {
		if consumer.DeletionTimestamp == nil || consumer.Spec.DeletionPolicy != api.DeletionDestroy {
			continue
		}
		// With only its outputs left to offer, and those gone too, it would wait for a consumer that waits for them.
		if !f.destroyRemains() {
			if outputs, err := kube.FindMetadata(ctx, reader, api.KindSecret, f.ws.Namespace,
				names.Outputs(f.ws.Name)); outputs == nil {
				return err
			}
		}
		// Two Workspaces that refer to each other must not wait for each other.
		if isCircular, err := inputs.DependsOn(ctx, reader, f.ws, consumer.Name); !isCircular || err != nil {
			f.checks.consumer = consumer.Name
			return err
		}
	}
	return nil
}
