// Package project is the function that grants and revokes execution-allowed, for Projects and their Rollouts.
package project

import (
	"context"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// New returns the function's handler.
func New(env host.Env) host.Handler {
	var byProject parallel.Turns
	return func(ctx context.Context, e event.Event) error {
		hint, ok := host.HintOf(e)
		if !ok {
			return nil
		}
		name, err := projectOf(ctx, env.Client, hint)
		if err != nil || len(validation.IsDNS1123Subdomain(name)) > 0 {
			return err
		}
		return byProject.Take(hint.Namespace+"/"+name, func() error {
			managed, err := env.Manages(ctx, hint.Namespace)
			if err != nil {
				return err
			}
			return rolloutsync.Reconcile(ctx, env.Client, hint.Namespace, name, managed)
		})
	}
}

func projectOf(ctx context.Context, reader kube.Reader, hint host.Hint) (string, error) {
	switch hint.Kind {
	case "Project", "Rollout":
		return hint.Name, nil
	case "Workspace":
		var member api.Workspace
		var err error
		if !hint.Snapshot(&member) {
			err = kube.IgnoreNotFound(reader.Get(ctx, hint.Namespace, hint.Name, &member))
		}
		return member.Spec.ProjectRef.Name, err
	default:
		return "", nil
	}
}
