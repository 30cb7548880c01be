package console

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

//go:embed templates
var templateFiles embed.FS

// templates are parsed on first use, so that the CLI's other commands do not pay for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": explain.Printable, "line": explain.Line, "count": explain.Count, "short": explain.ShortCommit,
		"sign": explain.Sign, "destructive": explain.Destructive, "cut": planview.Cut,
		"warningTitle": explain.WarningTitle, "warningPlaces": explain.WarningPlaces,
		"states": explain.StatesOf, "commitPage": explain.CommitPage, "logicalName": logicalName,
		"kubeTime": metav1.NewTime,
		"state":    explain.StateOf, "onResume": explain.OnResume, "path": workspacePath,
		"appliesOnResume": explain.AppliesOnResume, "afterApproval": explain.AfterApproval,
		"commitOf":     explain.CommitOf,
		"previewState": explain.StateOfPreview, "previewResult": explain.PreviewResult,
		"earlyApply": explain.EarlyApply, "mergedFailures": explain.MergedFailures,
		"mergedResult": explain.MergedResult, "pullRequestOf": explain.PullRequestOf,
		"findingTone":     func(finding api.Finding) explain.State { return explain.FindingsTone(finding) },
		"findingsTone":    func(findings []api.Finding) explain.State { return explain.FindingsTone(findings...) },
		"asksForApproval": explain.AsksForApproval, "checkedBy": explain.CheckedBy,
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
	// SignedIn is true also when an outage hides who it is.
	SignedIn bool
	Status   int
	Limits   *limits
	// Notice says what became of the request.
	Notice string
	// Poll is the address that the page's live parts are read from again, every Pause.
	Poll  string
	Pause time.Duration
	Data  any
}

func (v *visit) show(status int, name string, p page) {
	p.User, p.SignedIn, p.CanSignOut, p.Limits = v.user, true, v.console.canSignOut, v.limits
	if status == http.StatusOK {
		p.Namespace = cmp.Or(p.Namespace, v.r.Form.Get("namespace"))
		v.remember(cmp.Or(p.Namespace, v.r.PathValue("namespace")))
	}
	render(v.w, status, name, p)
}

func render(w http.ResponseWriter, status int, name string, p page) {
	p.Status = status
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
