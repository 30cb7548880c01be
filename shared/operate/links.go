package operate

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Link leads from a Workspace to one that uses its outputs, or to its variant.
type Link struct {
	// From is a Workspace's name or, when there is none, the name that To refers to.
	From, To string
	// Outputs is empty for a variant.
	Outputs []string
}

// Links finds the links among all the Workspaces of one namespace, resolving names as the functions do.
func Links(ctx context.Context, workspaces []api.Workspace) (links []Link) {
	reader := kube.NewMemo(listed(workspaces))
	resolve := func(name, written string) string {
		if producers, _ := inputs.Producers(ctx, reader, "", name); len(producers) > 0 { // Memory cannot fail.
			return producers[0].Name
		}
		return written
	}
	for i := range workspaces {
		ws := &workspaces[i]
		if parent := ws.Annotations[api.AnnotationVariantOf]; parent != "" {
			links = append(links, Link{From: resolve(parent, parent), To: ws.Name})
		}
		var uses []Link
		for _, need := range inputs.Needs(ws) {
			from, output := resolve(need.Name, need.Written), cmp.Or(need.Output, "Terragrunt dependency")
			if at := slices.IndexFunc(uses, func(use Link) bool { return use.From == from }); at >= 0 {
				uses[at].Outputs = append(uses[at].Outputs, output)
			} else {
				uses = append(uses, Link{From: from, To: ws.Name, Outputs: []string{output}})
			}
		}
		links = append(links, uses...)
	}
	return links
}

// listed answers inputs.Producers from memory. Its queries name one label that must exist.
type listed []api.Workspace

func (l listed) Get(_ context.Context, _, name string, into kube.Object) error {
	i := slices.IndexFunc(l, func(ws api.Workspace) bool { return ws.Name == name })
	if i < 0 {
		return apierrors.NewNotFound(schema.GroupResource{}, name)
	}
	*into.(*api.Workspace) = l[i]
	return nil
}

func (l listed) List(_ context.Context, query kube.Query, into kube.ObjectList) error {
	list := into.(*api.WorkspaceList)
	for i := range l {
		if _, labelled := l[i].Labels[query.Labels]; labelled {
			list.Items = append(list.Items, l[i])
		}
	}
	return nil
}
