// Package schedule is the function that the pings wake. A tick starts what has fallen due and makes up for lost
// events about work under way. A sweep checks everything: Workspaces at rest, git refs, Variable Sets and claims.
// It does that work itself, since events might be lost. Only what waits for a receiver or a forge is left to the
// notify and pullrequest functions, which each ping wakes again.
package schedule

import (
	"context"
	"errors"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/operations"
	"github.com/magos-serverless/magos/shared/control/packaging"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/model/due"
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
	syncer   *workspacesync.Syncer
	turns    *parallel.Turns
	// follower waits for probes. Without it, the next tick takes them in.
	follower *probeFollower
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return handler{
		env, advance.New(env), reftracker.New(env), workspacesync.New(env), &parallel.Turns{}, &probeFollower{},
	}.handle
}

// WithGit is New with other ways to ask git, and with no waiting for probes.
func WithGit(env host.Env, refs RefChecker, syncer *workspacesync.Syncer) host.Handler {
	return handler{env, advance.New(env), refs, syncer, &parallel.Turns{}, nil}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	if e.Type() == events.TypeProbeStarted && h.follower != nil {
		h.follower.follow(ctx, h.advancer.CollectProbes)
	}
	if e.Type() != host.TypePing {
		return nil
	}
	var ping host.Ping
	_ = e.DataAs(&ping) // A ping without readable data is a tick.
	ctx = remote.GivingUpOnSilence(ctx)
	if ping.Sweep {
		return h.turns.Take("sweep", func() error { return h.sweep(ctx) })
	}
	period := time.Duration(max(ping.PeriodSeconds, 1)) * time.Second
	return h.turns.Take("tick", func() error { return h.tick(ctx, period) })
}

func (h handler) tick(ctx context.Context, period time.Duration) error {
	now := h.env.Now()
	var queries []kube.Query
	for _, selector := range due.Selectors(now, period) {
		queries = append(queries, kube.Query{Fields: selector})
	}
	round := &workspaceRound{handler: h, ping: "tick", queries: queries, checksRef: func(ws *api.Workspace) bool {
		interval, _ := advance.PollInterval(ws)
		return reftracker.Unexamined(ws) || (interval > 0 && cadence.Crossed(interval, period, now))
	}}
	return inStages(ctx, h.advancer.ReclaimSlots, h.rollouts, h.queues, h.pullRequests, h.localPlans,
		h.operations().SyncUnfinished, round.advance, round.report, round.checkRefs, round.introduceNamespaces)
}

func (h handler) sweep(ctx context.Context) error {
	round := &workspaceRound{
		handler: h, queries: []kube.Query{{}}, checksRef: func(*api.Workspace) bool { return true },
		ping: "sweep", census: census{},
	}
	return inStages(ctx, h.everySet, h.everyProject, round.advance, round.report, round.checkRefs,
		h.advancer.SweepStrays, h.claims, h.advancer.SweepLeftovers, h.notifiers, h.forges, h.expireHistory,
		h.operations().Expire, h.freezes, h.expireParts,
		func(ctx context.Context) error { return packaging.Sweep(ctx, h.env) })
}

// pingTime is a little less than a request may last.
const pingTime = 280 * time.Second

// inStages gives each stage half of the time that is left, so that none can keep a later one from its turn.
func inStages(ctx context.Context, stages ...func(context.Context) error) (err error) {
	end := time.Now().Add(pingTime)
	for _, stage := range stages {
		limited, cancel := context.WithTimeout(ctx, time.Until(end)/2)
		err = errors.Join(err, stage(limited))
		cancel()
	}
	return err
}

func (h handler) operations() operations.Syncer {
	return operations.Syncer{Env: h.env, Advancer: h.advancer}
}

func (h handler) freezes(ctx context.Context) error { return h.advancer.RecordFreezes(ctx, "") }

func (h handler) everySet(ctx context.Context) error { return h.variableSets(ctx, "") }

func (h handler) everyProject(ctx context.Context) error {
	return errors.Join(h.rollouts(ctx), h.projects(ctx, ""))
}

func (h handler) variableSets(ctx context.Context, namespace string) error {
	var sets api.VariableSetList
	if err := h.env.Client.List(ctx, kube.Query{Namespace: namespace}, &sets); err != nil {
		return err
	}
	return parallel.ForEach(ctx, parallel.Rotated(sets.Items, h.env.Now()), func(set *api.VariableSet) error {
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
	return parallel.ForEach(ctx, parallel.Rotated(rollouts.Items, h.env.Now()),
		func(rollout *api.Rollout) error { return h.grant(ctx, rollout) })
}

// projects passes over a settled Project without a Rollout, whose members grant themselves.
func (h handler) projects(ctx context.Context, namespace string) error {
	var projects api.ProjectList
	if err := h.env.Client.List(ctx, kube.Query{Namespace: namespace}, &projects); err != nil {
		return err
	}
	return parallel.ForEach(ctx, projects.Items, func(project *api.Project) error {
		if project.DeletionTimestamp == nil && project.Status.ObservedGeneration == project.Generation &&
			project.Status.Reason == api.ReasonDefaultParallel {
			return nil
		}
		return h.grant(ctx, project)
	})
}

func (h handler) claims(ctx context.Context) error {
	sources, err := workspacesync.List(ctx, h.env.Client, kube.Query{})
	hostOf := func(source *workspacesync.Source) string {
		repository, _ := address.ParseURL(source.RepoURL) // Sync reports one that cannot be read.
		return repository.HostPort()
	}
	return errors.Join(err, parallel.ByKey(ctx, parallel.Rotated(sources, h.env.Now()), hostOf,
		func(source *workspacesync.Source) error {
			return h.syncer.Sync(ctx, source.Kind, source.GetNamespace(), source.GetName())
		}))
}
