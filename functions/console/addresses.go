package console

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

func workspacePath(namespace, name string) string { return "/workspaces/" + namespace + "/" + name }

var ownPage = regexp.MustCompile(`^/[a-z?][\w./?=&%+*~:,-]{0,1000}$`)

// localPath keeps a sign-in from ending on another site.
func localPath(next string) string {
	if path, _, _ := strings.Cut(next, "?"); ownPage.MatchString(next) && !strings.Contains(path, "..") {
		return next
	}
	return "/"
}

func pageOf(address *url.URL) string {
	return localPath((&url.URL{Path: address.Path, RawQuery: address.Query().Encode()}).String())
}

// cameFrom is the page that made a request.
func cameFrom(r *http.Request) string {
	referrer, err := url.Parse(r.Referer())
	if err != nil || strings.HasPrefix(referrer.Path, "/log") {
		return "/"
	}
	return pageOf(referrer)
}

// returnTo is where the person wants to be once a sign-in or an outage is over.
func returnTo(r *http.Request) string {
	if r.Method != http.MethodGet {
		return cameFrom(r)
	}
	// A download would leave the person on the page that they are returning from.
	query := r.URL.Query()
	query.Del("format")
	return pageOf(&url.URL{Path: r.URL.Path, RawQuery: query.Encode()})
}

// undone tells someone who is turned away what has not happened. It is empty for a page.
func undone(r *http.Request) string {
	switch {
	case r.Method != http.MethodGet:
		return "What you sent was not done. Sign in, and send it again."
	case r.URL.Query().Has("format"):
		return "Nothing was exported. Sign in, and ask for it again."
	default:
		return ""
	}
}

// with is this page's address with one parameter changed, on the first page unless that is the parameter.
func (v *visit) with(key, value string) string {
	query := v.here.Query()
	query.Del("page")
	query.Set(key, value)
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	return (&url.URL{Path: v.here.Path, RawQuery: query.Encode()}).String()
}
