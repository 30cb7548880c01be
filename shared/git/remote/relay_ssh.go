package remote

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
)

// acceptStreams speaks git's own protocol, which after its first line is what goes over SSH.
func (r *Relay) acceptStreams() {
	for {
		conn, err := r.stream.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _ = conn.Close() }()
			if err := r.serveStream(conn); err != nil {
				_ = pktline.NewEncoder(conn).Encodef("ERR %v\n", err) // A git that has gone needs no answer.
			}
		}()
	}
}

func (r *Relay) serveStream(conn net.Conn) error {
	lines := pktline.NewScanner(conn)
	if !lines.Scan() {
		return errNotRelayed
	}
	command, parameters, _ := strings.Cut(string(lines.Bytes()), "\x00")
	relayed, isFetch := strings.CutPrefix(command, fetchService+" ")
	origin, _, err := r.route(relayed, true)
	if !isFetch || err != nil {
		return errNotRelayed
	}
	if strings.Contains(parameters, "\x00version=2\x00") {
		origin.gitProtocol = "version=2"
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookUpTimeout)
	defer cancel()
	dialled, err := origin.dialSSH(ctx)
	if err != nil {
		return origin.describe(ctx, err)
	}
	upstream := dialled.(*streamWire)
	defer upstream.stop()
	go func() {
		defer upstream.stop()
		_, _ = io.Copy(upstream.in, conn) // git closes the connection only once it has all.
	}()
	if sent, _ := io.Copy(conn, upstream.out); sent > 0 {
		return nil
	}
	_ = upstream.wait()
	return origin.describe(ctx, fmt.Errorf("%w: git says %q", ErrRepositoryNotFound, upstream.complaint))
}
