package rollout

import (
	"cmp"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
)

// Earlier is a member of an earlier step, with the inputs that it would run with now.
type Earlier struct {
	Workspace *api.Workspace
	Step      int
	Inputs    api.Inputs
}

// followsSameRef tells HEAD and the branch that it names for the same, by what the earlier member's run saw.
func followsSameRef(ours api.Source, member *api.Workspace) (same, known bool) {
	repositoryOf := func(source api.Source) string { return cmp.Or(address.Label(source.RepoURL), source.RepoURL) }
	theirs, defaultRef := member.Spec.Source, member.Status.LastSuccess.DefaultRef
	if ours.RepoURL == "" || repositoryOf(ours) != repositoryOf(theirs) {
		return false, true
	}
	return address.SameRevision(ours.TargetRevision, theirs.TargetRevision, defaultRef),
		defaultRef != "" || !address.DependsOnDefaultRef(ours.TargetRevision, theirs.TargetRevision)
}

// Order says whether a member of a later step may start.
type Order struct {
	// Wait is why it may not.
	Wait string
	// Commit is the one commit that it may use. It is empty when no earlier member follows the same ref.
	Commit string
}

// Check is the Rollout's guarantee. The grant annotation cannot give it, because a grant lags behind events.
// Instead each earlier member's applied inputs are compared with the inputs as they are now, and the run is
// pinned to the commit that those members have applied.
func Check(rollout *api.Rollout, step int, follower api.Source, earlier []Earlier) Order {
	var order Order
	var pinnedBy string
	populated := make([]bool, step)
	for _, member := range earlier {
		populated[member.Step] = true
		ws := member.Workspace
		if !Done(ws) || !ws.Status.LastSuccess.Inputs.Same(member.Inputs) {
			return Order{
				Wait: fmt.Sprintf("Waiting for %s, of step %s, to apply.", ws.Name,
					rollout.Spec.Strategy.Steps[member.Step].Name),
			}
		}
		if same, known := followsSameRef(follower, ws); !known {
			return Order{Wait: fmt.Sprintf("Waiting for the next run of %s to show which branch HEAD is.", ws.Name)}
		} else if !same {
			continue
		}
		commit := ws.Status.LastSuccess.CheckedCommit
		if order.Commit != "" && order.Commit != commit {
			return Order{
				Wait: fmt.Sprintf("Waiting for %s and %s, of earlier steps, to reach the same commit.",
					pinnedBy, ws.Name),
			}
		}
		order.Commit, pinnedBy = commit, ws.Name
	}
	for i, hasMembers := range populated {
		if !hasMembers {
			return Order{
				Wait: fmt.Sprintf("Step %s selects no Workspace. Fix its selector or remove it.",
					rollout.Spec.Strategy.Steps[i].Name),
			}
		}
	}
	return order
}
