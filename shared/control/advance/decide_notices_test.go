package advance

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/events"
)

// told words each Notice as its type's last part, then its action, person and flags.
func told(box api.Outbox) (notices []string) {
	for _, notice := range box.Notices {
		words := []string{path.Ext(notice.Type)[1:], string(notice.Action), notice.By}
		for word, holds := range map[string]bool{"repeat": notice.Repeat, "recovered": notice.Recovered} {
			if holds {
				words = append(words, word)
			}
		}
		notices = append(notices, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return notices
}

func TestWhatAPlansEndPutsInTheOutbox(t *testing.T) {
	runID := atRestAfter().ws.Status.CurrentRunID
	waiting := func(f *facts) { parked(f); f.ws.Status.AwaitingApproval = &api.AwaitingApproval{RunID: runID} }
	rejected := func(f *facts) {
		f.ws.Annotations[api.AnnotationRejected] = runID
		f.ws.Annotations[api.SignedBy(api.AnnotationRejected)] = runID + "/reviewer"
	}
	guarded := func(f *facts) {
		f.guards = []string{approvalPolicy, signaturePolicy}
		f.ws.Annotations[api.AnnotationApprovedBy] = f.ws.Status.CurrentRunID + "/reviewer"
	}
	empty := func(f *facts) { f.run.Status.Summary = &api.PlanSummary{} }
	failing := func(f *facts) { f.ws.Status.Outbox.Failing = api.ReasonPlanFailed }
	for name, test := range map[string]struct {
		edits  []edit
		wanted []string
	}{
		"it waits":                   {[]edit{manual}, []string{"awaiting-approval"}},
		"it goes on waiting":         {[]edit{waiting}, nil},
		"it is approved":             {[]edit{waiting, guarded, approved}, []string{"approved approval reviewer"}},
		"it is rejected":             {[]edit{waiting, guarded, rejected}, []string{"rejected rejection reviewer"}},
		"nothing vouches for a name": {[]edit{waiting, rejected}, []string{"rejected rejection"}},
		"an edit follows a rejection": {
			[]edit{waiting, guarded, rejected, edited}, []string{"rejected rejection reviewer"},
		},
		"an edit follows an approval": {
			[]edit{waiting, guarded, approved, edited}, []string{"approved approval reviewer", "discarded reviewer"},
		},
		"it is empty after a failure": {[]edit{empty, failing}, []string{"unchanged recovered"}},
	} {
		decided := decide(atRestAfter(append([]edit{finishedPlan}, test.edits...)...))
		assert.Equal(t, test.wanted, told(decided.status.Outbox), name)
	}
}

func TestADenialIsRecordedUnlessItRepeatsTheLast(t *testing.T) {
	var box api.Outbox
	for i, plan := range []string{"one", "one", "another"} {
		f := atRestAfter(finishedPlan, violating(api.ActionDeny))
		f.run.Status.Summary.Digest, f.ws.Status.CurrentRunTrigger = plan, api.TriggerScheduled
		f.ws.Status.Outbox.Failing = box.Failing
		box = decide(f).status.Outbox
		assert.Contains(t, told(box), []string{"failed denial", "failed repeat", "failed denial"}[i])
	}
}

func TestAFullOutboxGivesUpEventsBeforeRecords(t *testing.T) {
	box := api.Outbox{Notices: []api.Notice{{Record: api.Record{Action: api.ActionApply}}}}
	for range 300 {
		box.Notices = append(box.Notices, api.Notice{Record: api.Record{Message: strings.Repeat("m", maxNoticeRunes)}})
	}
	bound(&box)
	assert.Equal(t, api.ActionApply, box.Notices[0].Action)
	assert.Positive(t, box.Lost)
	assert.Len(t, box.Notices, 301-int(box.Lost))
}

func TestAFaultThatStopsEveryRunIsToldOnce(t *testing.T) {
	blocked := func(f *facts) {
		f.desired.Inputs.Variables = "incomplete"
		f.desired.Block = &inputs.Block{Reason: api.ReasonUnresolvedVariables, Message: "No Secret db.", Fault: true}
	}
	after := func(status api.WorkspaceStatus) edit { return func(f *facts) { f.ws.Status = *status.DeepCopy() } }
	first := decide(atRestAfter(blocked)).status
	require.Equal(t, []string{"failed"}, told(first.Outbox))
	notice := first.Outbox.Notices[0]
	assert.Equal(t, []string{events.TypeFailed, api.ReasonUnresolvedVariables, "No Secret db."},
		[]string{notice.Type, notice.Reason, notice.Message})
	assert.Equal(t, first.Outbox, decide(atRestAfter(after(first), blocked)).status.Outbox)

	untold := first
	untold.Outbox = api.Outbox{}
	assert.Empty(t, decide(atRestAfter(after(untold), blocked)).status.Outbox, "an upgrade tells of no old fault")

	passed := decide(atRestAfter(after(first))).status
	assert.Equal(t, []string{"failed", "failed"}, told(decide(atRestAfter(after(passed), blocked)).status.Outbox))

	mended := decide(atRestAfter(after(first), finishedPlan, func(f *facts) {
		f.run.Status.Summary = &api.PlanSummary{}
	})).status
	again := decide(atRestAfter(after(mended), blocked)).status.Outbox
	require.Equal(t, []string{"failed", "unchanged recovered", "failed"}, told(again))
	assert.NotEqual(t, notice.ID, again.Notices[2].ID)
}

func TestDriftIsToldUnlessItRepeatsTheLast(t *testing.T) {
	var box api.Outbox
	for i, change := range []string{"update a.one", "update a.one", "update a.another"} {
		f := atRestAfter(finishedPlan)
		f.run.Status.Changes, f.run.Status.Summary.Digest = []string{change}, fmt.Sprint("values ", i)
		f.ws.Status.CurrentRunTrigger = api.TriggerScheduled
		f.ws.Status.Run.Policy, f.ws.Status.Outbox = api.PolicyObserve, box
		f.ws.Status.Outbox.Notices = nil
		box = decide(f).status.Outbox
		assert.Contains(t, told(box), []string{"found", "found repeat", "found"}[i])
		assert.Equal(t, i != 1, box.Pending())
	}
}

func TestWhichChangesAnApplysRecordHas(t *testing.T) {
	planned, made := []string{"create a.b", "create a.c"}, []string{"create a.b"}
	for name, test := range map[string]struct {
		report api.Report
		made   *api.ChangeList
		want   []any
	}{
		"it succeeded": {api.Report{Pod: "p", Verdict: api.VerdictSucceeded}, nil, []any{planned, false, "rest"}},
		"it failed": {
			api.Report{Pod: "p", Verdict: api.VerdictFailed}, &api.ChangeList{First: made}, []any{made, true, ""},
		},
		"it was cut off": {api.Report{Pod: "p"}, nil, []any{planned, false, "rest"}},
		"it never started": {
			api.Report{Verdict: api.VerdictCancelled, Message: "stuck"}, nil, []any{[]string(nil), true, ""},
		},
	} {
		notices := decide(atRestAfter(finishedPlan, func(f *facts) {
			found := &f.run.Status
			f.ws.Status.Run.Stage, f.run.Spec.ID = api.StageApplying, f.ws.Status.CurrentRunID
			found.Apply, found.Made, found.Changes = &test.report, test.made, planned
			found.PackedChanges = []byte("rest")
		})).status.Outbox.Notices
		last := notices[len(notices)-1]
		assert.Equal(t, test.want, []any{last.Changes, last.ChangesMade, string(last.PackedChanges)}, name)
	}
}
