package operate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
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
	cluster := kube.NewMemo(o.Client)
	reader, owners := list(workspaces, &statusReader{Reader: cluster}), map[string]string{}
	for i := range workspaces {
		owners[names.Outputs(workspaces[i].Name)] = workspaces[i].Name
	}
	for i := range workspaces {
		ws := &workspaces[i]
		if parent := ws.Annotations[api.AnnotationVariantOf]; parent != "" {
			parents, _ := inputs.Producers(ctx, reader, "", parent) // Memory cannot fail.
			links = append(links, Link{From: firstName(parents, parent), To: ws.Name})
		}
		uses := map[string][]string{}
		needs, err := inputs.Needs(ctx, reader, ws)
		if unlessForbidden(err) != nil {
			return nil, err
		}
		for _, need := range needs {
			producers, _ := need.Producers(ctx, reader, "") // Nor can it here.
			switch from := firstName(producers, need.Written); {
			case need.StateRead == nil:
				uses[from] = append(uses[from], cmp.Or(need.Output, "Terragrunt dependency"))
			case len(producers) > 0:
				uses[from] = append(uses[from], explain.StateRead(*need.StateRead))
			}
		}
		secrets, err := secretsNamedBy(ctx, cluster, ws)
		if err != nil {
			return nil, err
		}
		for _, secret := range secrets {
			from := owners[secret]
			if from == "" {
				if from, err = missingProducer(ctx, cluster, ws.Namespace, secret); err != nil {
					return nil, err
				}
			}
			if from != "" && uses[from] == nil {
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

// secretsNamedBy has those that a Workspace uses, and those that it would if they existed.
func secretsNamedBy(ctx context.Context, reader kube.Reader, ws *api.Workspace) ([]string, error) {
	secrets := SecretsOf(ws)
	for source := range inputs.PodSources(ws.Spec.Pod) {
		if source.Kind == api.KindSecret {
			secrets = append(secrets, source.Name)
		}
	}
	refs, _ := inputs.References(ws) // A Workspace with unreadable references reports them itself.
	for _, ref := range refs {
		if ref.Kind == valueref.KindSecret {
			secrets = append(secrets, ref.Name)
		}
	}
	if ws.Labels[api.LabelUsesVariables] == "" && len(ws.Spec.VariableSetRef) == 0 {
		return secrets, nil
	}
	project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
	if unlessForbidden(err) != nil {
		return nil, err
	}
	for _, name := range variables.SetNames(ws, project) {
		set, err := kube.Find[api.VariableSet](ctx, reader, ws.Namespace, name)
		if unlessForbidden(err) != nil {
			return nil, err
		}
		for _, variable := range cmp.Or(set, &api.VariableSet{}).Spec.Variables {
			if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
				secrets = append(secrets, from.SecretKeyRef.Name)
			}
		}
	}
	return secrets, nil
}

// missingProducer is the Workspace whose outputs a Secret would hold. It is empty for a person's own Secret.
func missingProducer(ctx context.Context, reader kube.Reader, namespace, secret string) (string, error) {
	producer, isOutputs := names.OfOutputs(secret)
	if !isOutputs {
		return "", nil
	}
	found, err := kube.FindMetadata(ctx, reader, api.KindSecret, namespace, secret)
	if found != nil && found.Labels[api.LabelManagedBy] != api.ManagedBy {
		return "", nil
	}
	return producer, unlessForbidden(err)
}

func firstName(workspaces []api.Workspace, otherwise string) string {
	if len(workspaces) == 0 {
		return otherwise
	}
	return workspaces[0].Name
}

// StatesRead says whose states a Workspace reads with terraform_remote_state.
func (o *Operator) StatesRead(ctx context.Context, ws *api.Workspace) (lines []string, _ error) {
	unowned := 0
	reader := &statusReader{Reader: kube.NewMemo(o.Client)}
	for _, need := range inputs.StateNeeds(ws) {
		producers, err := need.Producers(ctx, reader, ws.Namespace)
		if err != nil {
			return nil, unlessForbidden(err)
		}
		if len(producers) == 0 {
			unowned++
			continue
		}
		line := producers[0].Name + ", through " + explain.StateRead(*need.StateRead)
		isCircular, err := inputs.DependsOn(ctx, reader, &producers[0], ws.Name)
		if unlessForbidden(err) != nil {
			return nil, err
		}
		if isCircular {
			line += ". The two depend on each other, so only a drift check finds its changes."
		}
		lines = append(lines, line)
	}
	if slices.Sort(lines); unowned > 0 {
		lines = append(lines, fmt.Sprintf("States that no Workspace in this namespace has: %d. "+
			"Only a drift check finds their changes.", unowned))
	}
	return lines, nil
}

// listed has the Workspaces in memory. The queries of inputs name one label that must exist.
type listed struct {
	kube.Reader
	byName  map[string]*api.Workspace
	byLabel map[string][]*api.Workspace
}

func list(workspaces []api.Workspace, others kube.Reader) listed {
	l := listed{others, map[string]*api.Workspace{}, map[string][]*api.Workspace{}}
	for i := range workspaces {
		l.byName[workspaces[i].Name] = &workspaces[i]
		for label := range workspaces[i].Labels {
			l.byLabel[label] = append(l.byLabel[label], &workspaces[i])
		}
	}
	return l
}

func (l listed) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	if ws, isWorkspace := into.(*api.Workspace); isWorkspace {
		return kube.FromMemory(l.byName, name, ws)
	}
	return l.Reader.Get(ctx, namespace, name, into)
}

func (l listed) List(ctx context.Context, query kube.Query, into kube.ObjectList) error {
	found, isWorkspaces := into.(*api.WorkspaceList)
	if !isWorkspaces {
		return l.Reader.List(ctx, query, into)
	}
	for _, ws := range l.byLabel[query.Labels] {
		found.Items = append(found.Items, *ws)
	}
	return nil
}
