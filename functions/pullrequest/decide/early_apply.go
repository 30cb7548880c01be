package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// maxSteps bounds one "magos apply", and so what the status and the namespace's record hold.
const maxSteps = 200

// ApplyFacts are what a "magos apply" is judged by.
type ApplyFacts struct {
	Namespace   *Namespace
	PullRequest *api.PullRequest
	// Previews are in the order of their Workspaces' names. AreCurrent is true when they are of the head and the base
	// that the forge has just named.
	Previews   []*api.Preview
	AreCurrent bool
	Entries    following.Entries
	// Rollouts are by their Projects' names.
	Rollouts map[string]*api.Rollout
	// Reviews are those that stand, of people who may write.
	Reviews []forgeapi.Review
	// Obstacle is why the forge would not merge it.
	Obstacle string
}

// Verdict is what comes of a "magos apply".
type Verdict struct {
	// Apply is nil for one that is refused.
	Apply *api.EarlyApply
	// Remarks say why it is, or what it leaves to the merge.
	Remarks []string
}

func refuse(remarks ...string) Verdict { return Verdict{Remarks: remarks} }

// JudgeApply accepts a command for all the Workspaces that it concerns, or for none.
func JudgeApply(command api.Command, f ApplyFacts, now time.Time) Verdict {
	status := &f.PullRequest.Status
	isUnfinished := func(preview *api.Preview) bool { return preview.Status.Unfinished() }
	isRunning := func(step api.ApplyStep) bool { return step.Result == "" && step.RunID != "" && !step.Held }
	switch {
	case command.Head != status.Head:
		return refuse("The pull request has a new commit.")
	case status.Apply != nil && slices.ContainsFunc(status.Apply.Steps, isRunning):
		return refuse("The last magos apply is still at work. Comment again when it has ended.")
	case !f.AreCurrent || slices.ContainsFunc(f.Previews, isUnfinished) || status.Shown == nil:
		return refuse("The previews are still being made. Comment again when they are shown.")
	case status.Survey.Reason != "":
		return refuse(surveyFaults[status.Survey.Reason].message)
	}
	chosen, left, refusals := f.choose(command)
	reviewers, unreviewed := judgeReviews(status, f.Reviews, now.Add(time.Hour)) // The forge has its own clock.
	if len(reviewers) == 0 {
		refusals = append(refusals, unreviewed+" It needs the approval of a writer other than its author, "+
			"given after its previews were shown.")
	}
	if f.Obstacle != "" {
		refusals = append(refusals, "The forge would not merge it: "+f.Obstacle+".")
	}
	steps, disorder := f.order(chosen)
	switch refusals = append(refusals, disorder...); {
	case len(refusals) > 0:
		return refuse(refusals...)
	case len(steps) == 0:
		return refuse(append(left, "No Workspace has anything to apply.")...)
	case len(steps) > maxSteps:
		return refuse(fmt.Sprintf("It concerns %d Workspaces, and the limit is %d. Name some.", len(steps), maxSteps))
	}
	apply := &api.EarlyApply{Command: command, Reviewers: reviewers, Steps: steps}
	return Verdict{apply, append(givenUp(status.Apply, apply), left...)}
}

// givenUp has a sentence for each open step of an earlier apply, which may be nil, that the next does not take over.
func givenUp(earlier, next *api.EarlyApply) (sentences []string) {
	for _, step := range cmp.Or(earlier, &api.EarlyApply{}).Steps {
		if step.Result == "" && stepOf(next, step.Workspace) == nil {
			sentences = append(sentences,
				step.Workspace+" is not in this command, so the last magos apply is given up "+
					"there unless it has begun to apply.")
		}
	}
	return sentences
}

