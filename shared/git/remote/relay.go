package remote

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/magos-serverless/magos/shared/git/address"
)

const fetchService = "git-upload-pack"

// Relay lets a git on this machine fetch from the hosts of some remotes, without holding their credentials. It passes
// on nothing but fetches. Its addresses hold a secret, as loopback may be shared.
type Relay struct {
	remotes     []Remote
	secret      string
	web, stream net.Listener
	// transports are by the index of their remote.
	transports map[int]*http.Transport
	// found leads from each relayed path that has answered as a repository to its foundRepository.
	found sync.Map
}

// NewRelay listens until Close.
func NewRelay(remotes []Remote) (relay *Relay, err error) {
	relay = &Relay{remotes: remotes, secret: rand.Text(), transports: map[int]*http.Transport{}}
	for index, origin := range remotes {
		if relay.transports[index], err = origin.Credentials.Transport(); err != nil {
			return nil, err
		}
	}
	if relay.web, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	if relay.stream, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, errors.Join(fmt.Errorf("listen on loopback: %w", err), relay.web.Close())
	}
	server := &http.Server{Handler: http.HandlerFunc(relay.serveHTTP), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(relay.web) }() // It ends with Close.
	go relay.acceptStreams()
	return relay, nil
}

// Close stops listening.
func (r *Relay) Close() { _, _ = r.web.Close(), r.stream.Close() }

// Address stands for the host of the remote with this index. A repository's path follows it.
func (r *Relay) Address(index int) string {
	server := "http://" + r.web.Addr().String()
	if r.remotes[index].URL.IsSSH() {
		server = "git://" + r.stream.Addr().String()
	}
	return server + "/" + r.secret + "/" + strconv.Itoa(index) + "/"
}

var errNotRelayed = errors.New("a module may only fetch with the repository's credentials")

// route gives the repository that a relayed path names, and the index of the remote whose credentials go with it:
// the repository's own, or else those that the address stands for.
func (r *Relay) route(relayed string, overSSH bool) (Remote, int, error) {
	rest, isOurs := strings.CutPrefix(relayed, "/"+r.secret+"/")
	number, location, _ := strings.Cut(rest, "/")
	index, err := strconv.Atoi(number)
	if !isOurs || err != nil || index < 0 || index >= len(r.remotes) || r.remotes[index].URL.IsSSH() != overSSH {
		return Remote{}, 0, errNotRelayed
	}
	wanted := r.remotes[index].URL
	if wanted.Path = location; !overSSH {
		wanted.Path = path.Join("/", location)
	}
	if _, err := address.ParseURL(wanted.String()); err != nil || strings.HasPrefix(location, "-") {
		return Remote{}, 0, errNotRelayed
	}
	if own := slices.IndexFunc(r.remotes, func(other Remote) bool {
		return other.URL.Scheme == wanted.Scheme && other.URL.HostPort() == wanted.HostPort() &&
			other.URL.Key() == wanted.Key()
	}); own >= 0 {
		index = own
	}
	chosen := r.remotes[index]
	chosen.URL.Path = wanted.Path
	return chosen, index, nil
}
