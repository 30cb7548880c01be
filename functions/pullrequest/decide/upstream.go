package decide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// Link is a Workspace's use of another's outputs.
type Link struct {
	Producer string
	Uses     func(output string) bool
	// Place is that of the producer's state, when the outputs are read from there.
	Place string
	// Sensitive are the outputs that are so in that state now, whatever the merge makes of them.
	Sensitive []string
}

// ProducersFirst lists the Workspaces that have an entry, each after its producers. In a cycle, those that the merge
// itself changes come first.
func ProducersFirst(links map[string][]Link, changed map[string]bool) (order []string) {
	left := maps.Clone(links)
	var visit func(name string)
	visit = func(name string) {
		if _, isLeft := left[name]; !isLeft {
			return
		}
		delete(left, name)
		for _, link := range links[name] {
			visit(link.Producer)
		}
		order = append(order, name)
	}
	// Where a visit enters a cycle is what comes last of it.
	for _, isChanged := range []bool{false, true} {
		for _, name := range slices.Sorted(maps.Keys(links)) {
			if changed[name] == isChanged {
				visit(name)
			}
		}
	}
	return order
}

// Upstream is what the previews before one have found of the outputs that it uses. Outputs are workspace.output.
type Upstream struct {
	// awaited is a producer whose plan is not ready.
	awaited                 string
	known, unknown, removed []string
	// secrets leads from each known output, as its Secret and key, to the Secret that has its planned value.
	secrets map[[2]string]string
	runs    []string
	// states are offered to a module that reads them. inStates are the changed outputs that its last real plan read.
	states            []api.PlannedState
	references        []api.ResolvedReference
	inStates          []string
	sensitiveInStates []string
}

// WouldApply reports a plan that the merge leads to an apply of.
func WouldApply(status *api.PreviewStatus) bool {
	return status.Found != nil && status.Found.Result == ""
}

// UpstreamOf takes the statuses that have been decided so far, by their Workspaces' names.
func UpstreamOf(links []Link, decided map[string]*api.PreviewStatus) Upstream {
	u := Upstream{secrets: map[[2]string]string{}}
	for _, link := range links {
		producer := decided[link.Producer]
		u.sensitiveInStates = append(u.sensitiveInStates, link.Sensitive...)
		if producer != nil && producer.Unfinished() {
			u.awaited = link.Producer
		}
		if producer == nil || !WouldApply(producer) {
			continue
		}
		if link.Place != "" {
			u.offerState(link, producer)
			continue
		}
		for _, output := range producer.Found.Outputs {
			switch name := link.Producer + "." + output.Name; {
			case !link.Uses(output.Name):
			case output.Unknown:
				u.unknown = append(u.unknown, name)
			case output.Removed:
				u.removed = append(u.removed, name)
			default:
				u.known, u.runs = append(u.known, name), append(u.runs, producer.RunID)
				u.secrets[[2]string{names.Outputs(link.Producer), output.Name}] = names.PlannedOutputs(
					names.Run(link.Producer, producer.RunID))
			}
		}
	}
	for _, list := range []*[]string{&u.known, &u.unknown, &u.removed, &u.inStates} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	return u
}

// SpecFor is that of the Preview that a Workspace needs, if any. existing is the one that it has, or nil.
func (u Upstream) SpecFor(pr *api.PullRequest, ws *api.Workspace, existing *api.Preview) (api.PreviewSpec, bool) {
	if existing != nil && existing.Spec.Cause != api.CauseUpstream {
		return existing.Spec, true
	}
	changes := len(u.known)+len(u.unknown)+len(u.removed)+len(u.inStates) > 0
	mayChangeAgain := existing != nil && u.awaited != ""
	stillRuns := ws.DeletionTimestamp == nil && !ws.IsRemoved()
	return previewSpec(pr, ws, api.CauseUpstream), stillRuns && (changes || mayChangeAgain)
}

// withoutValues says why the outputs leave nothing to plan with, or is nil.
func (u Upstream) withoutValues() *headline {
	switch {
	case u.awaited != "":
		return &headline{api.PhasePending, api.ReasonAwaitingUpstream, "Waiting for the previews upstream."}
	case len(u.unknown) > 0:
		return &headline{api.PhaseReady, api.ReasonKnownAfterApply, fmt.Sprintf(
			"It uses %s, known only after the apply, and is planned then.", strings.Join(u.unknown, ", "))}
	default:
		return nil
	}
}
