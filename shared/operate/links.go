package operate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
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
func (o *Operator) Links(ctx context.Context, workspaces []api.Workspace) (links []Link, _ error) {
	reader, owners := kube.NewMemo(listed(workspaces)), map[string]string{}
	for i := range workspaces {
		owners[names.Outputs(workspaces[i].Name)] = workspaces[i].Name
	}
	cluster := kube.NewMemo(o.Client)
	for i := range workspaces {
		ws := &workspaces[i]
		if parent := ws.Annotations[api.AnnotationVariantOf]; parent != "" {
			parents, _ := inputs.Producers(ctx, reader, "", parent) // Memory cannot fail.
			links = append(links, Link{From: firstName(parents, parent), To: ws.Name})
		}
		uses := map[string][]string{}
		for _, need := range inputs.Needs(ws) {
			producers, _ := need.Producers(ctx, reader, "") // Nor can it here.
			from := firstName(producers, need.Written)
			uses[from] = append(uses[from], cmp.Or(need.Output, "Terragrunt dependency"))
		}
		keys, err := secretKeysFromSets(ctx, cluster, ws)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if from := owners[key.Name]; from != "" {
				uses[from] = append(uses[from], key.Key)
			}
		}
		for _, secret := range SecretsOf(ws) {
			if from := owners[secret]; from != "" && uses[from] == nil {
				uses[from] = []string{"Secret " + secret}
			}
		}
		for _, from := range slices.Sorted(maps.Keys(uses)) {
			slices.Sort(uses[from])
			links = append(links, Link{From: from, To: ws.Name, Outputs: slices.Compact(uses[from])})
		}
	}
	return links, nil
}

func firstName(workspaces []api.Workspace, otherwise string) string {
	if len(workspaces) == 0 {
		return otherwise
	}
	return workspaces[0].Name
}

// secretKeysFromSets are those that a Workspace's variables come from. It leaves out what the person may not read.
func secretKeysFromSets(ctx context.Context, reader kube.Reader, ws *api.Workspace) (keys []api.KeyRef, _ error) {
	if ws.Labels[api.LabelUsesVariables] == "" && len(ws.Spec.VariableSetRef) == 0 {
		return nil, nil
	}
	project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
	if err != nil {
		return nil, unlessForbidden(err)
	}
	resolution, err := variables.Resolve(ctx, &statusReader{Reader: reader}, ws, project)
	for _, variable := range resolution.Variables {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			keys = append(keys, *from.SecretKeyRef)
		}
	}
	return keys, unlessForbidden(err)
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
