// Package githubapp exchanges a GitHub App's key for a token that lasts an hour.
package githubapp

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/keyutil"

	"github.com/magos-serverless/magos/shared/git/address"
)

const (
	exchangeTimeout = 20 * time.Second
	// reuse lets one push start many Jobs with one token, each of which still has most of the hour.
	reuse          = 5 * time.Minute
	maxAnswerBytes = 1 << 20
)

// ErrUnavailable marks a failure that says nothing of the App, so that asking again may mend it.
var ErrUnavailable = errors.New("GitHub is unavailable")

var (
	tokens   = cache.NewExpiring()
	requests singleflight.Group
)

// Exchange returns the credentials with a token in place of their App. Other credentials come back as they are.
func Exchange(ctx context.Context, c address.Credentials) (address.Credentials, error) {
	return exchange(ctx, c, `{"contents":"read"}`)
}

// ExchangeForPullRequests is Exchange for a token that comments and sets statuses. It is for no pod.
func ExchangeForPullRequests(ctx context.Context, c address.Credentials) (address.Credentials, error) {
	return exchange(ctx, c, `{"pull_requests":"write","statuses":"write"}`)
}

func exchange(ctx context.Context, c address.Credentials, permissions string) (address.Credentials, error) {
	if c.App == (address.GitHubApp{}) {
		return c, nil
	}
	owner, repository, _ := strings.Cut(strings.TrimSuffix(strings.Trim(c.URL.Path, "/"), ".git"), "/")
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, c.App, c.CABundle, strings.ToLower(owner), permissions)))
	token, err, _ := requests.Do(key, func() (any, error) {
		if token, kept := tokens.Get(key); kept {
			return token, nil
		}
		token, err := mint(context.WithoutCancel(ctx), c, url.PathEscape(owner)+"/"+url.PathEscape(repository),
			permissions)
		if err == nil {
			tokens.Set(key, token, reuse)
		}
		return token, err
	})
	if err != nil {
		return address.Credentials{}, fmt.Errorf("get a token for the GitHub App: %w", err)
	}
	c.App, c.Password = address.GitHubApp{}, token.(string)
	return c, nil
}

// mint leaves the token all of the installation's repositories, since modules lie in others than the root's.
func mint(ctx context.Context, c address.Credentials, repository, permissions string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	transport, err := c.Transport()
	if err != nil {
		return "", err
	}
	defer transport.CloseIdleConnections()
	app := session{transport: transport, api: c.App.APIURL}
	if app.proof, err = proofOf(c.App); err != nil {
		return "", err
	}
	var answer struct {
		ID    int64
		Token string
	}
	if err := app.call(ctx, http.MethodGet, "/repos/"+repository+"/installation", "", &answer); err != nil {
		return "", err
	}
	err = app.call(ctx, http.MethodPost, fmt.Sprintf("/app/installations/%d/access_tokens", answer.ID),
		`{"permissions":`+permissions+`}`, &answer)
	if err == nil && answer.Token == "" {
		err = errors.New("GitHub's answer holds no token: check " + address.KeyAPIURL)
	}
	return answer.Token, err
}

func proofOf(app address.GitHubApp) (string, error) {
	key, err := keyutil.ParsePrivateKeyPEM([]byte(app.PrivateKey))
	signer, unusable := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
	if err != nil || unusable != nil {
		return "", errors.New(address.KeyPrivateKey + " is not an RSA key in PEM: use the file that GitHub gave")
	}
	now := time.Now()
	return jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: app.ID, IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)),
		Expiry: jwt.NewNumericDate(now.Add(5 * time.Minute)),
	}).Serialize()
}

type session struct {
	transport  http.RoundTripper
	api, proof string
}

var remedies = map[int]string{
	http.StatusUnauthorized:        ": check " + address.KeyAppID + " and " + address.KeyPrivateKey,
	http.StatusNotFound:            ": install the App on the repository",
	http.StatusUnprocessableEntity: ": let the App read contents and, for previews, write pull requests and statuses",
}

// call follows no redirect that leaves the API, and shows nothing of an answer that it cannot use.
func (s session) call(ctx context.Context, method, path, body string, into any) error {
	request, err := http.NewRequestWithContext(ctx, method, s.api+path, strings.NewReader(body))
	if err != nil {
		return errors.New(address.KeyAPIURL + " is not a URL")
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + s.proof}, "Accept": {"application/vnd.github+json"},
		"Content-Type": {"application/json"}, "X-Github-Api-Version": {"2022-11-28"},
	}
	response, err := address.FollowMoves(s.transport, request, s.api)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer func() { _ = response.Body.Close() }()
	isLimited := response.StatusCode == http.StatusTooManyRequests || response.Header.Get("Retry-After") != "" ||
		(response.StatusCode == http.StatusForbidden && response.Header.Get("X-Ratelimit-Remaining") == "0")
	if response.StatusCode >= http.StatusInternalServerError || isLimited {
		return fmt.Errorf("%w: it answered %d", ErrUnavailable, response.StatusCode)
	}
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("GitHub answered %d%s", response.StatusCode, remedies[response.StatusCode])
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(into) != nil {
		return errors.New("the answer is not GitHub's: check " + address.KeyAPIURL)
	}
	return nil
}
