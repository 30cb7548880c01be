package console

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// The prefix makes browsers keep a cookie to this host, and to HTTPS or localhost.
	sessionCookie = "__Host-magos-session"
	maxTokenBytes = 32 << 10
)

// Options configure the console in a cluster.
type Options struct {
	// Namespaces are tried for a person who may list neither Workspaces everywhere nor namespaces.
	Namespaces []string
	// URL is the console's public address. OIDC needs it.
	URL string
	// SystemNamespace holds the sessions.
	SystemNamespace string `ignored:"true"`
	OIDC            OIDC
}

// cluster signs people in with bearer tokens.
type cluster struct {
	server   *rest.Config
	sessions sessions
	oidc     *relyingParty
}

// newCluster returns the console for a cluster. It uses the credentials of config for the sessions alone.
func newCluster(config *rest.Config, options Options) (http.Handler, error) {
	party, err := newRelyingParty(options)
	if err != nil {
		return nil, err
	}
	own, err := kube.New(impatient(config))
	if err != nil {
		return nil, err
	}
	gate := &cluster{
		server: rest.AnonymousClientConfig(config), sessions: sessions{own, options.SystemNamespace}, oidc: party,
	}
	return (&console{gate: gate, namespaces: options.Namespaces, canSignOut: true}).handler(), nil
}

func (c *cluster) credentials(r *http.Request) (*rest.Config, error) {
	if token, fromProxy := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); fromProxy && token != "" {
		return c.as(token), nil
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return nil, errNotSignedIn
	}
	token, err := c.sessions.token(r.Context(), cookie.Value)
	return c.as(token), ownFault(err)
}

// ownFault keeps the API server's refusal of the console's account from passing for a refusal of the person.
func ownFault(err error) error {
	if apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return fmt.Errorf("the console cannot keep its sessions, so apply this release's manifests: %s", err.Error())
	}
	return err
}

func (c *cluster) endSession(r *http.Request) error {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return nil
	}
	return ownFault(c.sessions.end(r.Context(), cookie.Value))
}

func (c *cluster) as(token string) *rest.Config {
	config := impatient(c.server)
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

func (c *cluster) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		c.askToSignIn(w, http.StatusOK, "/", nil)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		c.signIn(w, r, strings.TrimPrefix(strings.TrimSpace(r.PostFormValue("token")), "Bearer "),
			r.PostFormValue("next"))
	})
	mux.HandleFunc("POST /logout", func(w http.ResponseWriter, r *http.Request) {
		if err := c.endSession(r); err != nil {
			render(w, http.StatusBadGateway, "error", page{Title: "You are still signed in", CanSignOut: true,
				Data: problem{Message: sentence(err) + " Sign out again in a moment.", Back: cameFrom(r)}})
			return
		}
		setCookie(w, sessionCookie, "", 0)
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	})
	if c.oidc == nil {
		return
	}
	mux.HandleFunc("GET /oidc/start", func(w http.ResponseWriter, r *http.Request) {
		if err := c.oidc.start(w, r); err != nil {
			c.askToSignIn(w, http.StatusBadGateway, r.URL.Query().Get("next"), err)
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

var bearerToken = regexp.MustCompile(`^[\w.~+/:=-]+$`)

func (c *cluster) signIn(w http.ResponseWriter, r *http.Request, token, next string) {
	if len(token) > maxTokenBytes || !bearerToken.MatchString(token) {
		c.askToSignIn(w, http.StatusBadRequest, next, fmt.Errorf(
			"that is no bearer token: it must be one word of at most %d characters", maxTokenBytes))
		return
	}
	operator, err := operate.New(c.as(token))
	var user, cookie string
	if err == nil {
		user, err = operator.User(r.Context())
	}
	if err == nil {
		cookie, err = c.sessions.begin(r.Context(), user, token)
		if err = ownFault(err); err == nil {
			err = c.endSession(r)
		}
	}
	switch {
	case apierrors.IsUnauthorized(err):
		c.askToSignIn(w, http.StatusUnauthorized, next, errors.New(
			"the API server does not accept the token: it has expired, or its issuer or audience is not trusted"))
	case err != nil:
		c.askToSignIn(w, http.StatusBadGateway, next, err)
	default:
		setCookie(w, sessionCookie, cookie, 0)
		http.Redirect(w, r, localPath(next), http.StatusSeeOther)
	}
}

func (c *cluster) turnAway(w http.ResponseWriter, r *http.Request, cause error) {
	shown := errSessionEnded
	if errors.Is(cause, errNotSignedIn) {
		shown = nil
	}
	p := c.signInPage(returnTo(r), shown)
	p.Notice = undone(r)
	render(w, http.StatusUnauthorized, "login", p)
}

func (c *cluster) askToSignIn(w http.ResponseWriter, status int, next string, cause error) {
	render(w, status, "login", c.signInPage(next, cause))
}

func (c *cluster) signInPage(next string, cause error) page {
	return page{Title: "Sign in", Data: struct {
		OIDC        bool
		Next, Error string
	}{c.oidc != nil, localPath(next), sentence(cause)}}
}