// choose finds the Previews that a command is for. Without names, it leaves to the merge what only that can apply.
func (f ApplyFacts) choose(command api.Command) (chosen []*api.Preview, left, refusals []string) {
	var previewed []string
	for _, preview := range f.Previews {
		name, found := preview.Spec.Workspace, preview.Status.Found
		previewed = append(previewed, name)
		isNamed := slices.Contains(command.Workspaces, name)
		isIdle := found != nil && !found.Summary.HasChanges && !hasFailed(&preview.Status) &&
			!slices.Contains(f.PullRequest.Status.Followers, name)
		if !isNamed && (len(command.Workspaces) > 0 || isIdle) {
			continue
		}
		if why := f.onlyWithTheMerge(preview); why != "" && isNamed {
			refusals = append(refusals, name+" "+why)
		} else if why != "" {
			left = append(left, name+" "+why)
		} else if why := f.hindrance(preview); why != "" {
			refusals = append(refusals, name+" "+why)
		} else {
			chosen = append(chosen, preview)
		}
	}
	return chosen, left, append(refusals, lacking(command.Workspaces, previewed)...)
}

// onlyWithTheMerge says why no command can apply a Preview, or is empty.
func (f ApplyFacts) onlyWithTheMerge(preview *api.Preview) string {
	ws, cause := f.Namespace.Workspace(preview.Spec.Workspace), preview.Spec.Cause
	isDownstream := cause == api.CauseUpstream
	switch {
	case cause == api.CauseLeft:
		return "loses its root, which leaves nothing to apply. The merge lists it as removed, and destroys nothing."
	case ws != nil && ws.IsRemoved():
		return "is listed as removed, and only the merge brings it back."
	case ws == nil || (cause != api.CauseFiles && !isDownstream):
		return "is added, changed or removed by a claim or a WorkspaceSet, which only the merge does."
	case !f.Namespace.Rules(ws.Spec.ProjectRef.Name).AppliesBeforeMerge():
		return "is in a Project without pullRequests.applyBeforeMerge."
	case ws.Spec.Policy.Observes():
		return "only observes."
	case isDownstream && (preview.Status.Found == nil || !f.Namespace.mergeMoves(revisionOf(ws.Spec.Source),
		f.PullRequest)):
		return "only uses outputs that change, and runs as it does for any others once they have."
	default:
		return ""
	}
}

// hindrance says why a Preview cannot be applied now, or is empty.
func (f ApplyFacts) hindrance(preview *api.Preview) string {
	name, status := preview.Spec.Workspace, &preview.Status
	switch entry := f.Entries[name]; {
	case entry.Active() != nil && !f.Namespace.IsOf(entry, f.PullRequest):
		return fmt.Sprintf("follows pull request %d (%s) until that is merged, closed or unlocked.", entry.Number,
			entry.URL)
	case entry != nil && entry.Active() == nil:
		return fmt.Sprintf("has yet to take up the merge of pull request %d. Comment again in a moment.", entry.Number)
	case status.Reason == api.ReasonKnownAfterApply:
		return ""
	case status.Found == nil || hasFailed(status):
		return "has no plan that could apply: " + bounded(status.Message)
	case status.Found.Summary.HasChanges && !slices.Contains(f.PullRequest.Status.Shown.Plans, planKey(preview)):
		return "has a new preview, which has not been shown yet."
	default:
		return ""
	}
}

// planKey tells a Workspace's plan from any with other files, inputs or changes.
func planKey(preview *api.Preview) string {
	found := preview.Status.Found
	return shorthash.Of(preview.Spec.Workspace, preview.Status.Reason, found.Identity.Files, found.Identity.Changes,
		cmp.Or(found.UsedInputs, found.Identity.Inputs))
}

// order puts each after its producers and the earlier steps of its Rollout, and refuses to leave one of those out.
func (f ApplyFacts) order(chosen []*api.Preview) (steps []api.ApplyStep, refusals []string) {
	links, byName := map[string][]Link{}, map[string]*api.Preview{}
	for _, preview := range chosen {
		links[preview.Spec.Workspace], byName[preview.Spec.Workspace] = nil, preview
	}
	for _, preview := range chosen {
		name := preview.Spec.Workspace
		for _, earlier := range f.Previews {
			switch first := earlier.Spec.Workspace; {
			case !f.precedes(earlier, preview):
			case byName[first] == nil:
				refusals = append(refusals, fmt.Sprintf("%s comes after %s, which must apply first.", name, first))
			default:
				links[name] = append(links[name], Link{Producer: first})
			}
		}
	}
	isPlaced := map[string]bool{}
	for _, name := range ProducersFirst(links, nil) {
		step := api.ApplyStep{Workspace: name}
		for _, link := range links[name] {
			if isPlaced[link.Producer] { // In a cycle, one must begin.
				step.After = append(step.After, link.Producer)
			}
		}
		if found := byName[name].Status.Found; found != nil {
			step.Identity, step.UsedInputs = new(found.Identity), found.UsedInputs
		}
		steps, isPlaced[name] = append(steps, step), true
	}
	return steps, refusals
}

