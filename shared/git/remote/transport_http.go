package remote

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/githubapp"
)

func init() {
	// Azure DevOps refuses a client that does not ask for multi_ack, which go-git hides by default because it cannot
	// negotiate with it. Every fetch here starts from nothing, so there is no negotiation.
	transport.UnsupportedCapabilities = []capability.Capability{capability.ThinPack}
}

// httpWire speaks git's smart HTTP protocol. go-git drops the password when a redirect leaves the origin,
// and refuses a redirect from HTTPS to HTTP.
type httpWire struct {
	remote    Remote
	session   transport.UploadPackSession
	transport *http.Transport
}

func (r Remote) dialHTTP(ctx context.Context) (_ wire, err error) {
	if r.Credentials, err = githubapp.Exchange(ctx, r.Credentials); err != nil {
		return nil, err
	}
	w := &httpWire{remote: r}
	if w.transport, err = r.Credentials.Transport(); err != nil {
		return nil, err
	}
	var auth transport.AuthMethod
	if r.Credentials.PasswordFits(r.URL) {
		auth = &githttp.BasicAuth{Username: r.Credentials.UserFor(r.URL), Password: r.Credentials.Password}
	} else if user, password := r.URL.UserInfo(); user != "" || password != "" {
		auth = &githttp.BasicAuth{Username: user, Password: password}
	}
	endpoint, err := transport.NewEndpoint(strings.TrimRight(r.URL.String(), "/"))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", address.ErrInvalidURL, err)
	}
	w.session, err = githttp.NewClient(&http.Client{Transport: w}).NewUploadPackSession(endpoint, auth)
	return w, err
}

// RoundTrip bounds the list of refs, and drops the body of an error, which may be huge or repeat the password.
func (w *httpWire) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.transport.RoundTrip(request)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode != http.StatusOK:
		_ = response.Body.Close()
		response.Body = http.NoBody
		if response.StatusCode == http.StatusNonAuthoritativeInfo { // Azure DevOps' sign-in page.
			response.StatusCode = http.StatusUnauthorized
		}
	case request.Method == http.MethodGet && strings.HasPrefix(response.Header.Get("Content-Type"), "text/"):
		_ = response.Body.Close()
		return nil, errNotGit
	case request.Method == http.MethodGet:
		response.Body = http.MaxBytesReader(nil, response.Body, maxRefsBytes)
	}
	return response, nil
}

var errNotGit = fmt.Errorf("%w: the server answers with a page and not with git's smart protocol; "+
	"use the clone address", ErrRepositoryNotFound)

func (w *httpWire) advertise(ctx context.Context) (*packp.AdvRefs, error) {
	refs, err := w.session.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return packp.NewAdvRefs(), nil
	}
	return refs, w.explain(err)
}

func (w *httpWire) upload(ctx context.Context, request *packp.UploadPackRequest) (io.ReadCloser, error) {
	response, err := w.session.UploadPack(ctx, request)
	if err != nil {
		return nil, w.explain(err)
	}
	return response, nil
}

func (w *httpWire) close() { w.transport.CloseIdleConnections() }

func (*httpWire) reusable() bool { return true }

func (w *httpWire) explain(err error) error {
	if unexpected, ok := errors.AsType[*plumbing.UnexpectedError](err); ok {
		err = unexpected.Err
	}
	status, answered := errors.AsType[*githttp.Err](err)
	failed, unanswered := errors.AsType[*url.Error](err)
	_, untrusted := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case errors.Is(err, errNotGit):
		return errNotGit
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return fmt.Errorf("%w: %s", ErrAuthentication, w.remote.passwordAdvice())
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return fmt.Errorf("%w: check the address and, if the repository is private, "+
			"that the repository Secret may read it", ErrRepositoryNotFound)
	case answered:
		return fmt.Errorf("%w: it answers with HTTP status %d", ErrUnreachable, status.StatusCode())
	case untrusted:
		return fmt.Errorf("%w: its certificate is signed by an unknown authority; "+
			"add that to the repository Secret as %s", ErrUnreachable, address.KeyCABundle)
	case unanswered:
		return fmt.Errorf("%w: %w", ErrUnreachable, failed.Err)
	}
	return err
}

func (r Remote) passwordAdvice() string {
	_, passwordInURL := r.URL.UserInfo()
	switch {
	case r.Credentials.PasswordFits(r.URL):
		return "the server refused the repository Secret's username and password; " +
			"check that they are current and may read this repository"
	case r.Credentials.Password != "":
		return fmt.Sprintf("the repository Secret's password is for %s://%s and is not sent to %s://%s",
			r.Credentials.URL.Scheme, r.Credentials.URL.Authority(), r.URL.Scheme, r.URL.Authority())
	case passwordInURL != "":
		return "the server refused the password in the address"
	}
	return "the repository is private or does not exist; " + secretAdvice + ", username and password"
}
