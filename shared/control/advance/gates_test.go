package advance

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
)

func suspend(f *facts) { f.ws.Spec.Suspend = true }
func queued(f *facts)  { f.slotRefused = runnerslots.Urgent }
func onHold(f *facts)  { f.ws.Status.Recovery.Hold = &api.Hold{RunID: "r0"} }
func behind(f *facts)  { f.checks.order.Wait = "Waiting for dev." }

func audited(f *facts) {
	f.ws.Status.PolicyViolations = []api.Finding{{Policy: "p", Action: api.ActionAudit}}
}

func cutOff(applying bool) edit {
	return func(f *facts) {
		if f.ws.Status.Recovery.Interrupted = (&api.Interruption{RunID: "r0"}); applying {
			f.ws.Status.Recovery.Raise(api.Doubt{Reason: api.ReasonInterrupted, RunID: "r0"})
		}
	}
}

func doubting(doubt api.Doubt) edit { return func(f *facts) { f.ws.Status.Recovery.Raise(doubt) } }
func creating(f *facts)             { f.run.Status.Summary.Create = 1 }
func inSet(f *facts)                { f.ws.Labels[api.LabelWorkspaceSet] = "all" }

var database = api.SourceRef{Kind: api.KindSecret, Name: "db"}

func replacing(f *facts) { f.run.Status.Summary.Replace = 1 }
func emptying(f *facts)  { f.run.Status.Summary.Delete, f.run.Status.Summary.LeavesNothing = 1, true }

// exchanging deletes one of a state's resources, and creates another.
func exchanging(resources int32) edit {
	return func(f *facts) {
		f.run.Status.State = &api.StateInfo{Resources: resources}
		f.run.Status.Summary.Delete, f.run.Status.Summary.Create = 1, 1
	}
}

// gateCase is a situation, and the gate that holds the move there. With no gate, the move is open.
type gateCase struct {
	name          string
	move          move
	edits         []edit
	gate, message string
}

