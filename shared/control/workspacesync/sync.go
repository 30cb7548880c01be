// Package workspacesync keeps the Workspaces of a ClaimSource or a WorkspaceSet equal to what its repository holds.
//
// Replicas may race. Each reads the source, then asks git for the commit, and then records that commit on
// condition that the source is still as it was read, so the recorded commit never goes back. Before each write to
// a Workspace, a replica checks that its commit is still the recorded one.
package workspacesync

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	maxAttempts  = 10
	fetchTimeout = 2 * time.Minute
)

var errSuperseded = errors.New("the source or its commit changed meanwhile")

// Syncer follows sources.
type Syncer struct {
	Git Git

	env host.Env
	// turns spares a second fetch: a sync's own status write wakes the function while that sync is still at work.
	turns parallel.Turns
}

// New returns a Syncer.
func New(env host.Env) *Syncer { return &Syncer{Git: realGit{}, env: env} }

// Sync creates, updates and prunes the Workspaces of one source. It writes nothing when nothing has changed.
// A fault of the repository or of a file in it goes on the status and is no error.
func (s *Syncer) Sync(ctx context.Context, kind, namespace, name string) error {
	if managed, err := s.env.Manages(ctx, namespace); err != nil || !managed {
		return err
	}
	return s.turns.Take(kind+"/"+namespace+"/"+name, func() error { return s.sync(ctx, kind, namespace, name) })
}

func (s *Syncer) sync(ctx context.Context, kind, namespace, name string) error {
	run := &syncRun{env: s.env, client: s.env.Client, git: s.Git, kind: kind}
	isOutdated := func(err error) bool { return errors.Is(err, errSuperseded) || apierrors.IsConflict(err) }
	err := kube.Retry(maxAttempts, isOutdated, func() error { return run.attempt(ctx, namespace, name) })
	if err != nil {
		return fmt.Errorf("sync the %s %s/%s: %w", kind, namespace, name, err)
	}
	return nil
}

// syncRun is one call of Sync.
type syncRun struct {
	env    host.Env
	client kube.Client
	git    Git
	kind   string
	// source is as it was last read or written.
	source *Source
	// snapshot outlives an attempt, since a commit's content cannot change.
	snapshot Snapshot
}

func (r *syncRun) attempt(ctx context.Context, namespace, name string) error {
	var err error
	if r.source, err = findSource(ctx, r.client, r.kind, namespace, name); err != nil || r.source == nil ||
		r.source.GetDeletionTimestamp() != nil {
		return err
	}
	err = kube.EditMetadata(ctx, r.client, r.source.Object, func(meta *metav1.ObjectMeta) {
		meta.Labels[api.LabelRepository] = address.Label(r.source.RepoURL)
	})
	if err != nil {
		return err
	}
	r.source = sourceOf(r.source.Object)
	if r.source.suspend {
		return r.writeStatus(ctx, func(source *Source) {
			source.Status.MarkWaiting(api.PhasePending, api.ReasonSuspended,
				"spec.suspend is set, so the repository is not followed")
		})
	}
	if invalid := r.source.check(); invalid != nil {
		return r.writeStatus(ctx, func(source *Source) {
			source.Status.MarkFailed(api.PhaseFailed, api.ReasonInvalidSpec, forStatus(invalid.Error()))
		})
	}
	if fetched, err := r.fetch(ctx); err != nil || !fetched {
		return err
	}

	if commit := r.snapshot.Commit; r.source.Status.Commit != commit {
		err := r.writeStatus(ctx, func(source *Source) {
			source.Status.Commit = commit
			source.Status.MarkWaiting(api.PhaseReconciling, api.ReasonSyncing, "rendering commit "+commit)
		})
		if err != nil {
			return err
		}
	}
	return r.converge(ctx)
}

// fetch sets the snapshot. It reports false when there is nothing to render: git failed, or nothing has changed.
func (r *syncRun) fetch(ctx context.Context) (bool, error) {
	source := r.source
	secret, err := address.FindSecret(ctx, r.client, source.GetNamespace(), source.RepoURL)
	if err != nil {
		return false, err
	}
	remote, err := remote.New(r.client, source.GetNamespace(), source.RepoURL, secret, r.env.Settings.LocalRepositories)
	if err != nil {
		return false, r.reportFetchFailure(ctx, err)
	}
	limited, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	commit, err := r.git.Resolve(limited, remote, source.Revision)
	if err != nil {
		return false, r.reportFetchFailure(ctx, err)
	}

	if status := source.Status; status.IsReady() && status.Commit == commit &&
		status.ObservedGeneration == source.GetGeneration() {
		existing, err := r.listWorkspaces(ctx)
		f := source.facts()
		if f.existing = existing; err != nil || f.inventory() == status.Inventory {
			return false, err
		}
	}
	if r.snapshot.Commit != commit {
		if r.snapshot, err = r.git.Snapshot(limited, remote, source.Revision); err != nil {
			return false, r.reportFetchFailure(ctx, err)
		}
	}
	return true, nil
}

func (r *syncRun) listWorkspaces(ctx context.Context) ([]api.Workspace, error) {
	var list api.WorkspaceList
	err := r.client.List(ctx, kube.Query{Namespace: r.source.GetNamespace()}, &list)
	return list.Items, err
}

// checkCurrent fails once another replica has recorded another commit, or the source has been edited or deleted.
func (r *syncRun) checkCurrent(ctx context.Context) error {
	latest, err := findSource(ctx, r.client, r.kind, r.source.GetNamespace(), r.source.GetName())
	if err != nil {
		return err
	}
	if latest == nil || latest.GetUID() != r.source.GetUID() || latest.GetGeneration() != r.source.GetGeneration() ||
		latest.Status.Commit != r.snapshot.Commit {
		return errSuperseded
	}
	r.source = latest
	return nil
}
