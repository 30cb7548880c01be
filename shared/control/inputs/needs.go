package inputs

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Need is a producer whose outputs a Workspace uses.
type Need struct {
	// Written is what the user calls it.
	Written string
	// Output is set for a reference, and for a variable of a set.
	Output string
	// StateRead is set for a terraform_remote_state. It is no fault if no Workspace has that state.
	StateRead *api.StateRead

	// names are those that the producer may answer to. A variable names its producer's Secret, and so has none.
	names []string
	// unitConsumer is set for a Terragrunt dependency.
	unitConsumer *api.Workspace
}

// Producers finds the Workspaces that meet the need. There should be exactly one.
func (n Need) Producers(ctx context.Context, reader kube.Reader, namespace string) (all []api.Workspace, _ error) {
	if len(n.names) == 0 {
		ws, err := kube.Find[api.Workspace](ctx, reader, namespace, n.Written)
		if ws == nil {
			return nil, err
		}
		return []api.Workspace{*ws}, nil
	}
	for _, name := range n.names {
		found, err := Producers(ctx, reader, namespace, name)
		if err != nil {
			return nil, err
		}
		for i := range found {
			// One whose revision has just been edited may be listed under both names.
			isListed := slices.ContainsFunc(all, func(other api.Workspace) bool { return other.Name == found[i].Name })
			if !isListed && (n.unitConsumer == nil || onOneRevision(n.unitConsumer, &found[i])) {
				all = append(all, found[i])
			}
		}
	}
	if n.StateRead != nil {
		return withoutObservers(all), nil
	}
	return all, nil
}

// Needs lists all that a Workspace takes from others. When its Variable Sets cannot be read, it still lists the rest.
func Needs(ctx context.Context, reader kube.Reader, ws *api.Workspace) ([]Need, error) {
	needs, _ := awaitedNeeds(ctx, reader, ws)
	needs = append(needs, StateNeeds(ws)...)
	project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
	if err != nil {
		return needs, err
	}
	resolution, err := variables.Resolve(ctx, reader, ws, project)
	for _, variable := range resolution.Variables {
		if producer, key := OutputBehind(variable.Variable); producer != "" {
			needs = append(needs, Need{Written: producer, Output: key})
		}
	}
	return needs, err
}

// StateNeeds are those of terraform_remote_state.
func StateNeeds(ws *api.Workspace) []Need { return stateNeeds(ws, ws.Status.StateReads) }

// awaitedNeeds are those that a run waits for: references, and Terragrunt's dependencies.
func awaitedNeeds(_ context.Context, _ kube.Reader, ws *api.Workspace) (needs []Need, _ error) {
	refs, _ := References(ws) // A Workspace with unreadable references reports them itself.
	for _, ref := range refs {
		if ref.Kind == valueref.KindOutput {
			needs = append(needs, Need{Written: ref.Name, Output: ref.Key, names: []string{ref.Name}})
		}
	}
	for _, unit := range unitDependencies(ws).Units {
		needs = append(needs, unitNeed(ws, unit))
	}
	return needs, nil
}

// OutputBehind names the output that a variable takes its value from, or nothing.
func OutputBehind(variable api.Variable) (producer, key string) {
	if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
		if producer, isOutput := names.OfOutputs(from.SecretKeyRef.Name); isOutput {
			return producer, from.SecretKeyRef.Key
		}
	}
	return "", ""
}

// DependsOn reports that a Workspace uses another's outputs, directly or through others.
func DependsOn(ctx context.Context, reader kube.Reader, ws *api.Workspace, other string) (bool, error) {
	path, err := chain{reader, other, Needs, map[string]bool{}}.from(ctx, ws)
	return path != nil, err
}

// chain is a search for needs that lead to one Workspace.
type chain struct {
	reader  kube.Reader
	goal    string
	needsOf func(context.Context, kube.Reader, *api.Workspace) ([]Need, error)
	visited map[string]bool
}

// from returns the names along the way, or nil.
func (c chain) from(ctx context.Context, ws *api.Workspace) ([]string, error) {
	if c.visited[ws.Name] {
		return nil, nil
	}
	c.visited[ws.Name] = true
	needs, err := c.needsOf(ctx, c.reader, ws)
	if err != nil {
		return nil, err
	}
	for _, need := range needs {
		producers, err := need.Producers(ctx, c.reader, ws.Namespace)
		if err != nil {
			return nil, err
		}
		for i := range producers {
			if producers[i].Name == c.goal {
				return []string{need.Written}, nil
			}
			if rest, err := c.from(ctx, &producers[i]); rest != nil || err != nil {
				return append([]string{need.Written}, rest...), err
			}
		}
	}
	return nil, nil
}