func (f ApplyFacts) precedes(earlier, later *api.Preview) bool {
	isItsOutput := func(output string) bool { return output[:strings.LastIndex(output, ".")] == earlier.Spec.Workspace }
	if slices.ContainsFunc(later.Status.Upstream, isItsOutput) {
		return true
	}
	order, found := f.Rollouts[later.Spec.Project], earlier.Status.Found
	first, second := f.Namespace.Workspace(earlier.Spec.Workspace), f.Namespace.Workspace(later.Spec.Workspace)
	hasNothingToDo := found != nil && !WouldApply(&earlier.Status) && !hasFailed(&earlier.Status)
	if order == nil || earlier.Spec.Project != later.Spec.Project || first == nil || hasNothingToDo {
		return false
	}
	if first.IsRemoved() || earlier.Spec.Cause.Removes() {
		return false // No Rollout waits for a root that is gone.
	}
	steps, _ := rollout.StepsOf(order) // One that cannot be read lets nothing run.
	return steps.Of(first) >= 0 && steps.Of(first) < steps.Of(second)
}

// Accept has each of an apply's Workspaces follow the pull request. None starts before its turn is given.
// baseWatch tells, of a Workspace's paths, what they hold in the base.
func Accept(
	entries following.Entries, pr *api.PullRequest, apply *api.EarlyApply, files *api.Artifact,
	baseWatch func(workspace string) *api.Watch, now time.Time,
) {
	status := &pr.Status
	for _, step := range apply.Steps {
		entry := cmp.Or(entries[step.Workspace], &following.Entry{Following: api.Following{
			URL: status.URL, RepoURL: pr.Spec.RepoURL, Number: pr.Spec.Number, Base: status.Base, Since: stored(now),
			By: apply.By,
		}})
		if entry.Asked.GetCommand() != apply.ID { // An attempt that was cut off may have written it.
			entry.Waits = true
			entry.Asked = &api.Unmerged{
				URL: entry.URL, Commit: apply.Head, Command: apply.ID, Files: files, BaseCommit: status.BaseCommit,
				BaseWatch: baseWatch(step.Workspace),
			}
		}
		entries[step.Workspace] = entry
	}
}

// AnswerApply takes a Verdict into the status. The namespace's record has it by then.
func AnswerApply(status *api.PullRequestStatus, command api.Command, v Verdict) {
	if v.Apply == nil {
		reply(status, command, "", "Nothing was applied.", v.Remarks...)
		return
	}
	var names []string
	for _, step := range v.Apply.Steps {
		names = append(names, step.Workspace)
	}
	status.Apply, status.Conversation.HasApplied = v.Apply, true
	reply(status, command, "", fmt.Sprintf("Applying commit `%s`. Its Workspaces follow this pull request from now "+
		"on, until it is merged or closed, or someone comments `magos unlock`.", explain.ShortCommit(command.Head)),
		append([]string{"In this order: " + strings.Join(names, ", ")}, v.Remarks...)...)
}

// Unlock lets a pull request's Workspaces go, and answers.
func (n *Namespace) Unlock(entries following.Entries, pr *api.PullRequest, command api.Command) {
	// The status still names them if an attempt was cut off after it had written the record.
	freed := slices.Compact(slices.Sorted(slices.Values(append(n.followersOf(entries, pr), pr.Status.Followers...))))
	for _, name := range n.followersOf(entries, pr) {
		delete(entries, name)
	}
	if pr.Status.Followers, pr.Status.Apply = nil, nil; len(freed) == 0 {
		reply(&pr.Status, command, "", "No Workspace follows this pull request.")
		return
	}
	reply(&pr.Status, command, "", "These follow their base again. Nothing is undone by itself: each plan back to "+
		"the base waits for approval.", strings.Join(freed, ", "))
}