func gateCases() []gateCase {
	blocked := func(f *facts) { f.desired.Block = &inputs.Block{Fault: true, Message: "No Secret."} }
	noProject := func(f *facts) { f.desired.project = nil }
	consumed := func(f *facts) { f.checks.consumer = "web" }
	ephemeral := func(f *facts) { f.run.Status.EphemeralVariables = []string{"token"} }
	recorded := func(f *facts) { f.ws.Status.Run.Approval = &api.Approval{} }
	unusable := func(f *facts) { f.checks.policyError = "No kind." }
	refused := func(f *facts) { f.checks.rolloutRefusal = "No step." }
	pinned := func(f *facts) { f.checks.order.Commit = "A" }
	allowEmpty := func(f *facts) { f.ws.Spec.AllowEmpty = true }
	destroying := func(f *facts) { f.ws.Status.Run.Kind = api.RunDestroy }
	moved := func(f *facts) { f.ws.Spec.Source.Path = "other" }
	respelt := func(f *facts) { f.ws.Spec.Source = api.Source{RepoURL: "git@git.example.com:a/b.git", Path: "./"} }
	basisGone := func(f *facts) { f.ws.Status.AppliedSource = inputs.UnknownLocation }
	first := func(f *facts) { f.ws.Status.AppliedSource, f.ws.Status.LastSuccess = "", nil }
	claim, renamedFrom := annotated(api.AnnotationExternalName, "db"),
		doubting(api.Doubt{Reason: api.ReasonPossibleRename, Workspace: "old", StateKey: "key"})
	renamedTo := annotated(api.AnnotationClaimRenamedTo, "new")
	attempt := func(number, withoutApply int32) edit {
		return func(f *facts) { f.ws.Status.Run.Attempt, f.ws.Status.Run.AttemptsWithoutApply = number, withoutApply }
	}
	missingFor := func(span time.Duration) edit {
		return func(f *facts) {
			f.ws.Status.MissingSources = []api.MissingSource{
				{SourceRef: database, Since: metav1.NewTime(noon.Add(-span))},
			}
		}
	}
	contested := func(owner *api.Workspace) edit {
		return func(f *facts) {
			f.ws.Status.Run.Stage, f.ws.Status.Run.Contested = api.StageEnded, &api.StateInfo{Backend: "s3"}
			f.ownership = &ownership{owner: owner}
		}
	}
	owned := contested(&api.Workspace{ObjectMeta: metav1.ObjectMeta{Name: "first"}})
	foreign := contested(&api.Workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "first"}})
	because := func(reason string) edit { return doubting(api.Doubt{Reason: reason, RunID: "r0"}) }
	ownerless := doubting(api.Doubt{Reason: api.ReasonOwnerlessState, StateKey: "old", Workspace: "old"})
	imported := func(f *facts) { f.ws.Status.State = &api.StateInfo{Resources: 1} }
	ofClaim := func(f *facts) { f.ws.Labels[api.LabelClaimSource] = "claims" }
	checksMayRemove := func(f *facts) { f.ws.Spec.Sync = &api.Sync{Policy: api.PolicyFullControl} }
	takesOver := func(f *facts) { f.ws.Status.Run.TakesOver = true }
	awaited := func(f *facts) {
		f.desired.Awaited = &inputs.Block{Reason: api.ReasonAwaitingDependency, Message: "Waiting for vpc."}
		f.ws.Status.LastFullRun = &api.FullRun{Run: api.RunProgress{Inputs: applied}}
	}
	return []gateCase{
		{"an Operation", startApply, []edit{operating(api.OperationTarget)}, "operation", "asked for by asker"},
		{
			"the destroy of a removed root", startApply,
			[]edit{destroying, annotated(api.AnnotationClaimRemoved, "B")}, "removed-root", "only with approval",
		},
		{
			"or one that magos destroy asked for", startApply,
			[]edit{destroying, annotated(api.AnnotationRemoval, api.RemovalDestroy)}, "removed-root", "",
		},
		{"an edited state", startApply, []edit{stateEdited}, "state-edited", "Run r0 edited the state"},
		{"a Project's rule", startApply, []edit{requiring(api.Approvals{})}, "approvers", "Project p requires"},
		{"one for deletions", startApply, []edit{requiring(api.Approvals{When: api.WhenDestructive})}, "", ""},
		{
			"and a replacement", startApply, []edit{requiring(api.Approvals{When: api.WhenDestructive}), replacing},
			"approvers", "",
		},
		{"a freeze", startApply, []edit{inFreeze, manual, recorded}, "freeze", "until further notice, by oncall"},
		{"plans go on in it", startPlan, []edit{inFreeze}, "", ""},
		{"an override", startApply, []edit{inFreeze, func(f *facts) { f.ws.Status.Run.OverriddenBy = "lead" }}, "", ""},
		{"a unit's dependency", startPlan, []edit{awaited}, "unit", "Waiting for vpc."},
		{"a commit may drop it", startPlan, []edit{awaited, pushed("B")}, "", ""},
		{"and so may an edit", startPlan, []edit{awaited, edited}, "", ""},
		{"and so may a commit whose run was cut off", startPlan, []edit{awaited, func(f *facts) {
			f.ws.Status.LastFullRun.Run.Outcome = &api.Outcome{Result: api.ResultFailed, Reason: api.ReasonInterrupted}
		}}, "", ""},
		{"a set's root that moved", startApply, []edit{moved, func(f *facts) {
			f.ws.Labels = map[string]string{api.LabelWorkspaceSet: "all"}
		}}, "source-moved", "Its WorkspaceSet took other"},
		{"another's resources", startApply, []edit{takesOver, replacing}, "taken-over", "another Workspace"},
		{"their destruction", startApply, []edit{takesOver, destroying}, "taken-over", "another Workspace"},
		{"a hand-over that removes none", startApply, []edit{takesOver}, "", ""},
		{"a lost state", startApply, []edit{because(api.ReasonStateLost), creating}, "abandoned-state", "backend"},
		{"another's state", startPlan, []edit{owned}, "state-owner", "Workspace first had this state first"},
		{"another namespace's", startPlan, []edit{foreign}, "state-owner", "A Workspace in another namespace had"},
		{"an edit may lead elsewhere", startPlan, []edit{owned, edited}, "", ""},
		{"and so may a commit", startPlan, []edit{owned, pushed("B")}, "", ""},
		{"its owner has gone", startPlan, []edit{contested(nil)}, "", ""},
		{"an ownerless state", startApply, []edit{ownerless, creating}, "abandoned-state", "set stateKey: old."},
		{"after an import", startApply, []edit{ownerless, creating, imported}, "abandoned-state", "began empty"},
		{"once all is imported", startApply, []edit{ownerless, imported}, "", ""},
		{"a claim's", startApply, []edit{ownerless, creating, ofClaim}, "abandoned-state", "tfStateKey: old in its"},
		{
			"its own kept state", startApply, []edit{because(api.ReasonStateKept), creating}, "abandoned-state",
			"magos state restore app",
		},
		{"a raised policy", startApply, []edit{because(api.ReasonOnlyObserved), creating}, "only-observed", "no state"},
		{"drift that replaces", startApply, []edit{because(api.ReasonDriftRemoves), replacing}, "drift-removes", "r0"},
		{"where checks may", startApply, []edit{because(api.ReasonDriftRemoves), replacing, checksMayRemove}, "", ""},
		{"a later plan that does not", startApply, []edit{because(api.ReasonDriftRemoves)}, "", ""},
		{"a member's field", startApply, []edit{emptying, inSet}, "leaves-nothing", "overrides of WorkspaceSet all"},
		{"a source that has just gone", startPlan, []edit{missingFor(time.Minute)}, "missing-source", "12:01:00 UTC"},
		{"one that has stayed away", startPlan, []edit{missingFor(2 * time.Minute)}, "", ""},
		{"a plan that leaves nothing", startApply, []edit{emptying}, "leaves-nothing", "allowEmpty"},
		{"with allowEmpty", startApply, []edit{emptying, allowEmpty}, "", ""},
		{"as a destroy does", startApply, []edit{emptying, destroying}, "", ""},
		{"a replacement from another folder", startApply, []edit{replacing, moved}, "source-moved", "spec.source"},
		{"an edit whose past is unknown", startApply, []edit{replacing, basisGone}, "source-moved", "not known"},
		{"an update from another folder", startApply, []edit{moved}, "", ""},
		{"a replacement from the same folder", startApply, []edit{replacing, respelt}, "", ""},
		{"a member that keeps no resource", startApply, []edit{exchanging(1), inSet}, "another-root", "another root"},
		{"one that keeps some", startApply, []edit{exchanging(2), inSet}, "", ""},
		{"the same outside a set", startApply, []edit{exchanging(1)}, "", ""},
		{"a first plan", startApply, []edit{replacing, first}, "", ""},
		{
			"a renamed claim's destroy", startApply, []edit{claim, renamedTo, destroying}, "claim-renamed",
			"tfStateKey: app on new",
		},
		{
			"its successor's first plan", startApply, []edit{claim, renamedFrom, first}, "claim-renamed",
			"tfStateKey: key on db",
		},
		{"a root that came back elsewhere", startApply, []edit{renamedFrom}, "claim-renamed", "set stateKey: key."},
		{
			"a unit under a link's name", startApply,
			[]edit{doubting(api.Doubt{Reason: api.ReasonPossibleRename, Workspace: "v2"})}, "claim-renamed", "a link",
		},
		{"nor its own destroy", startApply, []edit{claim, renamedFrom, destroying}, "", ""},
		{"a restored one", startApply, []edit{because(api.ReasonRestored)}, "restored", "backup"},
		{"the last attempt to apply", startApply, []edit{attempt(3, 0)}, "", ""},
		{"one more", startApply, []edit{attempt(4, 0)}, "failing-apply", "attempts (3) are spent"},
		{"a plan after an outage", startApply, []edit{attempt(40, 39)}, "", ""},
		{"nothing holds a plan", startPlan, nil, "", ""},
		{"nothing holds an apply", startApply, nil, "", ""},
		{"a doubtful state", startPlan, []edit{onHold, blocked}, "state-hold", ""},
		{"an accepted state", startPlan, []edit{onHold, annotated(api.AnnotationAcceptState, "r0")}, "", ""},
		{
			"another hold's answer", startPlan, []edit{onHold, annotated(api.AnnotationAcceptState, "r9")},
			"state-hold", "",
		},
		{
			"nothing to restore", startPlan, []edit{onHold, annotated(api.AnnotationRestoreState, "r0")},
			"state-hold", "",
		},
		{"a missing input", startPlan, []edit{blocked, suspend}, "inputs", "No Secret."},
		{"a saved plan needs no input", startApply, []edit{blocked}, "", ""},
		{"a set that may make the plan stale", startApply, []edit{strict, unsettled}, "variables-settling", ""},
		{"a set that cannot", startApply, []edit{unsettled}, "", ""},
		{"an Audit violation", startApply, []edit{audited, manual}, "audit-policy", "It fails Audit policy p."},
		{"a cut-off apply", startApply, []edit{cutOff(true)}, "untracked-resources", "After run r0"},
		{"a cut-off plan", startApply, []edit{cutOff(false)}, "", ""},
		{"autoApply off", startApply, []edit{manual, suspend}, "auto-apply", "autoApply is off."},
		{"autoApply off still plans", startPlan, []edit{manual}, "", ""},
		{"one approval passes all three", startApply, []edit{audited, cutOff(true), manual, recorded}, "", ""},
		{"but no other gate", startApply, []edit{manual, recorded, suspend}, "suspended", "spec.suspend"},
		{"a suspended plan", startPlan, []edit{suspend, ungranted}, "suspended", "spec.suspend"},
		{"a suspended deletion", endDeletion, []edit{suspend, deleted}, "", ""},
		{"no Project", startPlan, []edit{noProject}, "grant", "does not exist"},
		{"no grant", startApply, []edit{ungranted}, "grant", "Rollout"},
		{"a destroy needs no Project", startApply, []edit{noProject, deleted}, "", ""},
		{"no step selects it", startApply, []edit{refused}, "rollout-member", "No step."},
		{"a consumer before a destroy", startPlan, []edit{deleted, consumed}, "consumers", "Waiting for web"},
		{"a consumer before the end", endDeletion, []edit{deleted, consumed}, "consumers", "Waiting for web"},
		{"an earlier step", startPlan, []edit{behind}, "rollout-order", "Waiting for dev."},
		{"a commit that it lacks", startPlan, []edit{pinned, pushed("B")}, "rollout-order", "apply commit B."},
		{"an earlier step holds no saved plan", startApply, []edit{behind, rotated}, "", ""},
		{"unless it reads a new value", startApply, []edit{behind, rotated, ephemeral}, "ephemeral-order", "dev"},
		{"an unchanged one may be read", startApply, []edit{behind, ephemeral}, "", ""},
		{"policies that cannot be had", startApply, []edit{unusable, queued}, "policies", "No kind."},
		{"no slot", startPlan, []edit{queued}, "runner-slot", "free runner slot"},
	}
}

