package operate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate/explain"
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
	reader, owners := list(workspaces), map[string]string{}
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
			switch from := firstName(producers, need.Written); {
			case need.StateRead == nil:
				uses[from] = append(uses[from], cmp.Or(need.Output, "Terragrunt dependency"))
			case len(producers) > 0:
				uses[from] = append(uses[from], explain.StateRead(*need.StateRead))
			}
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

// StatesRead says whose states a Workspace reads with terraform_remote_state.
func (o *Operator) StatesRead(ctx context.Context, ws *api.Workspace) (lines []string, _ error) {
	unowned := 0
	for _, need := range inputs.Needs(ws) {
		if need.StateRead == nil {
			continue
		}
		producers, err := need.Producers(ctx, o.Client, ws.Namespace)
		if err != nil {
			return nil, unlessForbidden(err)
		}
		if len(producers) == 0 {
			unowned++
		} else {
			lines = append(lines, producers[0].Name+", through "+explain.StateRead(*need.StateRead))
		}
	}
	if slices.Sort(lines); unowned > 0 {
		lines = append(lines, fmt.Sprintf("States that no Workspace in this namespace has: %d. "+
			"Only a drift check finds their changes.", unowned))
	}
	return lines, nil
}

// listed answers inputs.Producers from memory. Its queries name one label that must exist.
type listed struct {
	byName  map[string]*api.Workspace
	byLabel map[string][]*api.Workspace
}

func list(workspaces []api.Workspace) listed {
	l := listed{map[string]*api.Workspace{}, map[string][]*api.Workspace{}}
	for i := range workspaces {
		l.byName[workspaces[i].Name] = &workspaces[i]
		for label := range workspaces[i].Labels {
			l.byLabel[label] = append(l.byLabel[label], &workspaces[i])
		}
	}
	return l
}

func (l listed) Get(_ context.Context, _, name string, into kube.Object) error {
	if l.byName[name] == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, name)
	}
	*into.(*api.Workspace) = *l.byName[name]
	return nil
}

func (l listed) List(_ context.Context, query kube.Query, into kube.ObjectList) error {
	found := into.(*api.WorkspaceList)
	for _, ws := range l.byLabel[query.Labels] {
		found.Items = append(found.Items, *ws)
	}
	return nil
}
