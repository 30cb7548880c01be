package reftracker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// audience is whom a push may concern.
type audience struct {
	// workspaces follow a ref that may have moved.
	workspaces []*api.Workspace
	// sourceCommits has the commit that each of the repository's ClaimSources and WorkspaceSets is at.
	sourceCommits                []string
	anyWorkspace, anyPullRequest bool
}

// scopeOf is empty for the hook that stands for all namespaces.
func (t *Tracker) scopeOf(push events.Push) string {
	if push.Namespace == t.env.Settings.SystemNamespace {
		return ""
	}
	return push.Namespace
}

func (t *Tracker) audienceOf(ctx context.Context, push events.Push, labels []string) (found audience, _ error) {
	var claims api.ClaimSourceList
	var sets api.WorkspaceSetList
	client, all := t.env.Client, kube.Query{Namespace: t.scopeOf(push)}
	labelled := kube.Query{Namespace: all.Namespace, Labels: address.Selector(labels)}
	notePage := func(page []api.Workspace) error {
		for i := range page {
			if found.anyWorkspace = true; mayHaveMoved(page[i].Spec.Source.TargetRevision, push.Refs) {
				found.workspaces = append(found.workspaces, &page[i])
			}
		}
		return nil
	}
	notePullRequest := func(metav1.ObjectMeta) { found.anyPullRequest = true }
	if err := parallel.All(ctx,
		func() error { return kube.EachWorkspacePage(ctx, client, labelled, notePage) },
		func() error { return kube.EachMetadata(ctx, client, &api.PullRequest{}, labelled, notePullRequest) },
		func() error { return client.List(ctx, all, &claims) },
		func() error { return client.List(ctx, all, &sets) },
	); err != nil {
		return found, fmt.Errorf("find who follows the repository: %w", err)
	}
	noteSource := func(repoURL, commit string) {
		if slices.Contains(labels, address.Label(repoURL)) {
			found.sourceCommits = append(found.sourceCommits, commit)
		}
	}
	for _, source := range claims.Items {
		noteSource(source.Spec.RepoURL, source.Status.Commit)
	}
	for _, set := range sets.Items {
		noteSource(set.Spec.RepoURL, set.Status.Commit)
	}
	return found, nil
}

// knows reports that nobody would learn anything from hearing that the ref is at this commit.
func (a audience) knows(commit string) bool {
	return commit != "" && !slices.ContainsFunc(a.sourceCommits, func(at string) bool { return at != commit }) &&
		!slices.ContainsFunc(a.workspaces, func(ws *api.Workspace) bool {
			decided := decide(factsOf(ws, false), commit, "")
			return decided != leave && decided != pending
		})
}

// recentPushes are those that this process has asked git about in the last minute or two. Losing them costs a look-up.
type recentPushes struct {
	mutex           sync.Mutex
	since           time.Time
	current, before map[string]bool
}

func (r *recentPushes) age(now time.Time) {
	if age := now.Sub(r.since); age > time.Minute {
		if r.before = r.current; age > 2*time.Minute {
			r.before = nil
		}
		r.since, r.current = now, map[string]bool{}
	}
}

func (r *recentPushes) has(key string, now time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.age(now)
	return r.current[key] || r.before[key]
}

func (r *recentPushes) add(key string, now time.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.age(now)
	r.current[key] = true
}
