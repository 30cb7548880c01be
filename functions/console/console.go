// Package console serves the web pages. It has no rights of its own: every request acts as the person who made it.
package console

import (
	"context"
	"embed"
	"errors"
	"net/http"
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
	contentPolicy  = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

//go:embed assets
var assets embed.FS

// gate is a way to sign in.
type gate interface {
	// credentials are those of the person who made the request, or nil.
	credentials(r *http.Request) *rest.Config
	// turnAway answers someone who is not signed in. Cause is why the API server refused them, if it did.
	turnAway(w http.ResponseWriter, r *http.Request, cause error)
	routes(mux *http.ServeMux)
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
}

// badRequest is input that no page of ours would send.
type badRequest string

func (b badRequest) Error() string { return string(b) }

func (c *console) handler() http.Handler {
	const workspace = "/workspaces/{namespace}/{name}"
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*visit, context.Context) error{
		"GET /{$}":                                      (*visit).overview,
		"GET /approvals":                                (*visit).approvals,
		"POST /approvals":                               (*visit).approveGroup,
		"GET /freezes":                                  (*visit).freezes,
		"POST /freezes":                                 (*visit).freeze,
		"POST /freezes/{namespace}/{name}/lift":         (*visit).lift,
		"GET " + workspace + "/operations":              (*visit).operations,
		"GET /rollouts":                                 (*visit).rollouts,
		"GET /history":                                  (*visit).history,
		"GET /pulls":                                    (*visit).pullRequests,
		"GET /pulls/{namespace}/{name}":                 (*visit).pullRequest,
		"GET /pulls/{namespace}/{name}/{workspace}":     (*visit).pullRequest,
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
		config := c.gate.credentials(r)
		if config == nil {
			c.gate.turnAway(w, r, nil)
			return
		}
		v := &visit{console: c, w: w, r: r}
		err := v.begin(r.Context(), config)
		if err == nil {
			err = serve(v, r.Context())
		}
		if apierrors.IsUnauthorized(err) {
			c.gate.turnAway(w, r, err)
		} else if err != nil {
			v.showError(err)
		}
	}
}

func (v *visit) begin(ctx context.Context, config *rest.Config) (err error) {
	if v.Operator, err = operate.New(config); err != nil {
		return err
	}
	if v.user, err = v.User(ctx); err != nil {
		return err
	}
	if err := v.r.ParseForm(); err != nil {
		return badRequest("the request cannot be read, or holds more than 1 MiB")
	}
	return checkNames(v.r.Form.Get("namespace"), v.r.Form.Get("workspace"), v.r.PathValue("namespace"),
		v.r.PathValue("name"), v.r.PathValue("run"), v.r.PathValue("workspace"))
}

func checkNames(names ...string) error {
	for _, name := range names {
		if name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
			return badRequest("a name may hold only lower-case letters, digits, dots and dashes")
		}
	}
	return nil
}

type problem struct{ Heading, Message string }

func (v *visit) showError(err error) {
	status, heading := http.StatusBadGateway, "The API server did not answer as expected"
	switch {
	case is[badRequest](err) || apierrors.IsInvalid(err):
		status, heading = http.StatusBadRequest, "That request makes no sense"
	case is[operate.Refusal](err) || apierrors.IsConflict(err):
		status, heading = http.StatusConflict, "Nothing was changed"
	case is[operate.Missing](err) || apierrors.IsNotFound(err):
		status, heading = http.StatusNotFound, "Not found"
	case apierrors.IsForbidden(err):
		status, heading = http.StatusForbidden, "You may not do that"
	}
	v.show(status, "error", page{Title: heading, Data: problem{heading, sentence(err)}})
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// sentence ends an error with a full stop. Its start stays as it is, since it is often a name.
func sentence(err error) string {
	if err == nil {
		return ""
	}
	return strings.TrimSuffix(err.Error(), ".") + "."
}
