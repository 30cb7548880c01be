// Package reftracker asks git where Workspaces' refs point, and tells the Workspaces that a new commit concerns.
//
// A Workspace is always read before git is asked, and written on condition that it has not changed since.
// So an answer that has grown old can never replace a newer one.
package reftracker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// Reasons of the Warning Events that a push can cause.
const (
	ReasonRefNotFound          = "RefNotFound"
	ReasonRepositoryUnreadable = "RepositoryUnreadable"
	ReasonWebhookUnmatched     = "WebhookUnmatched"
)

const (
	parallelFetches = 4
	maxAttempts     = 5
)

// Tracker follows refs for Workspaces. It is safe for concurrent use.
type Tracker struct {
	Git Git

	env      host.Env
	advancer *advance.Advancer
	// fetches bounds memory, since a commit's folders are held there.
	fetches *semaphore.Weighted
	pushes  parallel.Turns
	recent  recentPushes
}

// New returns a Tracker that advances each Workspace that has a commit to run.
func New(env host.Env) *Tracker {
	return &Tracker{
		Git: realGit{}, env: env, advancer: advance.New(env), fetches: semaphore.NewWeighted(parallelFetches),
	}
}

// Check looks for commits whose push was never heard of. It writes nothing when there are none, but to
// mark those whose host it cannot reach. The Workspaces must come from the API server, whole or as an Outline.
func (t *Tracker) Check(ctx context.Context, workspaces []*api.Workspace) error {
	// One that has never run will find the newest commit by itself.
	started := slices.DeleteFunc(slices.Clone(workspaces), func(ws *api.Workspace) bool {
		return ws.Status.Run == nil && ws.Annotations[api.AnnotationDetectedRevision] == ""
	})
	return (&pass{Tracker: t}).run(ctx, started)
}

// pass is the work of one Push or Check. One failure stops nothing else.
type pass struct {
	*Tracker
	pushed bool

	mutex    sync.Mutex
	failures []error
	moved    []*api.Workspace
}

func (p *pass) run(ctx context.Context, workspaces []*api.Workspace) error {
	for range maxAttempts {
		following, err := p.following(ctx, workspaces)
		if err != nil {
			return err
		}
		groups, err := p.groupByAccess(ctx, following)
		if err != nil {
			return err
		}
		_ = parallel.ByKey(ctx, parallel.Rotated(groups, p.env.Now()), (*group).host, func(g *group) error {
			p.serve(ctx, g)
			return nil
		})
		if workspaces, p.moved = p.moved, nil; len(workspaces) == 0 {
			return p.result()
		}
	}
	p.fail(advance.ErrPushOutdated)
	return p.result()
}

// following keeps the Workspaces that this install manages and whose ref can move.
func (p *pass) following(ctx context.Context, workspaces []*api.Workspace) ([]*api.Workspace, error) {
	var kept []*api.Workspace
	managed := map[string]bool{}
	for _, ws := range workspaces {
		if ws.Spec.Source.RepoURL == "" || address.IsCommit(ws.Spec.Source.TargetRevision) ||
			ws.DeletionTimestamp != nil {
			continue
		}
		if _, asked := managed[ws.Namespace]; !asked {
			var err error
			if managed[ws.Namespace], err = p.env.Manages(ctx, ws.Namespace); err != nil {
				return nil, err
			}
		}
		if managed[ws.Namespace] {
			kept = append(kept, ws)
		}
	}
	return kept, nil
}

func (p *pass) serve(ctx context.Context, g *group) {
	findings, err := p.lookUp(ctx, g)
	if err == nil {
		each(ctx, findings, func(f finding) {
			if err := cmp.Or(p.act(ctx, f), p.noteUnreachable(ctx, f.workspace, "")); err != nil {
				p.fail(fmt.Errorf("workspace %s/%s: %w", f.workspace.Namespace, f.workspace.Name, err))
			}
		})
		return
	}
	slog.WarnContext(ctx, "cannot read a repository", "error", err, "workspaces", len(g.workspaces))
	switch {
	case ctx.Err() != nil, p.pushed && errors.Is(err, remote.ErrUnreachable):
		p.fail(err)
	case errors.Is(err, remote.ErrUnreachable):
		each(ctx, g.workspaces, func(ws *api.Workspace) {
			if err := p.noteUnreachable(ctx, ws, g.host()); err != nil {
				p.fail(err)
			}
		})
	case p.pushed:
		each(ctx, g.workspaces, func(ws *api.Workspace) {
			advance.Event(ctx, p.env, ws, corev1.EventTypeWarning, ReasonRepositoryUnreadable,
				"A push could not be confirmed: "+err.Error())
		})
	}
}

