package console

import (
	"context"
	"net/http"
	"slices"

	"github.com/magos-serverless/magos/functions/console/diagram"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
)

const (
	diagramsPerPage = 12
	maxLabelRunes   = 24
)

// picture is one connected part of a namespace's Workspaces.
type picture struct {
	Namespace     string
	Width, Height int
	Nodes         []pictureNode
	Edges         []pictureEdge
}

type pictureNode struct {
	diagram.Box
	Label string
	// Workspace is nil for a name that is referred to and does not exist.
	Workspace *api.Workspace
}

type pictureEdge struct {
	operate.Link
	Path string
}

func (v *visit) graph(ctx context.Context) error {
	all, limited, err := v.workspaces(ctx, "")
	if err != nil {
		return err
	}
	var data struct {
		Pictures []picture
		Pager    pager
		Limited  bool
	}
	for len(all) > 0 {
		end := slices.IndexFunc(all, func(ws api.Workspace) bool { return ws.Namespace != all[0].Namespace })
		if end < 0 {
			end = len(all)
		}
		data.Pictures, all = append(data.Pictures, draw(ctx, all[:end])...), all[end:]
	}
	data.Pictures, data.Pager = paginate(v, data.Pictures, diagramsPerPage)
	data.Limited = limited
	v.show(http.StatusOK, "graph",
		page{Title: "Graph", Section: "graph", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

// draw pictures the Workspaces of one namespace.
func draw(ctx context.Context, workspaces []api.Workspace) (pictures []picture) {
	byName := map[string]*api.Workspace{}
	for i := range workspaces {
		byName[workspaces[i].Name] = &workspaces[i]
	}
	links := operate.Links(ctx, workspaces)
	var edges []diagram.Edge
	for _, link := range links {
		edges = append(edges, diagram.Edge{From: link.From, To: link.To})
	}
	for _, part := range diagram.Lay(edges) {
		p := picture{Namespace: workspaces[0].Namespace, Width: part.Width, Height: part.Height}
		for _, box := range part.Boxes {
			p.Nodes = append(p.Nodes, pictureNode{Box: box, Label: abridge(box.Name), Workspace: byName[box.Name]})
		}
		for _, line := range part.Lines {
			p.Edges = append(p.Edges, pictureEdge{Link: links[line.Edge], Path: line.Path})
		}
		pictures = append(pictures, p)
	}
	return pictures
}

// abridge keeps both ends of a long name, since related names differ at either.
func abridge(name string) string {
	runes := []rune(name)
	if len(runes) <= maxLabelRunes {
		return name
	}
	return string(runes[:maxLabelRunes/2-1]) + "…" + string(runes[len(runes)-maxLabelRunes/2:])
}
