package console

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/operate"
)

const (
	// The prefix makes browsers keep a cookie to this host, and to HTTPS or localhost.
	tokenCookie = "__Host-magos-token-"
	// A cookie holds 4 KiB, and a token with many groups is longer.
	cookieBytes, cookieCount = 3800, 3
)

// Options configure the console in a cluster.
type Options struct {
	// Namespaces are tried for a person who may list neither Workspaces everywhere nor namespaces.
	Namespaces []string
	// URL is the console's public address. OIDC needs it.
	URL  string
	OIDC OIDC
}

// cluster signs people in with bearer tokens. The token stays in the browser, so any replica can answer and none keeps
// a secret.
type cluster struct {
	server *rest.Config
	oidc   *relyingParty
}

// NewCluster returns the console for a cluster. Of config it uses only the API server's address and certificate
// authority.
func NewCluster(config *rest.Config, options Options) (http.Handler, error) {
	party, err := newRelyingParty(options)
	if err != nil {
		return nil, err
	}
	gate := &cluster{server: rest.AnonymousClientConfig(config), oidc: party}
	return (&console{gate: gate, namespaces: options.Namespaces, canSignOut: true}).handler(), nil
}

func (c *cluster) credentials(r *http.Request) *rest.Config {
	token, fromProxy := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !fromProxy {
		token = ""
		for i := range cookieCount {
			if cookie, err := r.Cookie(tokenCookie + strconv.Itoa(i)); err == nil {
				token += cookie.Value
			}
		}
	}
	if token == "" {
		return nil
	}
	return c.as(token)
}

func (c *cluster) as(token string) *rest.Config {
	config := rest.CopyConfig(c.server)
	config.BearerToken = token
	return config
}

func setCookie(w http.ResponseWriter, name, value string, maxAge int) {
	if value == "" {
		maxAge = -1
	}
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, MaxAge: maxAge, Path: "/", Secure: true, HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	})
}

func storeToken(w http.ResponseWriter, token string) {
	for i := range cookieCount {
		part := token[:min(len(token), cookieBytes)]
		token = token[len(part):]
		setCookie(w, tokenCookie+strconv.Itoa(i), part, 0)
	}
}

func (c *cluster) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		c.askToSignIn(w, http.StatusOK, "/", nil)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		c.signIn(w, r, strings.TrimPrefix(strings.TrimSpace(r.PostFormValue("token")), "Bearer "),
			r.PostFormValue("next"))
	})
	mux.HandleFunc("POST /logout", func(w http.ResponseWriter, r *http.Request) {
		storeToken(w, "")
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	})
	if c.oidc == nil {
		return
	}
	mux.HandleFunc("GET /oidc/start", func(w http.ResponseWriter, r *http.Request) {
		if err := c.oidc.start(w, r); err != nil {
			c.askToSignIn(w, http.StatusBadGateway, "/", err)
		}
	})
	mux.HandleFunc("GET "+callbackPath, func(w http.ResponseWriter, r *http.Request) {
		if token, next, err := c.oidc.finish(w, r); err != nil {
			c.askToSignIn(w, http.StatusUnauthorized, next, err)
		} else {
			c.signIn(w, r, token, next)
		}
	})
}

var (
	bearerToken = regexp.MustCompile(`^[\w.~+/:=-]+$`)
	ownPage     = regexp.MustCompile(`^/[a-z?][\w./?=&%+-]{0,1000}$`)
)

// localPath keeps a sign-in from ending on another site.
func localPath(next string) string {
	if ownPage.MatchString(next) && !strings.Contains(next, "..") {
		return next
	}
	return "/"
}

func (c *cluster) signIn(w http.ResponseWriter, r *http.Request, token, next string) {
	if len(token) > cookieBytes*cookieCount || !bearerToken.MatchString(token) {
		c.askToSignIn(w, http.StatusBadRequest, next, fmt.Errorf(
			"that is no bearer token: it must be one word of at most %d characters", cookieBytes*cookieCount))
		return
	}
	operator, err := operate.New(c.as(token))
	if err == nil {
		_, err = operator.User(r.Context())
	}
	switch {
	case apierrors.IsUnauthorized(err):
		c.askToSignIn(w, http.StatusUnauthorized, next, errors.New(
			"the API server does not accept the token: it has expired, or its issuer or audience is not trusted"))
	case err != nil:
		c.askToSignIn(w, http.StatusBadGateway, next, err)
	default:
		storeToken(w, token)
		http.Redirect(w, r, localPath(next), http.StatusSeeOther)
	}
}

func (c *cluster) turnAway(w http.ResponseWriter, r *http.Request, cause error) {
	next := "/"
	if r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	if cause != nil {
		cause = errors.New("your session has ended")
	}
	c.askToSignIn(w, http.StatusUnauthorized, next, cause)
}

func (c *cluster) askToSignIn(w http.ResponseWriter, status int, next string, cause error) {
	render(w, status, "login", page{Title: "Sign in", Data: struct {
		OIDC        bool
		Next, Error string
	}{c.oidc != nil, localPath(next), sentence(cause)}})
}