// noteUnreachable writes only a change. An empty host takes the mark away.
func (p *pass) noteUnreachable(ctx context.Context, ws *api.Workspace, host string) error {
	if ws.Annotations[api.AnnotationGitUnreachable] == host {
		return nil
	}
	mark := map[string]any{api.AnnotationGitUnreachable: nil}
	if host != "" {
		mark[api.AnnotationGitUnreachable] = host
	}
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"annotations": mark}}) // Strings always encode.
	marked := &api.Workspace{ObjectMeta: metav1.ObjectMeta{Namespace: ws.Namespace, Name: ws.Name}}
	return kube.IgnoreNotFound(p.env.Client.Patch(ctx, marked, patch))
}

func (p *pass) act(ctx context.Context, f finding) error {
	ws := f.workspace
	if f.problem != nil {
		if p.pushed {
			advance.Event(ctx, p.env, ws, corev1.EventTypeWarning, ReasonRefNotFound,
				"A push started nothing: "+f.problem.Error())
		}
		return nil
	}
	var err error
	switch decided := decide(f.facts, f.head, f.watchedDigest()); {
	case decided == detect || decided == examine:
		push := advance.Push{Commit: f.head, StillHolds: p.sameFactsAs(f), RunID: f.facts.savedPlan}
		if decided == examine {
			push.Newer = compareWithPlan(&ws.Status, f.head, f.tree, p.env.Settings.PathFilter)
		}
		err = p.advancer.AdvancePushed(ctx, ws.Namespace, ws.Name, push)
	case decided == skip:
		err = p.recordSkip(ctx, f)
	case decided == pending && p.pushed:
		// This may be the retry of a push that wrote the annotation and then failed.
		err = p.advancer.Advance(ctx, ws.Namespace, ws.Name)
	}
	if errors.Is(err, advance.ErrPushOutdated) {
		return p.askAgain(ctx, ws)
	}
	return err
}

func (p *pass) sameFactsAs(f finding) func(*api.Workspace) bool {
	return func(ws *api.Workspace) bool { return factsOf(ws, p.env.Settings.PathFilter) == f.facts }
}

// recordSkip notes a commit that leaves the watched paths alone, for as long as the facts behind that hold.
func (p *pass) recordSkip(ctx context.Context, f finding) (err error) {
	ws := f.workspace.DeepCopy()
	for attempt := range maxAttempts {
		// The status is written whole, and Check may have been given only an outline.
		if attempt > 0 || !p.pushed {
			if ws, err = kube.Find[api.Workspace](ctx, p.env.Client, ws.Namespace, ws.Name); ws == nil {
				return err
			}
		}
		if !p.sameFactsAs(f)(ws) {
			break
		}
		ws.Status.LastSuccess.CheckedCommit = f.head
		if err = p.env.Client.UpdateStatus(ctx, ws); !apierrors.IsConflict(err) {
			return kube.IgnoreNotFound(err)
		}
	}
	return advance.ErrPushOutdated
}

// askAgain puts a Workspace, as it is now, in the next round.
func (p *pass) askAgain(ctx context.Context, outdated *api.Workspace) error {
	ws, err := kube.Find[api.Workspace](ctx, p.env.Client, outdated.Namespace, outdated.Name)
	if ws == nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.moved = append(p.moved, ws)
	return nil
}

func (p *pass) fail(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.failures = append(p.failures, err)
}

func (p *pass) result() error {
	if len(p.failures) > 1 {
		return fmt.Errorf("%w (and %d more failures)", p.failures[0], len(p.failures)-1)
	}
	return errors.Join(p.failures...)
}

func each[T any](ctx context.Context, items []T, work func(T)) {
	_ = parallel.Wide(ctx, items, func(item *T) error { work(*item); return nil }) // No worker returns an error.
}
