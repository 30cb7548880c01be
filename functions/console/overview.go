package console

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const workspacesPerPage = 50

type overview struct {
	Freezes              []freezeView
	Search, Project      string
	State                explain.State
	Namespaces, Projects []string
	Tiles                []tile
	Rows                 []*api.Workspace
	// OldSecrets has those that a row holds an earlier value of, or may, by the row's path. The worst come first.
	OldSecrets map[string][]operate.SecretUse
	// AbsentProject was asked for, and has no Workspace here.
	AbsentProject string
	Pager         pager
	// Any is true when there are Workspaces, whatever the filters leave of them.
	Any bool
}

// tile counts the Workspaces in one state, and toggles the filter for it.
type tile struct {
	State  explain.State
	Count  int
	Link   string
	Chosen bool
}

func (v *visit) overview(ctx context.Context) error {
	all, err := v.workspaces(ctx, "")
	if err != nil {
		return err
	}
	form := v.r.Form
	o := overview{
		Search: strings.TrimSpace(form.Get("q")), Project: form.Get("project"),
		State: explain.State(form.Get("state")), Any: len(all) > 0,
	}
	if o.Project != "" && !slices.ContainsFunc(all, func(ws api.Workspace) bool {
		return ws.Spec.ProjectRef.Name == o.Project
	}) {
		o.AbsentProject, o.Project = o.Project, ""
	}
	matches, err := v.matcher(ctx, all, o.Search)
	if err != nil {
		return err
	}
	namespaces, projects, counts := map[string]bool{}, map[string]bool{}, map[explain.State]int{}
	for i := range all {
		ws := &all[i]
		project, states := ws.Spec.ProjectRef.Name, explain.StatesOf(ws)
		namespaces[ws.Namespace], projects[project] = true, true
		if project != cmp.Or(o.Project, project) || !matches(ws) {
			continue
		}
		for _, state := range states {
			counts[state]++
		}
		if o.State == "" || slices.Contains(states, o.State) {
			o.Rows = append(o.Rows, ws)
		}
	}
	o.Namespaces, o.Projects = slices.Sorted(maps.Keys(namespaces)), slices.Sorted(maps.Keys(projects))
	for _, state := range explain.States {
		t := tile{State: state, Count: counts[state], Link: v.with("state", string(state)), Chosen: state == o.State}
		if t.Chosen {
			t.Link = v.with("state", "")
		}
		o.Tiles = append(o.Tiles, t)
	}
	if o.Freezes, err = v.viewFreezes(ctx); err != nil && !apierrors.IsForbidden(err) {
		return err
	}
	slices.SortStableFunc(o.Rows, byUrgency)
	o.Rows, o.Pager = paginate(v, o.Rows, workspacesPerPage)
	if o.OldSecrets, err = v.oldSecrets(ctx, o.Rows); err != nil {
		return err
	}
	v.show(http.StatusOK, "overview",
		page{Title: "Workspaces", Section: "workspaces", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: o})
	return nil
}

// matcher judges the whole fleet's Secrets only for a search that their mark could match.
func (v *visit) matcher(
	ctx context.Context, all []api.Workspace, search string,
) (_ func(*api.Workspace) bool, err error) {
	var old map[string][]operate.SecretUse
	wanted := explain.SearchFor(search)
	if slices.ContainsFunc(wanted, func(word string) bool {
		return word == "old" || word == "unconfirmed" || word == "secret"
	}) {
		var rows []*api.Workspace
		for i := range all {
			rows = append(rows, &all[i])
		}
		old, err = v.oldSecrets(ctx, rows)
	}
	return func(ws *api.Workspace) bool {
		words := append(explain.WordsOf(ws), operate.SecretsOf(ws)...)
		if uses := old[workspacePath(ws.Namespace, ws.Name)]; len(uses) > 0 {
			words = append(words, string(uses[0].Verdict)+" Secret")
		}
		return wanted.Finds(words...)
	}, err
}

func (v *visit) oldSecrets(ctx context.Context, rows []*api.Workspace) (map[string][]operate.SecretUse, error) {
	var shown []api.Workspace
	for _, ws := range rows {
		shown = append(shown, *ws)
	}
	old := map[string][]operate.SecretUse{}
	uses, err := v.SecretUsesOf(ctx, shown, "")
	for _, use := range uses {
		if path := workspacePath(use.Namespace, use.Workspace); use.Warning() != "" {
			old[path] = append(old[path], use)
		}
	}
	return old, err
}

func byUrgency(a, b *api.Workspace) int {
	return cmp.Compare(explain.StateOf(a).Urgency(), explain.StateOf(b).Urgency())
}
