package console

import (
	"crypto/rand"
	"crypto/subtle"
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
	renewed         func(link string)

	mu  sync.Mutex
	key string
}

// NewLoopback returns the console for a listener on loopback. A link works once; renewed is given the one that replaces
// it.
func NewLoopback(config *rest.Config, address net.Addr, namespace string, renewed func(link string)) *Loopback {
	_, port, _ := net.SplitHostPort(address.String())
	// Cookies do not tell ports apart, so two consoles need two names.
	l := &Loopback{
		config: config, address: address.String(), cookie: "magos-" + port, session: rand.Text(), key: rand.Text(),
		renewed: renewed,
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

func (l *Loopback) credentials(r *http.Request) *rest.Config {
	if cookie, err := r.Cookie(l.cookie); err != nil || !same(cookie.Value, l.session) {
		return nil
	}
	return l.config
}

func (l *Loopback) redeem(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !same(key, l.key) {
		return false
	}
	l.key = rand.Text()
	l.renewed(l.link())
	return true
}

func (l *Loopback) routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		if l.credentials(r) == nil && !l.redeem(r.URL.Query().Get("key")) {
			l.turnAway(w, r, nil)
			return
		}
		http.SetCookie(w, &http.Cookie{
			Name: l.cookie, Value: l.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
}

func (l *Loopback) turnAway(w http.ResponseWriter, _ *http.Request, cause error) {
	shown := problem{"Open the console's link",
		"Each link works once. The newest is in the terminal that runs magos or, in local mode, " +
			"in local.json as consoleURL."}
	if cause != nil {
		shown = problem{"The API server refuses your kubeconfig", "Renew its credentials, and start the console again."}
	}
	render(w, http.StatusUnauthorized, "error", page{Title: shown.Heading, Data: shown})
}
