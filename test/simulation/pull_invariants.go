package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// The invariants of pull requests, besides needsApproval and converges.
const (
	oneComment = "a pull request has one comment"
	neverEarly = "a commit is green only after its previews"
	forkWaits  = "a fork is planned only at a commit that a writer asked for"
)

func (w *world) checkGreen(head string) {
	p := w.forge.byHead[head]
	for _, m := range w.members {
		if changed, affects := p.changes[m.path]; affects && w.forge.pulls[p.Number-1].mergedHead != head &&
			(!w.forge.previewed[[2]string{head, m.name}] || changed.flaw == failsPlan) {
			w.violate(neverEarly, "%.4s is green without a plan of %s", head, m.name)
		}
	}
}

// needsReview reports a plan of another module than the deployed one, in a Project with approveByReview.
func (w *world) needsReview(p *plan) bool {
	return w.forge != nil && p.wanted.module != p.member.deployed.module
}

// wasReviewed reports a plan that a writer saw, and approved, on the head that was merged.
func (w *world) wasReviewed(p *plan) bool {
	return w.forge != nil && slices.ContainsFunc(w.forge.pulls, func(merged *pull) bool {
		return slices.ContainsFunc(merged.reviews, func(v verdict) bool {
			return v.Approves && v.Author.Name == reviewer && v.Commit == merged.mergedHead &&
				strings.Contains(v.seen, p.text)
		})
	})
}

// misinformation finds a stale comment, a wrong status, or something that a pull request has left behind.
func (w *world) misinformation() string {
	if w.forge == nil {
		return ""
	}
	for _, commit := range slices.Sorted(maps.Keys(w.forge.statuses)) {
		if w.forge.statuses[commit] == api.CheckPending {
			return fmt.Sprintf("%.4s is pending", commit)
		}
	}
	for _, p := range w.forge.pulls {
		state, says := w.expectedOf(p)
		if !p.Closed && w.forge.statuses[p.Head] != state {
			return fmt.Sprintf("%.4s is %q, and should be %q", p.Head, w.forge.statuses[p.Head], state)
		}
		comment := p.comment()
		for _, part := range says {
			if (comment != "" || (!p.Closed && part != nothingAffected)) && !strings.Contains(comment, part) {
				return fmt.Sprintf("the comment of %d lacks %q: %q", p.Number, part, comment)
			}
		}
	}
	for _, pr := range w.api.All("PullRequest") {
		if !pr.(*api.PullRequest).Status.AtRest {
			return pr.GetName() + " is not at rest"
		}
	}
	for _, kind := range []string{"PullRequest", "Preview", "Run", "Job", "Secret"} {
		for _, obj := range w.api.All(kind) {
			owner := cmp.Or(obj.GetLabels()[api.LabelPullRequest], obj.GetName())
			var number int
			if _, err := fmt.Sscanf(owner, "pr-%d-", &number); err == nil &&
				(w.forge.pulls[number-1].Closed || kind == "Secret") {
				return fmt.Sprintf("the %s %s is left", kind, obj.GetName())
			}
		}
	}
	return ""
}

const nothingAffected = "No Workspace is affected"

// expectedOf works out, from the modules and the infrastructure alone, what the forge should show.
func (w *world) expectedOf(p *pull) (state api.CheckState, says []string) {
	merged := w.mergeOf(w.git.head, p.Head)
	switch {
	case !p.MergedAt.IsZero():
		return "", []string{"Merged."}
	case p.Closed:
		return "", []string{"Closed without"}
	case merged == nil:
		return api.CheckFailure, []string{"It conflicts"}
	}
	state, outputs := api.CheckSuccess, map[*member]string{}
	for _, m := range w.members {
		wanted := w.wanted(m)
		wanted.module, wanted.input = merged.modules[m.path], cmp.Or(outputs[m.producer], wanted.input)
		switch {
		case wanted == m.deployed:
		case p.Fork && !w.isCommanded(p):
			return api.CheckFailure, []string{"It comes from a fork"}
		case wanted.module.flaw == failsPlan:
			state, says = api.CheckFailure, append(says, "the module is invalid")
		default:
			says, outputs[m] = append(says, planText(m, wanted)), wanted.output()
		}
	}
	if says == nil {
		return state, []string{nothingAffected}
	}
	return state, append(says, p.Head[:8])
}

// isCommanded goes by the status, since a command that came before the function knew the head is rightly ignored.
// forkWaits checks that none is followed wrongly.
func (w *world) isCommanded(p *pull) bool {
	return slices.ContainsFunc(w.api.All("PullRequest"), func(obj kube.Object) bool {
		pr := obj.(*api.PullRequest)
		return pr.Spec.Number == p.Number && pr.Status.Command != 0
	})
}
