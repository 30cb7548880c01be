package explain

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var now = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

type edit = func(*api.Workspace)

func workspace(edits ...edit) *api.Workspace {
	ws := &api.Workspace{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "ns", Name: "app", Annotations: map[string]string{api.AnnotationExecutionAllowed: "true"},
		},
	}
	ws.Spec.ProjectRef.Name = "shop"
	for _, edit := range edits {
		edit(ws)
	}
	return ws
}

func at(stage api.Stage) edit {
	return func(ws *api.Workspace) {
		ws.Status.CurrentRunID, ws.Status.Run = "r2-a", &api.RunProgress{Number: 2, Stage: stage}
	}
}

func waits(reason string) edit {
	return func(ws *api.Workspace) { ws.Status.MarkWaiting(api.PhasePending, reason, "") }
}

func faults(reason string) edit {
	return func(ws *api.Workspace) { ws.Status.MarkFailed(api.PhaseFailed, reason, "") }
}

func ended(result api.Result, reason string) edit {
	return func(ws *api.Workspace) {
		at(api.StageEnded)(ws)
		ws.Status.Run.Outcome = &api.Outcome{Result: result, Reason: reason}
		switch {
		case result.Succeeded():
			ws.Status.MarkReady(api.PhaseApplied, reason, "")
		case result == api.ResultFailed || result == api.ResultDenied:
			faults(reason)(ws)
		default:
			waits(reason)(ws)
		}
	}
}

