package console

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
	Pager                pager
	// Any is true when there are Workspaces, whatever the filters leave of them.
	Any, Limited bool
}

// tile counts the Workspaces in one state, and toggles the filter for it.
type tile struct {
	State  explain.State
	Count  int
	Link   string
	Chosen bool
}

func (v *visit) overview(ctx context.Context) error {
	all, limited, err := v.workspaces(ctx, "")
	if err != nil {
		return err
	}
	form := v.r.Form
	o := overview{
		Search: strings.TrimSpace(form.Get("q")), Project: form.Get("project"),
		State: explain.State(form.Get("state")), Any: len(all) > 0, Limited: limited,
	}
	namespaces, projects, counts := map[string]bool{}, map[string]bool{}, map[explain.State]int{}
	for i := range all {
		ws := &all[i]
		project, state := ws.Spec.ProjectRef.Name, explain.StateOf(ws)
		namespaces[ws.Namespace], projects[project] = true, true
		searched := strings.ToLower(ws.Name + " " + ws.Status.Reason + " " + ws.Annotations[api.AnnotationExternalName])
		if project != cmp.Or(o.Project, project) || !strings.Contains(searched, strings.ToLower(o.Search)) {
			continue
		}
		if counts[state]++; state == cmp.Or(o.State, state) {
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
	if o.Freezes, err = v.viewFreezes(ctx); err != nil {
		return err
	}
	slices.SortStableFunc(o.Rows, byUrgency)
	o.Rows, o.Pager = paginate(v, o.Rows, workspacesPerPage)
	v.show(http.StatusOK, "overview",
		page{Title: "Workspaces", Section: "workspaces", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: o})
	return nil
}

func byUrgency(a, b *api.Workspace) int {
	return cmp.Compare(explain.StateOf(a).Urgency(), explain.StateOf(b).Urgency())
}
