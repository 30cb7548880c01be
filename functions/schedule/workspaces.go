package schedule

import (
	"context"
	"errors"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// workspaceRound is one ping's look at the Workspaces that its queries select.
type workspaceRound struct {
	handler
	queries   []kube.Query
	checksRef func(*api.Workspace) bool
	// ping is tick or sweep. Only a sweep sees every Workspace, so only it has a census.
	ping   string
	census census

	listed  bool
	toCheck []*api.Workspace
	// unheard are the namespaces with a Workspace that no event has brought to any function.
	unheard []string
}

// advance moves on every Workspace that is not at rest.
func (r *workspaceRound) advance(ctx context.Context) error {
	var untold []string
	anyQueued := false
	err := r.advancer.AdvanceEach(ctx, func(ws *api.Workspace) bool {
		if r.census != nil {
			r.census.add(ws, r.env.Now())
		}
		if ws.Spec.Source.RepoURL != "" && r.checksRef(ws) {
			r.toCheck = append(r.toCheck, reftracker.Outline(ws))
		}
		if ws.Status.Outbox.Pending() {
			untold = append(untold, ws.Namespace+"/"+ws.Name)
		}
		if ws.Status.Reason == "" {
			r.unheard = append(r.unheard, ws.Namespace)
		}
		// The queued are left to Drain, which serves them in order. A crash can leave the label on one that has its
		// slot.
		queued := ws.Labels[api.LabelQueued] != ""
		anyQueued = anyQueued || queued
		return !queued || ws.Status.Run.HasJob() || ws.Status.ObservedGeneration != ws.Generation
	}, r.queries...)
	r.listed = !errors.Is(err, advance.ErrUnlisted)
	if anyQueued {
		err = errors.Join(err, r.advancer.Drain(ctx))
	}
	for some := range slices.Chunk(untold, 200) {
		r.env.Wake(ctx, events.TypeDue, events.Due{Workspaces: some})
	}
	return err
}

func (r *workspaceRound) checkRefs(ctx context.Context) error { return r.refs.Check(ctx, r.toCheck) }

// introduceNamespaces is for objects that were created together with their namespace, before the sources watched it.
func (r *workspaceRound) introduceNamespaces(ctx context.Context) (err error) {
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(r.unheard))) {
		if managed, unknown := r.env.Manages(ctx, namespace); !managed {
			err = errors.Join(err, unknown)
			continue
		}
		err = errors.Join(err, r.variableSets(ctx, namespace), r.projects(ctx, namespace),
			r.advancer.AdvanceSelected(ctx, kube.Query{Namespace: namespace, Fields: "status.due=" + due.EachTick}))
	}
	return err
}
