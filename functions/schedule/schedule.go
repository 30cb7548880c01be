// Package schedule is the function that the pings wake. A tick starts what has fallen due and makes up for lost
// events about Workspaces and Jobs. A sweep also checks what costs more: git refs, Variable Sets and claims.
// It does that work itself, since events might be lost. Only what waits for a receiver or a forge is left to the
// notify and pullrequest functions, which each ping wakes again.
package schedule

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/operations"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// RefChecker compares Workspaces with their repositories.
type RefChecker interface {
	Check(ctx context.Context, workspaces []*api.Workspace) error
}

type handler struct {
	env      host.Env
	advancer *advance.Advancer
	refs     RefChecker
	turns    *parallel.Turns
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return WithRefChecker(env, reftracker.New(env))
}

// WithRefChecker is New with another way to ask git.
func WithRefChecker(env host.Env, refs RefChecker) host.Handler {
	return handler{env, advance.New(env), refs, &parallel.Turns{}}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	if e.Type() != host.TypePing {
		return nil
	}
	var ping host.Ping
	_ = e.DataAs(&ping) // A ping without readable data is a tick.
	if ping.Sweep {
		return h.turns.Take("sweep", func() error {
			return errors.Join(h.variableSets(ctx), h.projects(ctx), h.workspaces(ctx,
				func(*api.Workspace) bool { return true }), h.advancer.SweepStrays(ctx), h.claims(ctx),
				h.advancer.SweepLeftovers(ctx), h.notifiers(ctx), h.forges(ctx), h.expireHistory(ctx),
				h.operations().Expire(ctx), h.expireFreezes(ctx))
		})
	}
	tick, now := time.Duration(max(ping.PeriodSeconds, 1))*time.Second, h.env.Now()
	return h.turns.Take("tick", func() error {
		return errors.Join(h.advancer.ReclaimSlots(ctx), h.rollouts(ctx), h.queues(ctx), h.pullRequests(ctx),
			h.operations().SyncUnfinished(ctx),
			h.workspaces(ctx, func(ws *api.Workspace) bool {
				interval, _ := advance.PollInterval(ws)
				return reftracker.Unexamined(ws) || (interval > 0 && cadence.Crossed(interval, tick, now))
			}))
	})
}

func (h handler) operations() operations.Syncer {
	return operations.Syncer{Env: h.env, Advancer: h.advancer}
}

// expireFreezes leaves one with a name of its own, which may be in git.
func (h handler) expireFreezes(ctx context.Context) error {
	freezes, err := freeze.List(ctx, h.env.Client, "", "")
	return errors.Join(err, parallel.ForEach(ctx, freezes, func(f *api.Freeze) error {
		if f.GenerateName == "" || !freeze.IsOver(f, h.env.Now()) {
			return nil
		}
		return kube.IgnoreNotFound(h.env.Client.DeleteUnchanged(ctx, f))
	}))
}

// workspaces advances every Workspace that is not at rest, then checks the refs of those that checkRef picks.
func (h handler) workspaces(ctx context.Context, checkRef func(*api.Workspace) bool) error {
	var picked []*api.Workspace
	var untold []string
	anyQueued := false
	err := h.advancer.AdvanceEach(ctx, kube.Query{}, func(ws *api.Workspace) bool {
		if ws.Spec.Source.RepoURL != "" && checkRef(ws) {
			picked = append(picked, reftracker.Outline(ws))
		}
		if ws.Status.Outbox.Pending() {
			untold = append(untold, ws.Namespace+"/"+ws.Name)
		}
		// The queued are left to Drain, which serves them in order. A crash can leave the label on one that has its
		// slot.
		queued := ws.Labels[api.LabelQueued] != ""
		anyQueued = anyQueued || queued
		return !queued || ws.Status.Run.HasJob() || ws.Status.ObservedGeneration != ws.Generation
	})
	if anyQueued {
		err = errors.Join(err, h.advancer.Drain(ctx))
	}
	for some := range slices.Chunk(untold, 200) {
		h.env.Wake(ctx, events.TypeDue, events.Due{Workspaces: some})
	}
	return errors.Join(err, h.refs.Check(ctx, picked))
}

func (h handler) variableSets(ctx context.Context) error {
	var sets api.VariableSetList
	if err := h.env.Client.List(ctx, kube.Query{}, &sets); err != nil {
		return err
	}
	return parallel.ForEach(ctx, sets.Items, func(set *api.VariableSet) error {
		if managed, err := h.env.Manages(ctx, set.Namespace); !managed {
			return err
		}
		return variables.Refresh(ctx, h.env.Client, set.Namespace, set.Name)
	})
}

func (h handler) grant(ctx context.Context, obj kube.Object) error {
	managed, err := h.env.Manages(ctx, obj.GetNamespace())
	if err != nil {
		return err
	}
	return rolloutsync.Reconcile(ctx, h.env.Client, obj.GetNamespace(), obj.GetName(), managed)
}

func (h handler) rollouts(ctx context.Context) error {
	var rollouts api.RolloutList
	if err := h.env.Client.List(ctx, kube.Query{}, &rollouts); err != nil {
		return err
	}
	return parallel.ForEach(ctx, rollouts.Items, func(rollout *api.Rollout) error { return h.grant(ctx, rollout) })
}

// projects passes over a settled Project without a Rollout, whose members grant themselves.
func (h handler) projects(ctx context.Context) error {
	var projects api.ProjectList
	if err := h.env.Client.List(ctx, kube.Query{}, &projects); err != nil {
		return err
	}
	return errors.Join(h.rollouts(ctx), parallel.ForEach(ctx, projects.Items, func(project *api.Project) error {
		if project.DeletionTimestamp == nil && project.Status.ObservedGeneration == project.Generation &&
			project.Status.Reason == api.ReasonDefaultParallel {
			return nil
		}
		return h.grant(ctx, project)
	}))
}

func (h handler) claims(ctx context.Context) error {
	sources, err := workspacesync.List(ctx, h.env.Client, kube.Query{})
	syncer := workspacesync.New(h.env)
	return errors.Join(err, parallel.ForEach(ctx, sources, func(listed **workspacesync.Source) error {
		source := *listed
		return syncer.Sync(ctx, source.Kind, source.GetNamespace(), source.GetName())
	}))
}