func TestWhichGateHolds(t *testing.T) {
	shown := map[string]bool{}
	for _, test := range slices.Concat(gateCases(), reviewCases(), followingCases()) {
		shown[test.gate] = true
		t.Run(test.name, func(t *testing.T) {
			d := newDecider(atRestAfter(append([]edit{finishedPlan}, test.edits...)...))
			ruled := d.askGates(test.move)
			require.Equal(t, test.gate, ruled.gate.name)
			assert.Equal(t, test.gate == "", ruled.open())
			assert.Contains(t, cmp.Or(ruled.hold, &hold{}).message, test.message)
			assert.Equal(t, d.ws.Status, d.status, "a gate changes nothing")
		})
	}
	for _, gate := range gates {
		assert.True(t, shown[gate.name], "no case shows the gate %s", gate.name)
	}
}

func TestTheStartChecksAreReadOnlyForAMoveThatTheOtherGatesAllow(t *testing.T) {
	unchecked := func(f *facts) { f.checks = nil }
	assert.True(t, atRestAfter(unchecked, edited).mayStartRun())
	assert.False(t, atRestAfter(unchecked).mayStartRun())
	assert.False(t, atRestAfter(unchecked, edited, suspend).mayStartRun())
	assert.False(t, atRestAfter(unchecked, finishedPlan, parked).mayReleasePlan())
	assert.True(t, atRestAfter(unchecked, finishedPlan, parked, approved).mayReleasePlan())
}