func TestWhy(t *testing.T) {
	const blocked, retries = "once the cause above is gone", "A retry"
	const undecided, busy = "decided about the state", "until this one has ended"
	applied, failed := ended(api.ResultApplied, api.ReasonApplySucceeded), func(reason string) edit {
		return func(ws *api.Workspace) {
			ended(api.ResultFailed, reason)(ws)
			ws.Status.Run.RetryTime = &metav1.Time{}
		}
	}
	parked := func(ws *api.Workspace) { ws.Status.AwaitingApproval = &api.AwaitingApproval{RunID: "r2-a"} }
	suspended := func(ws *api.Workspace) { ws.Spec.Suspend = true }
	soon := new(metav1.NewTime(now.Add(time.Minute)))
	held := func(rescued *api.Artifact) edit {
		return func(ws *api.Workspace) { ws.Status.Recovery.Hold = &api.Hold{RunID: "r1-b", Rescued: rescued} }
	}
	locked := func(id string) edit {
		return func(ws *api.Workspace) { ws.Status.Recovery.Lock = &api.StateLock{ID: id} }
	}
	untested := map[string]bool{}
	for _, section := range Sections {
		for _, reason := range section.Reasons {
			untested[reason.Name] = untested[reason.Name] || (section.Kind == KindWorkspace && reason.Remedy != "")
		}
	}
	for name, c := range map[string]struct {
		ws            *api.Workspace
		state         State
		next, command string
	}{
		"nothing has seen it": {workspace(), Waiting, blocked, "magos check --probe"},
		"a plan waits": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonPlanSucceeded)), Approval, "r2-a is approved",
			"magos approve app --run r2-a",
		},
		"a plan fails an audit": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonAuditViolation)), Approval, "approved",
			"magos approve app --run r2-a --acknowledge",
		},
		"an Operation waits": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonOperationPlanned)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"approvers are counted": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonAwaitingApprovers)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a commit is unreviewed": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonAwaitingReview)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"the state was edited": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonStateEdited)), Approval, "approved",
			"magos state rollback app",
		},
		"a plan is frozen": {
			workspace(at(api.StagePlanned), waits(api.ReasonFrozen)), Waiting, "when the freeze ends",
			"magos override-freeze app --run r2-a",
		},
		"an Operation failed": {
			workspace(failed(api.ReasonApplyFailed), func(ws *api.Workspace) { ws.Status.Run.Kind = api.RunOperation }),
			Failed, "not tried again", "magos logs app",
		},
		"a plan leaves nothing": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonLeavesNothing)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a plan comes from elsewhere": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonSourceMoved)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a claim may be renamed": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonPossibleRename)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"an ownerless state": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonOwnerlessState)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a lost state": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonStateLost)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a state that was another's": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonStateTakenOver)), Approval, "approved",
			"kubectl edit workspace app",
		},
		"a restored state": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonRestored)), Approval, "approved", "magos plan app",
		},
		"an observer's first build": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonOnlyObserved)), Approval, "approved",
			"magos plan app",
		},
		"a drift check that removes": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonDriftRemoves)), Approval, "approved",
			"magos plan app",
		},
		"a kept state": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonStateKept)), Approval, "approved",
			"magos state restore app",
		},
		"another's state": {
			workspace(ended(api.ResultDiscarded, api.ReasonStateInUse), func(ws *api.Workspace) {
				ws.Status.MarkFailed(api.PhaseFailed, api.ReasonStateInUse, "Workspace web had this state first.")
			}), Failed, "owner", "kubectl edit workspace app",
		},
		"an apply keeps failing": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonApplyKeepsFailing)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a plan is outdated": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonPlanSucceeded), func(ws *api.Workspace) {
				ws.Status.AwaitingApproval.Outdated = &api.Outdated{Inputs: true}
			}), Approval, "approved", "magos approve app --run r2-a --acknowledge",
		},
		"an optional source is missing": {
			workspace(applied, waits(api.ReasonAwaitingSource)), Waiting, blocked, "magos variables app",
		},
		"a plan was rejected": {
			workspace(ended(api.ResultRejected, api.ReasonPlanRejected)), Waiting, "No drift check",
			"magos reconcile app --wait",
		},
		"a unit is excluded": {
			workspace(ended(api.ResultDiscarded, api.ReasonExcluded)), Waiting, "No drift check", "magos logs app",
		},
		"a run was discarded": {
			workspace(ended(api.ResultDiscarded, api.ReasonSuperseded)), Waiting, "about to start", "magos runs app",
		},
		"a step holds it": {
			workspace(applied, waits(api.ReasonAwaitingRollout)), Waiting, blocked, "magos list --project shop",
		},
		"an output is missing": {
			workspace(waits(api.ReasonAwaitingDependency)), Waiting, blocked, "magos variables app",
		},
		"a set is settling": {
			workspace(waits(api.ReasonAwaitingVariables)), Waiting, blocked, "magos check --probe",
		},
		"a consumer goes first": {
			workspace(applied, waits(api.ReasonAwaitingConsumers)), Waiting, blocked, "magos list",
		},
		"an approved plan is queued": {
			workspace(at(api.StagePlanned), waits(api.ReasonQueued)), Waiting, blocked, "magos list --state running",
		},
		"it is suspended": {
			workspace(suspended, waits(api.ReasonSuspended)), Suspended, "resumed", "magos resume app",
		},
		"a suspended plan is outdated": {
			workspace(at(api.StagePlanned), parked, suspended, waits(api.ReasonPlanSucceeded), func(ws *api.Workspace) {
				ws.Status.AwaitingApproval.Outdated = &api.Outdated{Inputs: true}
			}), Approval, "resumed", "magos resume app",
		},
		"a suspension stops a retry": {
			workspace(suspended, failed(api.ReasonPlanFailed)), Failed, "resumed", "magos resume app",
		},
		"its root was removed": {
			workspace(waits(api.ReasonRemoved), func(ws *api.Workspace) { ws.Status.Removed = &api.Removal{} }),
			Removed, "until someone decides", "magos destroy app",
		},
		"it has no module": {
			workspace(waits(api.ReasonNoModule)), Waiting, blocked, "kubectl edit workspace app",
		},
		"it is applying": {
			workspace(at(api.StageApplying), waits(api.ReasonApplyStarted)), Running, busy, "magos logs app --follow",
		},
		"its image is missing": {
			workspace(at(api.StagePlanning), waits(api.ReasonImagePullFailed)), Failed, busy,
			"kubectl describe pods -l magosproject.io/run-id=r2-a",
		},
		"its pod lacks a Secret": {
			workspace(at(api.StagePlanning), waits(api.ReasonPodConfigMissing)), Failed, busy,
			"kubectl describe pods -l magosproject.io/run-id=r2-a",
		},
		"its pod fits no node": {
			workspace(at(api.StagePlanning), waits(api.ReasonPodUnschedulable)), Failed, busy,
			"kubectl edit workspace app",
		},
		"its Job was refused": {
			workspace(failed(api.ReasonPodRejected)), Failed, retries, "magos reconcile app --wait",
		},
		"a retry is due": {
			workspace(failed(api.ReasonApplyFailed), func(ws *api.Workspace) { ws.Status.Run.RetryTime = soon }),
			Failed, "retry is due in 1m", "magos logs app",
		},
		"a fault hides a retry": {workspace(failed(api.ReasonPlanFailed), faults(api.ReasonUnresolvedVariables),
			func(ws *api.Workspace) { ws.Status.Run.RetryTime = soon }),
			Failed, blocked, "magos variables app"},
		"a retry waits for a slot": {workspace(failed(api.ReasonPlanFailed), func(ws *api.Workspace) {
			ws.Labels = map[string]string{api.LabelQueued: "routine"}
		}),
			Failed, "free runner slot", "magos logs app"},
		"a retry waits for its step": {
			workspace(failed(api.ReasonPlanFailed), func(ws *api.Workspace) { ws.Annotations = nil }),
			Failed, "Project or Rollout lets it", "magos logs app"},
		"its spec is invalid": {
			workspace(faults(api.ReasonInvalidSpec)), Failed, blocked, "kubectl edit workspace app",
		},
		"its base waits for a pull request": {
			workspace(applied, waits(api.ReasonAwaitingPullRequest)), Waiting, "No commit of its base",
			"magos previews",
		},
		"a pull request's plan is not the one shown": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonUnmergedFiles)), Approval, "approved",
			"magos approve app --run r2-a",
		},
		"a plan may undo a pull request": {
			workspace(at(api.StagePlanned), parked, waits(api.ReasonUndoesUnmerged)), Approval, "approved",
			"magos plan app",
		},
		"it is in a cycle": {
			workspace(faults(api.ReasonDependencyCycle)), Failed, blocked, "magos variables app",
		},
		"a policy denies it": {
			workspace(ended(api.ResultDenied, api.ReasonPolicyViolation)), Failed, "A changed input", "magos plan app",
		},
		"its policies cannot load": {
			workspace(applied, faults(api.ReasonPolicyError)), Failed, blocked, "magos check",
		},
		"it may not delete": {
			workspace(ended(api.ResultDenied, api.ReasonChangeNotAllowed)), Failed, "A changed input", "magos plan app",
		},
		"its runner was killed": {workspace(failed(api.ReasonInterrupted)), Failed, retries, "magos logs app"},
		"its state is locked": {
			workspace(failed(api.ReasonStateLocked), locked("5d3c-1")), Failed, retries,
			"magos unlock app --lock 5d3c-1",
		},
		"a lock's ID stays one word": {
			workspace(failed(api.ReasonStateLocked), locked("$(x) 'RUN")), Failed, retries,
			`magos unlock app --lock '$(x) '\''RUN'`,
		},
		"its state was rescued": {
			workspace(failed(api.ReasonStateRescued), held(&api.Artifact{})), Failed, undecided,
			"magos restore-state app --run r1-b",
		},
		"a restore failed": {
			workspace(failed(api.ReasonPlanFailed), held(&api.Artifact{})), Failed, undecided,
			"magos restore-state app --run r1-b",
		},
		"its state changed": {
			workspace(failed(api.ReasonStateChanged), held(nil)), Failed, undecided,
			"magos accept-state app --run r1-b",
		},
		"it cannot be destroyed": {
			workspace(applied, faults(api.ReasonDestroyBlocked)), Failed, blocked, "kubectl edit workspace app",
		},
		"it drifted and is due again": {
			workspace(ended(api.ResultObserved, api.ReasonDriftObserved),
				func(ws *api.Workspace) { ws.Status.NextReconcileTime = soon }), Drifted, "drift check is due in 1m",
			"magos plan app",
		},
	} {
		why := Workspace(c.ws, nil, now)
		assert.Equal(t, c.state, why.State, name)
		assert.Contains(t, why.Next, c.next, name)
		assert.Contains(t, why.Commands, c.command+" -n ns", name)
		untested[why.Reason] = false
	}
	for reason, missing := range untested {
		assert.False(t, missing, "no case has the reason %s", reason)
	}
	assert.Contains(t, Workspace(workspace(waits("FromTheFuture")), nil, now).Meaning, "does not know")
}

