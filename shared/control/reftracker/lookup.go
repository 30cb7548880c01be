package reftracker

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// fetchTimeout is how long sparing some runs may hold up the others.
const fetchTimeout = time.Minute

// finding is what git said about one Workspace, as it had been read before git was asked.
type finding struct {
	workspace *api.Workspace
	facts     facts
	head      string
	// tree is set when the decision needs it, and it could be fetched.
	tree Tree
	// problem says why there is no head.
	problem error
}

// lookUp lists the group's refs once, and fetches at most once.
func (t *Tracker) lookUp(ctx context.Context, g *group) ([]finding, error) {
	repository, err := t.open(ctx, g.remotes)
	if err != nil {
		return nil, err
	}
	defer repository.Close()

	var findings []finding
	toFetch := map[string]bool{}
	for _, ws := range g.workspaces {
		f := finding{workspace: ws, facts: factsOf(ws, t.env.Settings.PathFilter)}
		f.head, f.problem = repository.Refs().Resolve(f.facts.revision)
		if errors.Is(f.problem, address.ErrRevisionNotFound) && address.MayBeCommit(f.facts.revision) {
			continue // An abbreviated commit, which cannot move.
		}
		if f.problem == nil && f.facts.needsTree(f.head) {
			toFetch[f.head] = true
		}
		findings = append(findings, f)
	}
	if len(toFetch) > 0 {
		if err := t.addTrees(ctx, repository, slices.Sorted(maps.Keys(toFetch)), findings); err != nil {
			slog.WarnContext(ctx, "cannot see which paths changed, so all Workspaces of the ref run", "error", err)
		}
	}
	return findings, nil
}

// open tries the next spelling only when one is unknown to the server, so that a Workspace's typo stops no other.
func (t *Tracker) open(ctx context.Context, remotes []remote.Remote) (repository Repository, err error) {
	for _, spelling := range remotes {
		if repository, err = t.Git.Open(ctx, spelling); !errors.Is(err, remote.ErrRepositoryNotFound) {
			break
		}
	}
	return repository, err
}

func (t *Tracker) addTrees(ctx context.Context, repository Repository, commits []string, findings []finding) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if err := t.fetches.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.fetches.Release(1)
	trees, err := repository.Trees(ctx, commits)
	if err != nil {
		return err
	}
	for i, f := range findings {
		if f.problem == nil && f.facts.needsTree(f.head) {
			findings[i].tree = trees[f.head]
		}
	}
	return nil
}

// watchedDigest is empty when it cannot be had. The Workspace then runs, and the runner says what is wrong.
func (f finding) watchedDigest() string {
	if f.tree == nil || f.facts.watched == "" {
		return ""
	}
	digest, _ := f.tree.Digest(f.workspace.Status.LastSuccess.BaseWatch().Paths)
	return digest
}
