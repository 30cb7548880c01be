package pullrequest

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/git/remote"
)

var errLeftAlone = errors.New("git is being left alone after a failure")

// origin is one attempt's way to a pull request's forge and to git. It turns their failures into an outage.
type origin struct {
	ns  *namespaceSnapshot
	pr  *api.PullRequest
	now func() time.Time

	// fault is the latest failure of this attempt.
	fault error
	forge forgeapi.Client
	merge *merge
}

// merge is the base, and the pull request merged onto it.
type merge struct {
	before, after Tree
	err           error
}

func (m *merge) changes(paths []string) bool {
	before, err := m.before.Digest(paths)
	after, otherErr := m.after.Digest(paths)
	return err != nil || otherErr != nil || before != after
}

// fail counts all of one attempt's failures as one.
func (o *origin) fail(ctx context.Context, fault error) {
	slog.WarnContext(ctx, "could not follow a pull request", "error", fault)
	failures := o.pr.Status.Outage.GetFailures()
	if o.fault == nil {
		failures++
	}
	o.pr.Status.Outage, o.fault = decide.OutageAfter(fault, failures, o.now()), fault
}

func (o *origin) openForge(ctx context.Context) (_ forgeapi.Client, err error) {
	if o.forge == nil {
		o.forge, err = o.ns.forgeOf(ctx, o.pr.Spec.RepoURL)
	}
	return o.forge, err
}

// askGit makes an outage of any failure that isLasting does not pick.
func (o *origin) askGit(
	ctx context.Context, contact decide.Contact, isLasting func(error) bool, ask func() error,
) error {
	if contact == decide.Away || o.fault != nil {
		return errLeftAlone
	}
	err := ask()
	if err != nil && !isLasting(err) {
		o.fail(ctx, err)
	}
	return err
}

// merged fetches once in an attempt.
func (o *origin) merged(ctx context.Context, contact decide.Contact, base string) *merge {
	if o.merge == nil {
		m := &merge{}
		m.err = o.askGit(ctx, contact, isFaultOfCommits, func() error {
			repository, err := o.ns.remoteOf(o.pr.Spec.RepoURL)
			if err == nil {
				m.before, m.after, err = o.ns.outside.Merge(ctx, repository, base, o.pr.Status.Head)
			}
			return err
		})
		o.merge = m
	}
	return o.merge
}

func isAny(err error, causes ...error) bool {
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// isFaultOfCommits reports a reason why these commits cannot be merged or read here, which no retry mends.
func isFaultOfCommits(err error) bool {
	return isAny(err, remote.ErrConflict, remote.ErrTooLarge, remote.ErrUnsafeTree, remote.ErrNoGit)
}

// isFaultOfSource reports what is wrong with one Workspace's source, which must not hold up the other previews.
func isFaultOfSource(err error) bool {
	return isFaultOfCommits(err) || isAny(err, remote.ErrAuthentication, remote.ErrHostKey,
		remote.ErrRepositoryNotFound, address.ErrInvalidURL, address.ErrInvalidCredentials,
		address.ErrRevisionNotFound, address.ErrAmbiguousRevision)
}
