package remote

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/magos-serverless/magos/shared/git/address"
)

const refsPath = "/info/refs"

// foundRepository is where a repository has listed its refs, after any redirects.
type foundRepository struct {
	url    string
	client *http.Client
}

// serveHTTP passes a request on only for a path that has answered as a repository. A forge's API has paths that can
// end as a fetch's do, and takes the same token.
func (r *Relay) serveHTTP(w http.ResponseWriter, request *http.Request) {
	listed, isListing := strings.CutSuffix(request.URL.Path, refsPath)
	fetched, isFetch := strings.CutSuffix(request.URL.Path, "/"+fetchService)
	known, isKnown := r.found.Load(fetched)
	var answer *http.Response
	err := errNotRelayed
	switch {
	case request.Method == http.MethodGet && isListing && request.URL.RawQuery == "service="+fetchService:
		answer, err = r.listRefs(request, listed)
	case request.Method == http.MethodPost && isFetch && isKnown:
		repository := known.(foundRepository)
		answer, err = forward(repository.client, request, repository.url+"/"+fetchService, "result")
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	defer func() { _ = answer.Body.Close() }()
	w.Header().Set("Content-Type", answer.Header.Get("Content-Type"))
	_, _ = io.Copy(w, answer.Body) // git notices an answer that is cut short.
}

func (r *Relay) listRefs(request *http.Request, relayed string) (*http.Response, error) {
	origin, index, err := r.route(relayed, false)
	if err != nil {
		return nil, err
	}
	transport := signing{origin, r.transports[index]}
	answer, err := forward(&http.Client{Transport: transport}, request,
		origin.URL.String()+refsPath+"?service="+fetchService, "advertisement")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin.URL, err)
	}
	final := *answer.Request.URL
	final.Path, final.RawPath, final.RawQuery = strings.TrimSuffix(final.Path, refsPath), "", ""
	r.found.Store(relayed, foundRepository{final.String(), &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}})
	return answer, nil
}

// forward returns only an answer of git's own, since any other may repeat the password.
func forward(client *http.Client, from *http.Request, to, kind string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(from.Context(), from.Method, to, nil)
	if err != nil {
		return nil, err
	}
	if from.Method == http.MethodPost {
		request.Body, request.ContentLength = from.Body, from.ContentLength
	}
	for _, name := range []string{"Accept", "Content-Encoding", "Content-Type", "Git-Protocol", "User-Agent"} {
		if value := from.Header.Get(name); value != "" {
			request.Header.Set(name, value)
		}
	}
	answer, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	if answer.StatusCode != http.StatusOK ||
		!strings.HasPrefix(answer.Header.Get("Content-Type"), "application/x-"+fetchService+"-"+kind) {
		_ = answer.Body.Close()
		return nil, fmt.Errorf("the server gives no repository, and HTTP status %d: check the address, and that the "+
			"repository's Secret may read it", answer.StatusCode)
	}
	return answer, nil
}

// signing adds the password to each request that may have it, which one after a redirect may not.
type signing struct {
	origin    Remote
	transport *http.Transport
}

func (s signing) RoundTrip(request *http.Request) (*http.Response, error) {
	target, err := address.ParseURL(request.URL.Scheme + "://" + request.URL.Host + request.URL.EscapedPath())
	if err != nil {
		return nil, err
	}
	origin := s.origin
	user, password := origin.URL.UserInfo()
	isSameServer := target.Scheme == origin.URL.Scheme && target.HostPort() == origin.URL.HostPort()
	request = request.Clone(request.Context())
	if origin.Credentials.PasswordFits(target) {
		request.SetBasicAuth(origin.Credentials.UserFor(origin.URL), origin.Credentials.Password)
	} else if isSameServer && user+password != "" {
		request.SetBasicAuth(user, password)
	}
	return s.transport.RoundTrip(request)
}
