package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"github.com/magos-serverless/magos/shared/git/address"
)

// Limits of time and size. The sizes of fetches count unpacked bytes.
const (
	lookUpTimeout    = 30 * time.Second
	fetchTimeout     = 10 * time.Minute
	maxRefsBytes     = 64 << 20
	maxSnapshotBytes = 512 << 20
	maxCheckoutBytes = 1 << 30
)

// wire carries git's upload-pack protocol.
type wire interface {
	advertise(ctx context.Context) (*packp.AdvRefs, error)
	upload(ctx context.Context, request *packp.UploadPackRequest) (io.ReadCloser, error)
	close()
	// reusable is true when the wire can carry any number of fetches, even after close.
	reusable() bool
}

// Session is one look-up of a repository's refs, which a fetch may follow without a second one.
// It is not safe for concurrent use.
type Session struct {
	remote     Remote
	wire       wire
	advertised *packp.AdvRefs
	refs       address.Refs
	// spent is true once the wire has carried a fetch, or has been closed.
	spent bool
}

// Open connects and lists the refs. The caller closes the session.
func (r Remote) Open(ctx context.Context) (*Session, error) {
	session := &Session{remote: r}
	if err := session.connect(ctx); err != nil {
		return nil, r.describe(ctx, err)
	}
	session.refs = refsOf(session.advertised)
	return session, nil
}

func (s *Session) connect(ctx context.Context) error {
	return hostsOf(ctx).ask(ctx, s.remote.URL, s.dial)
}

func (s *Session) reconnect(ctx context.Context) error {
	s.wire.close()
	return s.connect(ctx)
}

func (s *Session) dial(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	var w wire
	switch {
	case s.remote.URL.IsLocal():
		w, err = s.remote.dialLocal()
	case s.remote.URL.IsSSH():
		w, err = s.remote.dialSSH(ctx)
	default:
		w, err = s.remote.dialHTTP(ctx)
	}
	if err != nil {
		return interrupted(ctx, err)
	}
	advertised, err := w.advertise(ctx)
	if err != nil {
		w.close()
		if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
			return fmt.Errorf("%w: its list of refs is longer than %d MiB", ErrTooLarge, maxRefsBytes>>20)
		}
		return interrupted(ctx, err)
	}
	s.wire, s.advertised, s.spent = w, advertised, false
	return nil
}

// Close ends the connection. A Snapshot that lacks a file makes another.
func (s *Session) Close() {
	s.wire.close()
	s.spent = true
}

// Refs returns the refs as they were when the session was opened.
func (s *Session) Refs() address.Refs { return s.refs }

// DefaultRef is the ref that the repository's HEAD names.
func (s *Session) DefaultRef() string { return defaultRefOf(s.advertised) }

// Outlines fetches commits, given by their full IDs, as far as Digest and Describe need them: their folders and links.
func (s *Session) Outlines(ctx context.Context, commits []string) (map[string]*Snapshot, error) {
	objects, err := s.fetch(ctx, objectRequest{wants: s.wants(commits), depth: 1, filter: noFiles}, maxSnapshotBytes)
	if err != nil {
		return nil, s.remote.describe(ctx, err)
	}
	snapshots := map[string]*Snapshot{}
	trees := newTreeLoader(objects)
	for _, commit := range commits {
		if snapshots[commit], err = trees.withoutLinks(plumbing.NewHash(commit)); err != nil {
			return nil, s.remote.describe(ctx, err)
		}
	}
	return snapshots, s.remote.describe(ctx, trees.readLinks(ctx))
}

func (s *Session) snapshot(
	ctx context.Context, revision string, filter packp.Filter, limit int64,
) (snapshot *Snapshot, err error) {
	defer func() { err = s.remote.describe(ctx, err) }()
	commit, err := s.refs.Resolve(revision)
	if isAbbreviation(revision, err) {
		return s.searchHistory(ctx, revision, filter, limit)
	}
	if err != nil {
		return nil, err
	}
	objects, err := s.fetch(ctx, objectRequest{wants: s.wants([]string{commit}), depth: 1, filter: filter}, limit)
	if err == nil {
		return newTreeLoader(objects).snapshot(ctx, plumbing.NewHash(commit))
	}
	if isFinal(ctx, err) {
		return nil, err
	}
	// Many servers hand out only the tips of refs, and a tip may have moved since it was listed.
	return s.searchHistory(ctx, commit, filter, limit)
}

func isAbbreviation(revision string, resolveErr error) bool {
	return errors.Is(resolveErr, address.ErrRevisionNotFound) && address.MayBeCommit(revision)
}

// wants names a commit by its annotated tag where it has one, since only that may be on offer.
func (s *Session) wants(commits []string) []plumbing.Hash {
	tags := map[plumbing.Hash]plumbing.Hash{}
	for name, commit := range s.advertised.Peeled {
		tags[commit] = s.advertised.References[name]
	}
	wants := make([]plumbing.Hash, len(commits))
	for i, commit := range commits {
		wants[i] = plumbing.NewHash(commit)
		if tag, ok := tags[wants[i]]; ok {
			wants[i] = tag
		}
	}
	return wants
}

// searchHistory fetches all branches and tags, to find the commit whose ID starts with prefix.
func (s *Session) searchHistory(
	ctx context.Context, prefix string, filter packp.Filter, limit int64,
) (*Snapshot, error) {
	if s.spent {
		if err := s.reconnect(ctx); err != nil {
			return nil, err
		}
	}
	var tips, found []plumbing.Hash
	for name, id := range s.advertised.References {
		if strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/") {
			tips = append(tips, id)
		}
	}
	objects, err := s.fetch(ctx, objectRequest{wants: tips, filter: filter}, limit)
	if err != nil {
		return nil, err
	}
	for _, id := range objects.commits() {
		if strings.HasPrefix(id.String(), strings.ToLower(prefix)) {
			found = append(found, id)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%w: no branch or tag is named %q or leads to that commit; push it, "+
			"or correct targetRevision", address.ErrRevisionNotFound, prefix)
	case 1:
		return newTreeLoader(objects).snapshot(ctx, found[0])
	}
	return nil, fmt.Errorf("%w: %d commits start with %s; write the full ID", address.ErrAmbiguousRevision,
		len(found), prefix)
}

// interrupted replaces the error of a connection that was cut because its time was up.
func interrupted(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%w: it did not answer in time: %w", ErrUnreachable, ctx.Err())
	}
	return err
}

// describe says which repository an error is about.
func (r Remote) describe(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		err = ctx.Err()
	}
	return fmt.Errorf("%s: %w", r.URL, err)
}

func refsOf(advertised *packp.AdvRefs) address.Refs {
	refs := make(address.Refs, len(advertised.References)+1)
	if advertised.Head != nil {
		refs["HEAD"] = advertised.Head.String()
	}
	for name, id := range advertised.References {
		refs[name] = id.String()
	}
	for name, id := range advertised.Peeled {
		refs[name] = id.String()
	}
	return refs
}

// defaultRefOf is the branch that HEAD names, or HEAD itself when the server names none.
func defaultRefOf(advertised *packp.AdvRefs) string {
	for _, link := range advertised.Capabilities.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(link, "HEAD:"); ok {
			return target
		}
	}
	return "HEAD"
}
