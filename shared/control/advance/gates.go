package advance

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// move is what a gate may hold back.
type move int

const (
	startPlan move = 1 << iota
	startApply
	endDeletion
)

// gate is one thing that may hold a Workspace back. To add one, add an entry to gates and rows to its table test.
type gate struct {
	name  string
	holds move
	// needsChecks gates come last, so that the start checks are read only for a move that the others allow.
	needsChecks bool
	// approvable gates are all passed by one approval of the plan.
	approvable bool
	// reviewable is for an approvable gate that a review on a forge passes too.
	reviewable bool
	// caution is for an approvable gate that finds signs of an accident. Its message is shown whichever gate is first.
	caution bool
	check   func(situation) *hold
}

// hold is a gate's reason.
type hold struct {
	reason, message string
	// phase replaces the usual one, which is Pending before a plan and Planned before an apply.
	phase   api.Phase
	display display
}

// display is how a hold appears in the status.
type display int

const (
	asWaiting display = iota
	asFault
	// asLastOutcome is for a hold that the last run's outcome explains.
	asLastOutcome
	// notShown is for a hold that passes within moments.
	notShown
)

// gates are asked in this order, and the first that holds gives the status its reason.
var gates = []gate{
	{name: "state-hold", holds: startPlan, check: stateOnHold},
	{name: "pull-request", holds: startPlan, check: pullRequestHasNoFiles},
	{name: "inputs", holds: startPlan, check: inputsIncomplete},
	{name: "unit", holds: startPlan, check: unitAwaited},
	{name: "missing-source", holds: startPlan, check: sourceMayReturn},
	{name: "state-owner", holds: startPlan, check: stateInUse},
	{name: "variables-settling", holds: startApply, check: stalenessUnknown},
	{name: "audit-policy", holds: startApply, approvable: true, check: auditPolicyFailed},
	{name: "untracked-resources", holds: startApply, approvable: true, check: resourcesMayBeUntracked},
	{name: "operation", holds: startApply, approvable: true, check: isOperation},
	{name: "removed-root", holds: startApply, approvable: true, check: destroysRemovedRoot},
	{name: "state-edited", holds: startApply, approvable: true, caution: true, check: stateWasEdited},
	{name: "undoes-unmerged", holds: startApply, approvable: true, caution: true, check: undoesUnmerged},
	{name: "unmerged", holds: startApply, approvable: true, reviewable: true, check: unmergedFilesAreNew},
	{name: "approvers", holds: startApply, approvable: true, reviewable: true,
		check: approversCounted},
	{name: "auto-apply", holds: startApply, approvable: true, reviewable: true, check: autoApplyOff},
	{name: "review", holds: startApply, approvable: true, reviewable: true, check: commitUnreviewed},
	{name: "leaves-nothing", holds: startApply, approvable: true, caution: true, check: leavesNothing},
	{name: "taken-over", holds: startApply, approvable: true, caution: true, check: removesAnothersResources},
	{name: "source-moved", holds: startApply, approvable: true, caution: true, check: sourceMoved},
	{name: "another-root", holds: startApply, approvable: true, caution: true, check: folderHoldsAnotherRoot},
	{name: "claim-renamed", holds: startApply, approvable: true, caution: true, check: mayBeRenamed},
	{name: "abandoned-state", holds: startApply, approvable: true, caution: true, check: mayBuildTwice},
	{name: "restored", holds: startApply, approvable: true, caution: true, check: backupMayBeBehind},
	{name: "only-observed", holds: startApply, approvable: true, caution: true, check: observedNoState},
	{name: "drift-removes", holds: startApply, approvable: true, caution: true, check: driftRemoves},
	{name: "failing-apply", holds: startApply, approvable: true, caution: true, check: applyKeepsFailing},
	{name: "suspended", holds: startPlan | startApply, check: suspended},
	{name: "freeze", holds: startApply, check: frozen},
	{name: "grant", holds: startPlan | startApply, check: grantMissing},
	{name: "rollout-member", holds: startPlan | startApply, needsChecks: true, check: rolloutRefuses},
	{name: "consumers", holds: startPlan | startApply | endDeletion, needsChecks: true, check: consumerRemains},
	{name: "rollout-order", holds: startPlan, needsChecks: true, check: earlierStepsBehind},
	{name: "ephemeral-order", holds: startApply, needsChecks: true, check: ephemeralValueOutOfOrder},
	{name: "policies", holds: startPlan | startApply, needsChecks: true, check: policiesUnusable},
	{name: "runner-slot", holds: startPlan | startApply, check: noRunnerSlot},
}

// ruling is what the gates say of a move: the first hold, and its gate.
type ruling struct {
	gate gate
	hold *hold
}

func (r ruling) open() bool { return r.hold == nil }

func (s situation) askGates(wanted move) ruling { return s.ask(gates, wanted) }

// reachesChecks reports a move that no gate holds before those that need the start checks.
func (s situation) reachesChecks(wanted move) bool {
	return s.ask(gates[:slices.IndexFunc(gates, func(gate gate) bool { return gate.needsChecks })], wanted).open()
}

func (s situation) ask(gates []gate, wanted move) ruling {
	for _, gate := range gates {
		if gate.holds&wanted == 0 || (gate.approvable && s.current.Run.Approval != nil) {
			continue
		}
		if hold := gate.check(s); hold != nil {
			return ruling{gate: gate, hold: hold}
		}
	}
	return ruling{}
}

// isBeyondReview reports a saved plan that only an approval in the cluster can release.
func (s situation) isBeyondReview() bool {
	return s.formerProjectRefusesReviews() || slices.ContainsFunc(gates,
		func(gate gate) bool { return gate.approvable && !gate.reviewable && gate.check(s) != nil })
}

// needsApproval reports whether the saved plan has yet to be approved.
func (s situation) needsApproval() bool {
	return s.current.Run.Approval == nil &&
		slices.ContainsFunc(gates, func(gate gate) bool { return gate.approvable && gate.check(s) != nil })
}

// caution says all that makes the saved plan look like an accident.
func (s situation) caution() string {
	var signs []string
	for _, gate := range gates {
		if gate.caution && gate.check(s) != nil {
			signs = append(signs, gate.check(s).message)
		}
	}
	return strings.Join(signs, " ")
}

// show puts a ruling that is not open in the decision.
func (d *decider) show(ruled ruling, usual api.Phase) {
	switch hold := ruled.hold; hold.display {
	case asWaiting:
		d.status.MarkWaiting(cmp.Or(hold.phase, usual), hold.reason, hold.message)
	case asFault:
		d.status.MarkFailed(cmp.Or(hold.phase, api.PhaseFailed), hold.reason, hold.message)
		d.showsFault = true
	case asLastOutcome:
		d.showLastOutcome()
	}
}
