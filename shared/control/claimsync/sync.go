// Package claimsync keeps a ClaimSource's Workspaces equal to the claims in its repository.
//
// Replicas may race. Each reads the ClaimSource, then asks git for the commit, and then records that commit on
// condition that the ClaimSource is still as it was read, so the recorded commit never goes back. Before each write to
// a Workspace, a replica checks that its commit is still the recorded one.
package claimsync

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
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	maxAttempts  = 10
	fetchTimeout = 2 * time.Minute
)

var errSuperseded = errors.New("the ClaimSource or its commit changed meanwhile")

// Syncer follows ClaimSources.
type Syncer struct {
	env host.Env
	// turns spares a second fetch: a sync's own status write wakes the function while that sync is still at work.
	turns parallel.Turns
}

// New returns a Syncer.
func New(env host.Env) *Syncer { return &Syncer{env: env} }

// Sync creates, updates and prunes the Workspaces of one ClaimSource. It writes nothing when nothing has changed.
// A fault of the repository or of a claim goes on the status and is no error.
func (s *Syncer) Sync(ctx context.Context, namespace, name string) error {
	if managed, err := s.env.Manages(ctx, namespace); err != nil || !managed {
		return err
	}
	return s.turns.Take(namespace+"/"+name, func() error { return s.sync(ctx, namespace, name) })
}

func (s *Syncer) sync(ctx context.Context, namespace, name string) error {
	run := &syncRun{env: s.env, client: s.env.Client}
	var err error
	for range maxAttempts {
		if err = run.attempt(ctx, namespace, name); !errors.Is(err, errSuperseded) && !apierrors.IsConflict(err) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("sync the ClaimSource %s/%s: %w", namespace, name, err)
	}
	return nil
}

// syncRun is one call of Sync.
type syncRun struct {
	env    host.Env
	client kube.Client
	// source is the ClaimSource as it was last read or written.
	source *api.ClaimSource
	// snapshot outlives an attempt, since a commit's content cannot change.
	snapshot *remote.Snapshot
}

func (r *syncRun) attempt(ctx context.Context, namespace, name string) error {
	var err error
	if r.source, err = kube.Find[api.ClaimSource](ctx, r.client, namespace, name); err != nil || r.source == nil ||
		r.source.DeletionTimestamp != nil {
		return err
	}
	spec := r.source.Spec
	err = kube.EditMetadata(ctx, r.client, r.source, func(meta *metav1.ObjectMeta) {
		meta.Labels[api.LabelRepository] = address.Label(spec.RepoURL)
	})
	if err != nil {
		return err
	}
	if spec.Suspend {
		return r.writeStatus(ctx, func(status *api.ClaimSourceStatus) {
			status.MarkWaiting(api.PhasePending, api.ReasonSuspended,
				"spec.suspend is set, so the repository is not followed")
		})
	}
	if _, inside := folderOf(r.source); !inside {
		return r.writeStatus(ctx, func(status *api.ClaimSourceStatus) {
			status.MarkFailed(api.PhaseFailed, api.ReasonInvalidSpec,
				"spec.path leaves the repository: give a folder from its root")
		})
	}
	if fetched, err := r.fetch(ctx); err != nil || !fetched {
		return err
	}

	if commit := r.snapshot.Commit; r.source.Status.Commit != commit {
		err := r.writeStatus(ctx, func(status *api.ClaimSourceStatus) {
			status.Commit = commit
			status.MarkWaiting(api.PhaseReconciling, api.ReasonSyncing, "rendering commit "+commit)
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
	secret, err := address.FindSecret(ctx, r.client, source.Namespace, source.Spec.RepoURL)
	if err != nil {
		return false, err
	}
	remote, err := remote.New(r.client, source.Namespace, source.Spec.RepoURL, secret, r.env.Settings.LocalRepositories)
	if err != nil {
		return false, r.reportFetchFailure(ctx, err)
	}
	limited, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	commit, err := remote.Resolve(limited, source.Spec.TargetRevision)
	if err != nil {
		return false, r.reportFetchFailure(ctx, err)
	}

	if status := source.Status; status.IsReady() && status.Commit == commit &&
		status.ObservedGeneration == source.Generation {
		existing, err := r.listWorkspaces(ctx)
		if err != nil || (facts{owner: names.Label(source.Name), existing: existing}).inventory() == status.Inventory {
			return false, err
		}
	}
	if r.snapshot == nil || r.snapshot.Commit != commit {
		if r.snapshot, err = remote.Snapshot(limited, source.Spec.TargetRevision); err != nil {
			return false, r.reportFetchFailure(ctx, err)
		}
	}
	return true, nil
}

func (r *syncRun) listWorkspaces(ctx context.Context) ([]api.Workspace, error) {
	var list api.WorkspaceList
	err := r.client.List(ctx, kube.Query{Namespace: r.source.Namespace}, &list)
	return list.Items, err
}

// checkCurrent fails once another replica has recorded another commit, or the ClaimSource has been edited or deleted.
func (r *syncRun) checkCurrent(ctx context.Context) error {
	latest, err := kube.Find[api.ClaimSource](ctx, r.client, r.source.Namespace, r.source.Name)
	if err != nil {
		return err
	}
	if latest == nil || latest.UID != r.source.UID || latest.Generation != r.source.Generation ||
		latest.Status.Commit != r.snapshot.Commit {
		return errSuperseded
	}
	r.source = latest
	return nil
}
