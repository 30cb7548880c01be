// Package console serves the web pages. Every request acts as the person who made it.
package console

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/operate"
)

const (
	maxFormBytes   = 1 << 20
	requestTimeout = 2 * time.Minute
	// callTimeout is how long one call of the API server may take.
	callTimeout   = 8 * time.Second
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

//go:embed assets
var assets embed.FS

// gate is a way to sign in.
type gate interface {
	// credentials are those of the person who made the request.
	credentials(r *http.Request) (*rest.Config, error)
	// turnAway answers someone who is not signed in, whose session has ended, or whom the API server refuses.
	turnAway(w http.ResponseWriter, r *http.Request, cause error)
	routes(mux *http.ServeMux)
}

var errNotSignedIn = errors.New("not signed in")

func impatient(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Timeout = callTimeout
	return config
}

type console struct {
	gate gate
	// namespaces are tried for a person who may list neither Workspaces everywhere nor namespaces.
	namespaces []string
	canSignOut bool
}

// visit is one request of a signed-in person.
type visit struct {
	*operate.Operator
	console *console
	w       http.ResponseWriter
	r       *http.Request
	user    string
	// here is the address that the page's links to itself start from.
	here url.URL
	// limits is set once the person has turned out to be unable to list namespaces.
	limits *limits
}

func (c *console) handler() http.Handler {
	const workspace = "/workspaces/{namespace}/{name}"
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*visit, context.Context) error{
		"GET /{$}":                                  (*visit).overview,
		"GET /approvals":                            (*visit).approvals,
		"POST /approvals":                           (*visit).approveGroup,
		"GET /freezes":                              (*visit).freezes,
		"POST /freezes":                             (*visit).freeze,
		"POST /freezes/{namespace}/{name}/lift":     (*visit).lift,
		"GET " + workspace + "/operations":          (*visit).operations,
		"GET " + workspace + "/state":               (*visit).stateVersions,
		"GET /secrets":                              (*visit).secrets,
		"GET /inventory":                            (*visit).inventory,
		"GET /drift":                                (*visit).drift,
		"GET /rollouts":                             (*visit).rollouts,
		"GET /history":                              (*visit).history,
		"GET /pulls":                                (*visit).pullRequests,
		"GET /pulls/{namespace}/{name}":             (*visit).pullRequest,
		"GET /pulls/{namespace}/{name}/{workspace}": (*visit).pullRequest,
		"GET /pulls/{namespace}/{name}/{workspace}/log": (*visit).previewLog,
		"GET /graph":                                    (*visit).graph,
		"GET " + workspace:                              (*visit).workspace,
		"GET " + workspace + "/runs/{run}":              (*visit).workspace,
		"GET " + workspace + "/runs/{run}/logs/{phase}": (*visit).rawLog,
		"GET " + workspace + "/variables":               (*visit).variables,
		"POST " + workspace + "/{action}":               (*visit).act,
		"/": func(*visit, context.Context) error {
			return operate.Missing("there is no such page")
		},
	} {
		mux.Handle(pattern, c.signedIn(serve))
	}
	mux.Handle("GET /assets/{file}", http.FileServerFS(assets))
	c.gate.routes(mux)

	guarded := http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, maxFormBytes))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		guarded.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (c *console) signedIn(serve func(*visit, context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r}
		err := v.begin(r.Context())
		if err == nil {
			err = serve(v, r.Context())
		}
		if errors.Is(err, errNotSignedIn) || errors.Is(err, errSessionEnded) || apierrors.IsUnauthorized(err) {
			c.gate.turnAway(w, r, err)
		} else if err != nil {
			v.showError(err)
		}
	}
}

func (v *visit) begin(ctx context.Context) error {
	config, err := v.console.gate.credentials(v.r)
	if err != nil {
		return err
	}
	if v.Operator, err = operate.New(config); err != nil {
		return err
	}
	if v.user, err = v.User(ctx); err != nil {
		return err
	}
	if err := v.r.ParseForm(); err != nil {
		return badRequest("the request cannot be read, or holds more than 1 MiB")
	}
	if shown := v.r.PostForm.Get("as"); shown != "" && shown != v.user {
		return operate.InapplicableRequest(fmt.Sprintf(
			"the page was opened as %s, and you are now signed in as %s: reload it",
			shown, v.user))
	}
	return v.readNames()
}

// readNames takes names as people type them: with capitals, or with spaces around them.
func (v *visit) readNames() error {
	tidy := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	query := v.r.URL.Query()
	for _, key := range []string{"namespace", "project", "workspace", "name", "run"} {
		v.r.SetPathValue(key, tidy(v.r.PathValue(key)))
		v.r.Form.Set(key, tidy(v.r.Form.Get(key)))
		if query.Has(key) {
			query.Set(key, tidy(query.Get(key)))
		}
		if err := checkNames(v.r.PathValue(key), v.r.Form.Get(key)); err != nil {
			return err
		}
	}
	v.here = url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}
	return nil
}

func checkNames(names ...string) error {
	for _, name := range names {
		if name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
			return badRequest("a name may hold only lower-case letters, digits, dots and dashes")
		}
	}
	return nil
}
