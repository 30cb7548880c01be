package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// The invariants of pull requests, besides needsApproval and converges.
const (
	oneComment = "a pull request has one comment, and one more for each failure, cure and reply"
	neverEarly = "a commit is green only after its previews"
	forkWaits  = "a fork is planned only at a commit that a writer asked for"
)

func (w *world) checkNewComment(p *pull, body string) {
	marker, _, _ := strings.Cut(body, "\n")
	isRepeat := slices.ContainsFunc(p.comments, func(c forgeapi.Comment) bool {
		return strings.HasPrefix(c.Body, marker)
	})
	switch number := comment.NewsNumber(body, namespace); {
	case w.appliesEarly && strings.HasPrefix(marker, "<!-- magos-reply ") && !isRepeat:
	case number == 0 && p.comment() == "":
	case number == p.news+1 && p.mergedHead != "":
		p.news = number
	default:
		w.violate(oneComment, "pull request %d gets another", p.Number)
	}
}

func (w *world) checkGreen(head string) {
	p := w.forge.byHead[head]
	for _, m := range w.members {
		if m.deletedAt != 0 {
			continue // While it was away, the pull request did not affect it.
		}
		if m.producer != nil && m.producer.deletedAt != 0 &&
			strings.Contains(w.forge.pulls[p.Number-1].comment(), "Waiting for output") {
			continue // Without its producer it cannot be planned, and the comment says so.
		}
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
		if wrong := cmp.Or(w.wrongStatus(p), w.unmendedFailure(p)); wrong != "" {
			return wrong
		}
		_, says := w.expectedOf(p)
		comment := p.comment()
		for _, part := range says {
			if (comment != "" || (p.isPreviewed() && part != nothingAffected)) && !strings.Contains(comment, part) {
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
			if _, err := fmt.Sscanf(owner, "pr-%d-", &number); err == nil && !w.holdsARunsFiles(obj.GetName()) &&
				(w.forge.pulls[number-1].Closed || kind == "Secret") {
				return fmt.Sprintf("the %s %s is left", kind, obj.GetName())
			}
		}
	}
	return ""
}

func (p *pull) isPreviewed() bool { return !p.Closed && p.Base != unfollowed }

// wrongStatus expects the worst verdict of the pull requests that have the commit.
func (w *world) wrongStatus(p *pull) string {
	var wanted api.CheckState
	isAlone := true
	for _, other := range w.forge.pulls {
		if other.Head != p.Head {
			continue
		}
		if isAlone = isAlone && other == p; other.isPreviewed() && wanted != api.CheckFailure {
			wanted, _ = w.expectedOf(other)
		}
	}
	shown := w.forge.statuses[p.Head]
	isStaleGreen := !p.Closed && p.Base == unfollowed && isAlone && shown == api.CheckSuccess
	if isStaleGreen || (wanted != "" && shown != wanted) {
		return fmt.Sprintf("%.4s is %q, and should be %q", p.Head, shown, wanted)
	}
	return ""
}

// unmendedFailure is for the end, when all has been applied.
func (w *world) unmendedFailure(p *pull) string {
	switch state := w.forge.applies[p.MergeCommit]; {
	case comment.TellsOfFailure(p.news):
		return fmt.Sprintf("the last comment of %d tells of a failure", p.Number)
	case state == api.CheckPending || (state == api.CheckFailure && !strings.Contains(p.comment(), "Rejected")):
		return fmt.Sprintf("the merge commit of %d is %s", p.Number, state)
	default:
		return ""
	}
}

const nothingAffected = "No Workspace is affected"

// expectedOf works out, from the modules and the infrastructure alone, what the forge should show.
func (w *world) expectedOf(p *pull) (state api.CheckState, says []string) {
	merged := w.mergeOf(w.git.head, p.Head)
	switch {
	case !p.MergedAt.IsZero():
		return "", []string{"Merged."}
	case p.Closed && strings.Contains(p.comment(), "follows its base"):
		return "", nil // It was let go before it was closed.
	case p.Closed:
		return "", []string{"Closed without"}
	case p.Base == unfollowed:
		return "", []string{"follows its base"}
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
