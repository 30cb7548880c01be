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
	Uses          []outputUse
}

type pictureNode struct {
	diagram.Box
	// Title is the logical name, and Label as much of it as fits.
	Title, Label string
	// Workspace is nil for a name that is referred to and does not exist.
	Workspace *api.Workspace
}

type pictureEdge struct {
	From, To, Path string
	// Outputs is empty for a variant.
	Outputs []string
}

type outputUse struct {
	Output string
	Of     pictureNode
	Users  []pictureNode
}

func (v *visit) graph(ctx context.Context) error {
	all, err := v.workspaces(ctx, "")
	if err != nil {
		return err
	}
	var data struct {
		Pictures []picture
		Pager    pager
	}
	for len(all) > 0 {
		end := slices.IndexFunc(all, func(ws api.Workspace) bool { return ws.Namespace != all[0].Namespace })
		if end < 0 {
			end = len(all)
		}
		links, err := v.Links(ctx, all[:end])
		if err != nil {
			return err
		}
		data.Pictures, all = append(data.Pictures, draw(all[:end], links)...), all[end:]
	}
	data.Pictures, data.Pager = paginate(v, data.Pictures, diagramsPerPage)
	v.show(http.StatusOK, "graph",
		page{Title: "Graph", Section: "graph", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

// draw pictures the Workspaces of one namespace.
func draw(workspaces []api.Workspace, links []operate.Link) (pictures []picture) {
	byName := map[string]*api.Workspace{}
	for i := range workspaces {
		byName[workspaces[i].Name] = &workspaces[i]
	}
	nodeOf := func(name string) pictureNode {
		node := pictureNode{Title: name, Workspace: byName[name]}
		if node.Workspace != nil {
			node.Title = logicalName(node.Workspace)
		}
		node.Label = abridge(node.Title)
		return node
	}
	var edges []diagram.Edge
	for _, link := range links {
		edges = append(edges, diagram.Edge{From: link.From, To: link.To, Aside: link.Outputs == nil})
	}
	for _, part := range diagram.Lay(edges) {
		p := picture{Namespace: workspaces[0].Namespace, Width: part.Width, Height: part.Height}
		for _, box := range part.Boxes {
			node := nodeOf(box.Name)
			node.Box = box
			p.Nodes = append(p.Nodes, node)
		}
		rows := map[[2]string]int{}
		for _, line := range part.Lines {
			link := links[line.Edge]
			from, to := nodeOf(link.From), nodeOf(link.To)
			p.Edges = append(p.Edges,
				pictureEdge{From: from.Title, To: to.Title, Outputs: link.Outputs, Path: line.Path})
			for _, output := range link.Outputs {
				at, known := rows[[2]string{link.From, output}]
				if !known {
					at, p.Uses = len(p.Uses), append(p.Uses, outputUse{Output: output, Of: from})
					rows[[2]string{link.From, output}] = at
				}
				p.Uses[at].Users = append(p.Uses[at].Users, to)
			}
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
