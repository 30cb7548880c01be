package pullrequest

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// upstream is what the previews before one have found of the outputs that it uses. Outputs are workspace.output.
type upstream struct {
	// awaited is a producer whose plan is not ready.
	awaited                 string
	known, unknown, removed []string
	// secrets leads from each known output, as its Secret and key, to the Secret that has its planned value.
	secrets map[[2]string]string
	runs    []string
}

func (u upstream) changes() bool { return len(u.known)+len(u.unknown)+len(u.removed) > 0 }

// wouldApply reports a plan that the merge leads to an apply of.
func wouldApply(status *api.PreviewStatus) bool {
	return status.Found != nil && status.Found.Summary.HasChanges &&
		(status.Reason == api.ReasonPlanSucceeded || status.Reason == api.ReasonAuditViolation)
}

// upstreamOf takes the previews that have been decided so far.
func upstreamOf(links []link, decided map[string]*api.Preview) upstream {
	u := upstream{secrets: map[[2]string]string{}}
	for _, l := range links {
		producer := decided[l.producer]
		if producer != nil && producer.Status.Unfinished() {
			u.awaited = l.producer
		}
		if producer == nil || !wouldApply(&producer.Status) {
			continue
		}
		for _, output := range producer.Status.Found.Outputs {
			switch name := l.producer + "." + output.Name; {
			case !l.uses(output.Name):
			case output.Unknown:
				u.unknown = append(u.unknown, name)
			case output.Removed:
				u.removed = append(u.removed, name)
			default:
				u.known, u.runs = append(u.known, name), append(u.runs, producer.Status.RunID)
				u.secrets[[2]string{names.Outputs(l.producer), output.Name}] = names.PlannedOutputs(
					names.Run(l.producer, producer.Status.RunID))
			}
		}
	}
	for _, list := range []*[]string{&u.known, &u.unknown, &u.removed} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	return u
}

// hold says why the outputs leave nothing to plan with, or is nil.
func (u upstream) hold() *hold {
	switch {
	case u.awaited != "":
		return &hold{api.PhasePending, api.ReasonAwaitingUpstream, "Waiting for the previews upstream."}
	case len(u.unknown) > 0:
		return &hold{api.PhaseReady, api.ReasonKnownAfterApply, fmt.Sprintf(
			"It uses %s, known only after the apply, and is planned then.", strings.Join(u.unknown, ", "))}
	default:
		return nil
	}
}