// signedBy gives a verdict on the latest run in a name that the admission policies vouch for.
func signedBy(annotation, person string) edit {
	return func(f *facts) {
		f.guards = []string{approvalPolicy, signaturePolicy}
		f.ws.Annotations[annotation] = f.ws.Status.CurrentRunID
		f.ws.Annotations[api.SignedBy(annotation)] = f.ws.Status.CurrentRunID + "/" + person
	}
}

func TestAReviewPassesOnlyAutoApply(t *testing.T) {
	for name, test := range map[string]struct {
		edit     edit
		releases bool
	}{
		"a plan that waits":          {func(*facts) {}, true},
		"another run's review":       {func(f *facts) { f.review.RunID = "r0" }, false},
		"a plan not yet shown":       {func(f *facts) { f.ws.Status.Run.Stage = api.StagePlanning }, false},
		"an outdated plan":           {rotated, false},
		"an Operation":               {operating(api.OperationTarget), false},
		"after an edit of the state": {stateEdited, false},
		"an Audit violation":         {audited, false},
		"one that leaves nothing":    {emptying, false},
		"after a cut-off apply":      {cutOff(true), false},
	} {
		review := func(f *facts) { f.review = Review{RunID: f.ws.Status.CurrentRunID, Reviewers: []string{"a"}} }
		assert.Equal(t, test.releases, newDecider(atRestAfter(finishedPlan, parked, review, test.edit)).reviewed(),
			name)
	}
}
