package remote

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
)

const (
	// largeFileBytes is the size from which a file is fetched only when it is read.
	largeFileBytes = 1 << 20
	// maxNamedFiles is how many files are asked for by name. For more, the whole commit is cheaper for the server.
	maxNamedFiles = 5000
)

var (
	noFiles    = packp.FilterBlobNone()
	smallFiles = packp.FilterBlobLimit(largeFileBytes, packp.BlobLimitPrefixNone)
)

// objectRequest is one request for objects.
type objectRequest struct {
	wants []plumbing.Hash
	// depth is how many commits of each history to take. Zero is all.
	depth int
	// filter is a wish, which many servers do not grant.
	filter packp.Filter
}

// fetch returns a store that asks again for whatever the filter left out.
func (s *Session) fetch(ctx context.Context, first objectRequest, limit int64) (*store, error) {
	objects := newStore(limit)
	objects.repeat = func(ctx context.Context, filter packp.Filter) error {
		defer s.Close()
		return s.fetchInto(ctx, objects, objectRequest{first.wants, first.depth, filter})
	}
	objects.supply = func(ctx context.Context, ids []plumbing.Hash) error {
		defer s.Close()
		if len(ids) <= maxNamedFiles {
			if err := s.fetchInto(ctx, objects, objectRequest{wants: ids}); err == nil || isFinal(ctx, err) {
				return err
			}
		}
		return objects.repeat(ctx, "")
	}
	return objects, s.fetchInto(ctx, objects, first)
}

// isFinal reports a failure that asking in another way would not mend.
func isFinal(ctx context.Context, err error) bool {
	return errors.Is(err, ErrTooLarge) || errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil
}

func (s *Session) fetchInto(ctx context.Context, objects *store, o objectRequest) error {
	if len(o.wants) == 0 {
		return nil
	}
	if s.spent && !s.wire.reusable() {
		if err := s.reconnect(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := o.encode(s.advertised.Capabilities)
	if err != nil {
		return err
	}
	s.spent = true
	response, err := s.wire.upload(ctx, request)
	if err != nil {
		return interrupted(ctx, err)
	}
	defer func() { _ = response.Close() }()

	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, response)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, response)
	}
	return interrupted(ctx, objects.unpack(pack))
}

func (o objectRequest) encode(offered *capability.List) (_ *packp.UploadPackRequest, err error) {
	request := packp.NewUploadPackRequestFromCapabilities(offered)
	request.Capabilities.Delete(capability.ThinPack)
	plumbing.HashesSort(o.wants)
	request.Wants = slices.Compact(slices.Clone(o.wants))
	if o.depth > 0 && offered.Supports(capability.Shallow) {
		request.Depth, err = packp.DepthCommits(o.depth), request.Capabilities.Set(capability.Shallow)
	}
	// Leaving files out helps only where they can be asked for later.
	if o.filter != "" && offered.Supports(capability.Filter) && offered.Supports(capability.AllowReachableSHA1InWant) {
		request.Filter, err = o.filter, errors.Join(err, request.Capabilities.Set(capability.Filter))
	}
	return request, err
}
