package pullrequest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
)

// link is a Workspace's use of another's outputs.
type link struct {
	producer string
	uses     func(output string) bool
}

// graph says who uses whose outputs, through a reference, a Variable Set or a Terragrunt dependency.
type graph struct {
	*proposal
	*estate
	sets []api.VariableSet
}

func (g graph) linksOf(ctx context.Context, ws *api.Workspace) (links []link, _ error) {
	for _, need := range inputs.Needs(ws) {
		producers, err := inputs.Producers(ctx, g.proposal, g.namespace, need.Name)
		if err != nil {
			return nil, err
		}
		uses := func(output string) bool { return output == need.Output }
		if need.Output == "" {
			uses = ws.Status.Dependencies.Uses
		}
		for _, producer := range producers {
			links = append(links, link{producer.Name, uses})
		}
	}
	resolution, err := variables.Resolve(ctx, g.proposal, ws, g.projects[ws.Spec.ProjectRef.Name])
	for _, variable := range resolution.Variables {
		if producer, key := outputBehind(variable.Variable); producer != "" {
			links = append(links, link{producer, func(output string) bool { return output == key }})
		}
	}
	return links, err
}

func outputBehind(variable api.Variable) (producer, key string) {
	if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
		if producer, isOutput := names.OfOutputs(from.SecretKeyRef.Name); isOutput {
			return producer, from.SecretKeyRef.Key
		}
	}
	return "", ""
}

func (g graph) consumersOf(ctx context.Context, ws *api.Workspace) (consumers []string, _ error) {
	referring, err := inputs.Consumers(ctx, g.proposal, ws)
	for _, consumer := range referring {
		consumers = append(consumers, consumer.Name)
	}
	for _, set := range g.sets {
		if slices.ContainsFunc(set.Spec.Variables, func(variable api.Variable) bool {
			producer, _ := outputBehind(variable)
			return producer == ws.Name
		}) {
			consumers = append(consumers, g.byLabel[names.Index(names.UsesVariableSet, set.Name)]...)
		}
	}
	return consumers, err
}

// below lists these Workspaces and all downstream of them, each after its producers unless they form a cycle.
func (g graph) below(ctx context.Context, roots []string) (order []string, _ error) {
	reached := map[string]bool{}
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		ws := g.proposal.workspaces[queue[0]]
		if ws == nil || reached[ws.Name] {
			continue
		}
		reached[ws.Name] = true
		consumers, err := g.consumersOf(ctx, ws)
		if err != nil {
			return nil, err
		}
		queue = append(queue, consumers...)
	}
	var visit func(name string) error
	visit = func(name string) error {
		if !reached[name] {
			return nil
		}
		delete(reached, name)
		links, err := g.linksOf(ctx, g.proposal.workspaces[name])
		for _, l := range links {
			err = cmp.Or(err, visit(l.producer))
		}
		order = append(order, name)
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		if err := visit(name); err != nil {
			return nil, err
		}
	}
	return order, nil
}
