package decide

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const (
	maxAddressRunes = 200

	afterRemoval = "The merge destroys nothing. The Workspace is then listed as removed,\n" +
		"until someone runs magos destroy or magos forget."
)

// CauseOfChange is for a Workspace whose files the merge changes. It is empty for a root that stays away. What becomes
// of a rendered one's root is for its source to say.
func CauseOfChange(ws *api.Workspace, lackedRoot, lacksRoot bool) api.PreviewCause {
	switch {
	case ws.IsRemoved() && (ws.IsRendered() || lacksRoot):
		return ""
	case !ws.IsRendered() && ws.Status.AppliedSource != "" && lacksRoot && !lackedRoot:
		return api.CauseLeft
	default:
		return api.CauseFiles
	}
}

// ToList is the Workspace to resolve a listing's inputs for. A listing deletes nothing, so no policy forbids it.
func ToList(ws *api.Workspace) *api.Workspace {
	ws = ws.DeepCopy()
	ws.Spec.Policy = api.PolicyFullControl
	return ws
}

// listInstead turns the plan of a destroy into a read of the state, which no provider and no check has a say in.
func listInstead(run *api.RunSpec) {
	run.Preview.ListsResources, run.Policies, run.RequiredPolicies = true, nil, nil
	run.Steps = slices.DeleteFunc(slices.Clone(run.Steps),
		func(step api.RunStep) bool { return step.When != api.BeforeInit })
}

func leftStanding(found *api.RunStatus) headline {
	listed := found.Resources[:min(len(found.Resources), api.MaxListedResources)]
	count := len(listed)
	if found.State != nil {
		count = max(count, int(found.State.Resources))
	}
	lines := []string{fmt.Sprintf("This leaves %s standing:", explain.Count(count, "resource"))}
	for _, address := range listed {
		lines = append(lines, "  "+shorten.ToRunes(explain.Line(address), maxAddressRunes, shorten.Ellipsis))
	}
	if count > len(listed) {
		lines = append(lines, fmt.Sprintf("  and %d more, which magos state list shows", count-len(listed)))
	}
	return headline{api.PhaseReady, api.ReasonLeftStanding, strings.Join(append(lines, afterRemoval), "\n")}
}

// unlisted fails no pull request, since the merge itself runs nothing.
func unlisted(cause string) *headline {
	return &headline{api.PhaseReady, api.ReasonLeftStanding,
		"This leaves its resources standing, and they could not be listed.\n" + cause + "\n" + afterRemoval}
}

// excuseListing is for a Step that may just have ended.
func (s *Step) excuseListing() {
	if s.Spec.Cause == api.CauseLeft && !s.Status.Unfinished() && s.Status.Reason != api.ReasonLeftStanding {
		unlisted(s.Status.Message).mark(&s.Status.Summary)
	}
}
