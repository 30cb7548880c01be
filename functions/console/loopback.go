package console

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"sync"

	"k8s.io/client-go/rest"
)

// Loopback is the console of one person's kubeconfig. Other users of the machine can reach its port, so it lets in
// only a browser that has opened its link.
type Loopback struct {
	http.Handler
	config          *rest.Config
	address, cookie string
	session         string
	links           LinkKeeper

	mu  sync.Mutex
	key string
}

// LinkKeeper is given the link that replaces a used one.
type LinkKeeper struct {
	// Place says where it puts the link, such as "in the terminal".
	Place string
	Keep  func(link string)
}

// NewLoopback returns the console for a listener on loopback. A link works once.
func NewLoopback(config *rest.Config, address net.Addr, namespace string, links LinkKeeper) *Loopback {
	_, port, _ := net.SplitHostPort(address.String())
	// Cookies do not tell ports apart, so two consoles need two names.
	l := &Loopback{
		config: impatient(config), address: address.String(), cookie: "magos-" + port, session: rand.Text(),
		key: rand.Text(), links: links,
	}
	l.Handler = (&console{gate: l, namespaces: []string{namespace}}).handler()
	return l
}

// Link is the link that works now.
func (l *Loopback) Link() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.link()
}

func (l *Loopback) link() string { return "http://" + l.address + "/login?key=" + l.key }

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (l *Loopback) credentials(r *http.Request) (*rest.Config, error) {
	if cookie, err := r.Cookie(l.cookie); err != nil || !same(cookie.Value, l.session) {
		return nil, errNotSignedIn
	}
	return l.config, nil
}

func (l *Loopback) redeem(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !same(key, l.key) {
		return false
	}
	l.key = rand.Text()
	l.links.Keep(l.link())
	return true
}

func (l *Loopback) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		if _, err := l.credentials(r); err != nil && !l.redeem(r.URL.Query().Get("key")) {
			l.askForLink(w, "")
			return
		}
		next := "/"
		if wanted, err := r.Cookie(l.cookie + nextSuffix); err == nil {
			next = localPath(wanted.Value)
		}
		l.setCookie(w, l.cookie+nextSuffix, "", -1)
		l.setCookie(w, l.cookie, l.session, 0)
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
}

// nextSuffix ends the name of the cookie that holds the page which was wanted before the sign-in.
const nextSuffix = "-next"

func (l *Loopback) setCookie(w http.ResponseWriter, name, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, MaxAge: maxAge, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

func (l *Loopback) turnAway(w http.ResponseWriter, r *http.Request, cause error) {
	if !errors.Is(cause, errNotSignedIn) {
		render(w, http.StatusUnauthorized, "error", page{
			Title: "The API server refuses your kubeconfig", Notice: undone(r),
			Data: problem{Message: "Renew its credentials, and start the console again.", Retry: returnTo(r)},
		})
		return
	}
	if destination := r.Header.Get("Sec-Fetch-Dest"); destination == "" || destination == "document" {
		l.setCookie(w, l.cookie+nextSuffix, returnTo(r), attemptSeconds)
	}
	l.askForLink(w, undone(r))
}

func (l *Loopback) askForLink(w http.ResponseWriter, notice string) {
	render(w, http.StatusUnauthorized, "error", page{Title: "Open the console's link", Notice: notice, Data: problem{
		Message: "You are not signed in, and each link works once. The newest is " + l.links.Place +
			". It leads back to the page that you wanted.",
	}})
}