func TestGroups(t *testing.T) {
	waiting := func(name string, summary api.PlanSummary, edits ...edit) api.Workspace {
		return *workspace(append(edits, func(ws *api.Workspace) {
			ws.Name, ws.Status.AwaitingApproval = name, &api.AwaitingApproval{RunID: "r1-" + name, Summary: summary}
		})...)
	}
	usual := api.PlanSummary{Digest: "usual", Update: 1}
	fleet := []api.Workspace{
		waiting("b", usual), waiting("a", usual), *workspace(),
		waiting("audited", usual, func(ws *api.Workspace) {
			ws.Status.PolicyViolations = []api.Finding{{Policy: "p"}}
		}),
		waiting("cut-off", usual, func(ws *api.Workspace) {
			ws.Status.Recovery.Raise(api.Doubt{Reason: api.ReasonInterrupted})
		}),
		waiting("done", usual, func(ws *api.Workspace) { ws.Annotations[api.AnnotationApproved] = "r1-done" }),
		waiting("no-digest-1", api.PlanSummary{}), waiting("no-digest-2", api.PlanSummary{}),
		waiting("foreign", usual, func(ws *api.Workspace) { ws.Namespace = "other" }),
		waiting("wrecker", api.PlanSummary{Digest: "other", Delete: 1}),
	}
	groups := Groups(fleet)
	var order []string
	for _, group := range groups {
		order = append(order, group.Members[0].Name)
		assert.Equal(t, len(group.Members) == 1, group.Outlier)
	}
	require.Equal(t, []string{"wrecker", "audited", "cut-off", "no-digest-1", "no-digest-2", "foreign", "a"}, order)
	assert.Equal(t, []WaitingPlan{{"ns", "a", "r1-a"}, {"ns", "b", "r1-b"}}, groups[6].Members)

	fleet[0].Status.AwaitingApproval.RunID = "r2-b"
	assert.NotEqual(t, groups[6].ID, Groups(fleet)[6].ID, "a member has planned again")
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain, with é, 世界\tand a tab\r\n": "plain, with é, 世界\tand a tab\n",
		"\x1b[1;31mred\x1b[0m":             "red",
		"\x1b\x1b[0m[2J":                   `\x1b[2J`,
		"over\rwrite\b\x7f":                `over\rwrite\b\x7f`,
		"\u009b2J \u202egnp.exe \x9b":      `\u009b2J \u202egnp.exe ` + "\ufffd",
	} {
		assert.Equal(t, want, Printable(text))
	}
	assert.Equal(t, `a\n+ b\tc`, Line("a\n+ b\tc"))
}
