package pullrequest

import (
	"context"
	"slices"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// graph says who uses whose outputs, through a reference, a Variable Set, a Terragrunt dependency or a state. It covers
// the Workspaces that the merge itself changes, and all downstream of them.
type graph struct {
	*proposal
	// links lead to each Workspace's producers, and consumed has those that one leads to.
	links    map[string][]decide.Link
	consumed map[string]bool
	order    []string
}

func gatherGraph(
	ctx context.Context, ns *namespaceSnapshot, pr *api.PullRequest, steps []*decide.Step,
) (g graph, err error) {
	var sets api.VariableSetList
	if err := ns.reader.List(ctx, kube.Query{Namespace: ns.Name}, &sets); err != nil {
		return g, err
	}
	g = graph{proposal: newProposal(ns, pr, steps), links: map[string][]decide.Link{}, consumed: map[string]bool{}}
	var queue []string
	changed := map[string]bool{}
	for _, step := range steps {
		if step.Spec.Cause != api.CauseUpstream {
			queue, changed[step.Spec.Workspace] = append(queue, step.Spec.Workspace), true
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		ws := g.workspaces[queue[0]]
		if _, isReached := g.links[queue[0]]; ws == nil || isReached {
			continue
		}
		if g.links[ws.Name], err = g.linksOf(ctx, ws); err != nil {
			return g, err
		}
		for _, link := range g.links[ws.Name] {
			g.consumed[link.Producer] = true
		}
		consumers, err := g.consumersOf(ctx, ws, sets.Items)
		if err != nil {
			return g, err
		}
		queue = append(queue, consumers...)
	}
	g.order = decide.ProducersFirst(g.links, changed)
	return g, nil
}

func (g graph) linksOf(ctx context.Context, ws *api.Workspace) (links []decide.Link, _ error) {
	needs, err := inputs.Needs(ctx, g.proposal, ws)
	for _, need := range needs {
		producers, err := need.Producers(ctx, g.proposal, ws.Namespace)
		if err != nil {
			return nil, err
		}
		link := decide.Link{Uses: func(output string) bool { return output == need.Output }}
		if read := need.StateRead; read != nil {
			link = decide.Link{Uses: read.Uses, Place: read.Place}
		} else if need.Output == "" {
			link.Uses = ws.Status.Dependencies.Uses
		}
		for _, producer := range producers {
			link.Producer, link.Sensitive = producer.Name, nil
			for _, output := range producer.Status.Outputs {
				if output.Sensitive && link.Place != "" {
					link.Sensitive = append(link.Sensitive, output.Name)
				}
			}
			links = append(links, link)
		}
	}
	return links, err
}

func (g graph) consumersOf(ctx context.Context, ws *api.Workspace, sets []api.VariableSet) (all []string, _ error) {
	referring, err := inputs.Consumers(ctx, g.proposal, ws)
	for _, consumer := range referring {
		all = append(all, consumer.Name)
	}
	isItsOutput := func(variable api.Variable) bool {
		producer, _ := inputs.OutputBehind(variable)
		return producer == ws.Name
	}
	for _, set := range sets {
		if slices.ContainsFunc(set.Spec.Variables, isItsOutput) {
			all = append(all, g.byLabel[names.Index(names.UsesVariableSet, set.Name)]...)
		}
	}
	return all, err
}
