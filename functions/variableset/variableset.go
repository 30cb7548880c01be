// Package variableset is the function that resolves Variable Sets, notices rotation and starts the consumers' runs.
package variableset

import (
	"context"
	"errors"
	"slices"

	"github.com/cloudevents/sdk-go/v2/event"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

type handler struct {
	env      host.Env
	advancer *advance.Advancer
	turns    *parallel.Turns
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return handler{env, advance.New(env), &parallel.Turns{}}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	hint, ok := host.HintOf(e)
	if !ok {
		return nil
	}
	if managed, err := h.env.Manages(ctx, hint.Namespace); !managed {
		return err
	}
	switch hint.Kind {
	case "VariableSet":
		return h.update(ctx, hint.Namespace, []string{hint.Name})
	case api.KindSecret, api.KindConfigMap:
		return h.source(ctx, hint)
	case "Workspace":
		return h.consumer(ctx, hint)
	default:
		return nil
	}
}

func (h handler) setsWhere(
	ctx context.Context, namespace string, matches func(*api.VariableSet) bool,
) (found []string, _ error) {
	var sets api.VariableSetList
	err := h.env.Client.List(ctx, kube.Query{Namespace: namespace}, &sets)
	for i := range sets.Items {
		if matches(&sets.Items[i]) {
			found = append(found, sets.Items[i].Name)
		}
	}
	return found, err
}

func (h handler) source(ctx context.Context, hint host.Hint) error {
	sets, err := h.setsWhere(ctx, hint.Namespace, func(set *api.VariableSet) bool {
		return variables.Refers(set, hint.Kind, hint.Name)
	})
	err = errors.Join(err, h.update(ctx, hint.Namespace, sets))
	if hint.Kind == api.KindSecret {
		err = errors.Join(err, h.advancer.AdvanceSelected(ctx,
			kube.Query{Namespace: hint.Namespace, Labels: names.Index(names.UsesSecret, hint.Name)}))
	}
	return err
}

// update refreshes all the sets before it wakes any consumer, since a consumer waits for each of its sets.
func (h handler) update(ctx context.Context, namespace string, sets []string) error {
	err := h.refresh(ctx, namespace, sets)
	for _, set := range sets {
		err = errors.Join(err, h.turns.Take("wake/"+namespace+"/"+set, func() error {
			return h.advancer.AdvanceSelected(ctx, variables.Consumers(namespace, set))
		}))
	}
	return err
}

func (h handler) refresh(ctx context.Context, namespace string, sets []string) error {
	return parallel.ForEach(ctx, sets, func(set *string) error {
		return h.turns.Take("refresh/"+namespace+"/"+*set, func() error {
			return variables.Refresh(ctx, h.env.Client, namespace, *set)
		})
	})
}

// consumer keeps the sets' reports of who has applied what.
func (h handler) consumer(ctx context.Context, hint host.Hint) error {
	var ws api.Workspace
	if !hint.Snapshot(&ws) || (!hint.Gone && ws.Status.Run.HasJob() && ws.Status.Run.Number > 1) {
		return nil
	}
	sets, err := h.setsWhere(ctx, hint.Namespace, func(set *api.VariableSet) bool {
		return len(set.Status.Sources) > 0 && ws.Labels[names.Index(names.UsesVariableSet, set.Name)] != "" ||
			slices.ContainsFunc(set.Status.Sources, func(source api.SourceStatus) bool {
				return slices.Contains(source.Applied, hint.Name) || slices.Contains(source.Pending, hint.Name)
			})
	})
	return errors.Join(err, h.refresh(ctx, hint.Namespace, sets))
}
