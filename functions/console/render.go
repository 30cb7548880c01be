package console

import (
	"bytes"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

//go:embed templates
var templateFiles embed.FS

// templates are parsed on first use, so that the CLI's other commands do not pay for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": explain.Printable, "line": explain.Line, "count": explain.Count, "short": explain.ShortCommit,
		"sign": explain.Sign, "actionOn": explain.ActionOn, "notes": explain.Notes, "destructive": explain.Destructive,
		"state": explain.StateOf, "onResume": explain.OnResume, "path": workspacePath,
		"previewState": explain.StateOfPreview, "previewResult": explain.PreviewResult,
		"mergedResult": explain.MergedResult, "pullRequestOf": explain.PullRequestOf,
		"ago":  func(t metav1.Time) string { return explain.Relative(t.Time, time.Now()) },
		"utc":  func(t metav1.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"took": func(start, end metav1.Time) string { return duration.HumanDuration(end.Sub(start.Time)) },
	}).ParseFS(templateFiles, "templates/*.html"))
})

// Pauses between a page's updates.
const (
	whileActive = time.Second
	whileIdle   = 3 * time.Second
	forFleets   = 10 * time.Second
)

// page is what the layout needs around a page's own Data.
type page struct {
	Title, Section  string
	User, Namespace string
	CanSignOut      bool
	// Poll is the address that the page's live parts are read from again, every Pause.
	Poll  string
	Pause time.Duration
	Data  any
}

func (v *visit) show(status int, name string, p page) {
	p.User, p.CanSignOut = v.user, v.console.canSignOut
	if p.Namespace == "" && status == http.StatusOK {
		p.Namespace = v.r.Form.Get("namespace")
	}
	render(v.w, status, name, p)
}

func render(w http.ResponseWriter, status int, name string, p page) {
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, name+".html", p); err != nil {
		slog.Error("cannot render a page", "page", name, "error", err)
		http.Error(w, "The page could not be rendered. The console's log has the cause.",
			http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(out.Bytes())
}

func workspacePath(namespace, name string) string { return "/workspaces/" + namespace + "/" + name }

// with is this page's address with one parameter changed, on the first page unless that is the parameter.
func (v *visit) with(key, value string) string {
	query := v.r.URL.Query()
	query.Del("page")
	query.Set(key, value)
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	return (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
}

// pager describes one page of a long list.
type pager struct {
	First, Last, Total int
	Previous, Next     string
}

func paginate[T any](v *visit, items []T, size int) ([]T, pager) {
	number, _ := strconv.Atoi(v.r.Form.Get("page")) // Anything else is the first page.
	pages := (len(items) + size - 1) / size
	number = max(1, min(number, pages))
	start, end := (number-1)*size, min(number*size, len(items))
	p := pager{First: start + 1, Last: end, Total: len(items)}
	if number > 1 {
		p.Previous = v.with("page", strconv.Itoa(number-1))
	}
	if number < pages {
		p.Next = v.with("page", strconv.Itoa(number+1))
	}
	return items[start:end], p
}
