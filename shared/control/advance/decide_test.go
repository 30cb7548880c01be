package advance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

var (
	noon    = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	applied = api.Inputs{Configuration: "spec", Variables: "variables"}
)

type edit = func(*facts)

// atRestAfter builds a Workspace whose first run applied commit A, then makes the edits.
func atRestAfter(edits ...edit) *facts {
	ws := &api.Workspace{
		ObjectMeta: metav1.ObjectMeta{
			Name: "app", UID: "uid", Annotations: map[string]string{}, Labels: map[string]string{},
		},
		Spec: api.WorkspaceSpec{
			Source: api.Source{RepoURL: "https://git.example.com/a/b"}, Policy: api.PolicyFullControl,
		},
		Status: api.WorkspaceStatus{
			Schedule: "every 3m0s", NextReconcileTime: new(metav1.NewTime(noon.Add(time.Minute))),
			CurrentRunID:  names.RunID("uid", 1),
			AppliedSource: inputs.Location(api.Source{RepoURL: "https://git.example.com/a/b"}),
			LastSuccess:   &api.Success{RunID: names.RunID("uid", 1), Inputs: applied, Commit: "A", CheckedCommit: "A"},
			Run: &api.RunProgress{Number: 1, Attempt: 1, Stage: api.StageEnded, Inputs: applied, Commit: "A",
				Kind: api.RunReconcile, Policy: api.PolicyFullControl,
				Outcome: &api.Outcome{Result: api.ResultApplied, Reason: api.ReasonApplySucceeded}},
		},
	}
	f := &facts{
		now: noon, ws: ws, settings: settings.Settings{
			DriftInterval: 3 * time.Minute, RetryBase: 20 * time.Second, MaxAttempts: 3,
			SourceGracePeriod: 2 * time.Minute,
		},
		desired: &desiredRun{Resolved: inputs.Resolved{Inputs: applied}, project: &api.Project{}},
		checks:  &startChecks{}, rules: &rules{},
	}
	for _, change := range edits {
		change(f)
	}
	if status := &ws.Status; status.Run != nil && !status.Run.Open() && status.Run.Kind != api.RunOperation {
		status.LastFullRun = api.NewFullRun(status.CurrentRunTrigger, status.Run)
	}
	return f
}

func annotated(key, value string) edit { return func(f *facts) { f.ws.Annotations[key] = value } }
func pushed(commit string) edit        { return annotated(api.AnnotationDetectedRevision, commit) }
func overdue(f *facts)                 { f.now = noon.Add(time.Hour) }
func rotated(f *facts)                 { f.desired.Inputs.Variables = "rotated" }
func edited(f *facts)                  { f.desired.Inputs.Configuration = "edited" }
func manual(f *facts)                  { f.ws.Spec.AutoApply = new(false) }
func strict(f *facts)                  { f.ws.Spec.DiscardStalePlan = true }
func ungranted(f *facts)               { f.desired.rollout = &api.Rollout{} }
func deleted(f *facts)                 { f.ws.DeletionTimestamp = new(metav1.NewTime(noon)) }
func approved(f *facts)                { f.ws.Annotations[api.AnnotationApproved] = f.ws.Status.CurrentRunID }
func follower(f *facts)                { f.checks.follower, f.ws.Status.Run.Ordered = true, true }

func unsettled(f *facts) {
	f.desired.Inputs.Variables, f.desired.Block = "incomplete", &inputs.Block{Reason: api.ReasonAwaitingVariables}
}

func failedBefore(retry *metav1.Time) edit {
	return func(f *facts) {
		f.ws.Status.Run.Outcome, f.ws.Status.Run.RetryTime = &api.Outcome{
			Result: api.ResultFailed, Reason: api.ReasonPlanFailed,
		}, retry
	}
}

func TestWhatStartsARun(t *testing.T) {
	soon := new(metav1.NewTime(noon.Add(time.Minute)))
	for name, test := range map[string]struct {
		edits   []edit
		trigger api.Trigger
		reason  string
	}{
		"nothing has changed":                     {nil, "", api.ReasonApplySucceeded},
		"the drift check falls due":               {[]edit{overdue}, api.TriggerScheduled, ""},
		"a commit is pushed":                      {[]edit{pushed("B")}, api.TriggerRevision, ""},
		"the applied commit is announced again":   {[]edit{pushed("A")}, "", api.ReasonApplySucceeded},
		"a set that is settling changes nothing":  {[]edit{unsettled}, "", ""},
		"an edit that it holds up is not Applied": {[]edit{unsettled, edited}, "", api.ReasonAwaitingVariables},
		"a variable rotates":                      {[]edit{rotated}, api.TriggerVariables, ""},
		"an edit outranks a rotation":             {[]edit{rotated, edited}, api.TriggerConfiguration, ""},
		"a request outranks an edit": {
			[]edit{edited, annotated(api.AnnotationReconcileRequest, "1")}, api.TriggerManual, "",
		},
		"new credentials leave a success alone": {
			[]edit{func(f *facts) { f.desired.Inputs.Credentials = "2" }}, "", api.ReasonApplySucceeded,
		},
		"a failure waits for its retry time":  {[]edit{failedBefore(soon)}, "", api.ReasonPlanFailed},
		"a failure is retried at that time":   {[]edit{failedBefore(soon), overdue}, api.TriggerRetry, ""},
		"a failure without one is left alone": {[]edit{failedBefore(nil), overdue}, "", api.ReasonPlanFailed},
		"the commit that failed is not new": {
			[]edit{failedBefore(nil), pushed("A")}, "", api.ReasonPlanFailed,
		},
		"new credentials revive a spent failure": {
			[]edit{failedBefore(nil), func(f *facts) { f.desired.Inputs.Credentials = "2" }}, api.TriggerRetry, "",
		},
		"a push waits for the grant":               {[]edit{pushed("B"), ungranted}, "", api.ReasonAwaitingRollout},
		"a held drift check keeps the last result": {[]edit{overdue, ungranted}, "", api.ReasonApplySucceeded},
		"a push waits until earlier steps have it": {
			[]edit{pushed("B"), func(f *facts) { f.checks.order.Commit = "A" }}, "", api.ReasonAwaitingRollout,
		},
		"policies that cannot be listed block": {
			[]edit{edited, func(f *facts) { f.checks.policyError = "no" }}, "", api.ReasonPolicyError,
		},
		"a hold outlasts an edit": {[]edit{failedBefore(nil), edited,
			func(f *facts) { f.ws.Status.Recovery.Hold = &api.Hold{RunID: "r0"} }}, "", api.ReasonPlanFailed},
		"accepting the state lifts the hold": {[]edit{failedBefore(nil), annotated(api.AnnotationAcceptState, "r0"),
			func(f *facts) { f.ws.Status.Recovery.Hold = &api.Hold{RunID: "r0"} }}, api.TriggerManual, ""},
	} {
		t.Run(name, func(t *testing.T) {
			status := decide(atRestAfter(test.edits...)).status
			if test.trigger == "" {
				assert.EqualValues(t, 1, status.Run.Number)
				assert.Equal(t, test.reason, status.Reason)
				return
			}
			assert.Equal(t, []any{int64(2), test.trigger, api.PhasePlanning},
				[]any{status.Run.Number, status.CurrentRunTrigger, status.Phase})
		})
	}
}

// finishedPlan makes the first run one whose plan Job has just ended with one resource to update.
func finishedPlan(f *facts) {
	f.ws.Status.Run.Stage, f.ws.Status.Run.Outcome = api.StagePlanning, nil
	f.job.Job = &batchv1.Job{
		Status: batchv1.JobStatus{
			Conditions: []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}},
		},
	}
	f.run = &api.Run{Status: api.RunStatus{
		Plan: &api.Report{Pod: "pod", Host: "pod", Verdict: api.VerdictSucceeded}, Commit: "A",
		Summary: &api.PlanSummary{HasChanges: true, Update: 1}, SavedPlan: &api.Artifact{Digest: "digest"},
	}}
}

func parked(f *facts) { f.ws.Status.Run.Stage, f.ws.Spec.AutoApply = api.StagePlanned, new(false) }

func violating(action api.PolicyAction) edit {
	return func(f *facts) { f.run.Status.Violations = []api.Finding{{Policy: "p", Action: action}} }
}

func TestWhatBecomesOfAPlan(t *testing.T) {
	for name, test := range map[string]struct {
		edits  []edit
		reason string
	}{
		"it applies by itself": {nil, api.ReasonApplyStarted},
		"an empty one ends the run": {
			[]edit{func(f *facts) { f.run.Status.Summary = &api.PlanSummary{} }}, api.ReasonNoChanges,
		},
		"without autoApply it waits": {[]edit{manual}, api.ReasonPlanSucceeded},
		"an Audit violation waits":   {[]edit{violating(api.ActionAudit)}, api.ReasonAuditViolation},
		"a Deny violation ends it": {
			[]edit{violating(api.ActionDeny), approved}, api.ReasonPolicyViolation,
		},
		"a policy's error ends it": {[]edit{violating(api.ActionError)}, api.ReasonPolicyViolation},
		"create-only refuses an update": {
			[]edit{func(f *facts) { f.ws.Status.Run.Policy = api.PolicyCreateOnly }}, api.ReasonChangeNotAllowed,
		},
		"observe reports it": {
			[]edit{func(f *facts) { f.ws.Status.Run.Policy = api.PolicyObserveOnly }}, api.ReasonDriftObserved,
		},
		"a revoked grant holds it":            {[]edit{ungranted}, api.ReasonAwaitingRollout},
		"an edit during the plan discards it": {[]edit{edited}, api.ReasonSuperseded},
		"a rotation during the plan does not": {[]edit{rotated}, api.ReasonApplyStarted},
		"but in a later Rollout step it does": {[]edit{follower, rotated}, api.ReasonSuperseded},
		"after a cut-off apply it waits": {
			[]edit{cutOff(true)},
			api.ReasonPlanSucceeded,
		},
		"a later step says that a set is settling": {[]edit{follower, unsettled}, api.ReasonAwaitingVariables},
		"an approval in advance does not count":    {[]edit{manual, approved}, api.ReasonPlanSucceeded},
		"its own ID releases it":                   {[]edit{parked, approved}, api.ReasonApplyStarted},
		"another ID does not": {
			[]edit{parked, annotated(api.AnnotationApproved, "r9")}, api.ReasonPlanSucceeded,
		},
		"a drift tick leaves it waiting": {[]edit{parked, strict, overdue}, api.ReasonPlanSucceeded},
		"a push leaves it waiting":       {[]edit{parked, pushed("B")}, api.ReasonPlanSucceeded},
		"discardStalePlan drops it on a push": {
			[]edit{parked, strict, pushed("B"), approved}, api.ReasonSuperseded,
		},
		"discardStalePlan drops it on a rotation": {[]edit{parked, strict, rotated, approved}, api.ReasonSuperseded},
		"a request outranks the approval": {
			[]edit{parked, approved, annotated(api.AnnotationReconcileRequest, "1")}, api.ReasonSuperseded,
		},
		"deletion discards it": {[]edit{parked, approved, deleted}, api.ReasonSuperseded},
		"a deleted Run fails it": {
			[]edit{parked, approved, func(f *facts) { f.run = nil }}, api.ReasonApplyFailed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := decide(atRestAfter(append([]edit{finishedPlan}, test.edits...)...))
			assert.Equal(t, test.reason, d.status.Reason)
		})
	}
}

func TestOnlyAKubeletsWordConfirmsThatARunnerHasEnded(t *testing.T) {
	pod := func(phase corev1.PodPhase, reason string) edit {
		return func(f *facts) {
			f.job.Pods = []corev1.Pod{{
				ObjectMeta: metav1.ObjectMeta{Name: "pod", Labels: map[string]string{api.LabelJobType: "plan"}},
				Status: corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{
					{
						Name: "plan", State: corev1.ContainerState{
							Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: reason},
						},
					},
				}},
			}}
		}
	}
	jobSays := func(message string) edit {
		return func(f *facts) {
			end := &f.job.Job.Status.Conditions[0]
			end.Reason, end.Message = batchv1.JobReasonPodFailurePolicy, message
		}
	}
	for name, test := range map[string]struct {
		edit  edit
		ended bool
		cause string
	}{
		"killed for its memory": {pod(corev1.PodFailed, "OOMKilled"), true, "ran out of memory"},
		"lost by its kubelet":   {pod(corev1.PodFailed, "ContainerStatusUnknown"), false, "vanished"},
		"gone, with the Job as witness": {
			jobSays("Container plan for pod ns/pod failed with exit code 137"), true, "exit code 137",
		},
		"another pod's exit": {
			jobSays("Container plan for pod ns/twin failed with exit code 1"), false, "exit code 1",
		},
		"gone with its Job": {func(f *facts) { f.job.Job = nil }, false, "Job was deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			status := decide(atRestAfter(finishedPlan, func(f *facts) {
				f.run.Status.Plan.Verdict = ""
			}, test.edit)).status
			assert.Equal(t, api.ReasonInterrupted, status.Reason)
			assert.Equal(t, test.ended, status.Recovery.Interrupted.Ended)
			assert.Contains(t, status.Message, test.cause)
		})
	}

	unreachable := decide(atRestAfter(finishedPlan, pod(corev1.PodRunning, ""), func(f *facts) {
		f.run.Status.Plan.Verdict, f.job.Job, f.job.Pods[0].Status.ContainerStatuses = "", nil, nil
	}))
	assert.Equal(t, api.StagePlanning, unreachable.status.Run.Stage, "nothing starts beside a pod that may be running")
}

func TestAPlanPodThatCannotStartGivesUpItsSlotInTime(t *testing.T) {
	for age, givesUp := range map[time.Duration]bool{14 * time.Minute: false, 16 * time.Minute: true} {
		d := decide(atRestAfter(finishedPlan, func(f *facts) {
			f.run.Status.Plan, f.job.Job.Status = nil, batchv1.JobStatus{StartTime: new(metav1.NewTime(noon.Add(-age)))}
			f.job.PodEvent = "exceeded quota"
		}))
		if assert.Equal(t, givesUp, d.cancel != nil, age) && givesUp {
			assert.Contains(t, *d.cancel, "exceeded quota")
		}
	}
}

func TestAPlanWhoseRunWasDeletedIsGivenUpOnlyThroughAVoidOne(t *testing.T) {
	f := atRestAfter(finishedPlan, func(f *facts) { f.run = nil })
	require.Equal(t, api.StagePlanning, decide(f).status.Run.Stage)
	require.True(t, f.currentJob().MayLaunch(f.now))
	f.run = newRun(f)
	require.True(t, f.run.Spec.Void)

	f.job.Pods = []corev1.Pod{{Status: corev1.PodStatus{Phase: corev1.PodRunning}}}
	require.Nil(t, decide(f).cancel, "an engine is at work")
	f.job.Pods[0].Status.Phase = corev1.PodFailed
	f.run.Status.Plan = &api.Report{Verdict: api.VerdictCancelled, Message: *decide(f).cancel}
	status := decide(f).status
	assert.Equal(t, api.ReasonPlanFailed, status.Reason)
	assert.Contains(t, status.Message, "The Run was deleted")
}

func TestChecksSlowDownForAModuleThatNeverConverges(t *testing.T) {
	for repeats, wait := range map[int32]time.Duration{3: 6 * time.Minute, 4: 12 * time.Minute, 40: 24 * time.Hour} {
		d := newDecider(atRestAfter())
		d.slowDrift(repeats)
		assert.Equal(t, noon.Add(wait), d.status.NextReconcileTime.Time)
	}
}

func TestDriftChecksNeverPushRealRunsOutOfTheHistory(t *testing.T) {
	var runs []api.Run
	for number := range int64(20) {
		run := api.Run{Spec: api.RunSpec{Number: number, ID: names.RunID("uid", number), Trigger: api.TriggerScheduled}}
		if run.Status.Result = api.ResultNoChanges; number < 5 {
			run.Spec.Trigger, run.Status.Result = api.TriggerRevision, api.ResultApplied
		}
		runs = append(runs, run)
	}
	var removed []int64
	for _, run := range surplusRuns(runs,
		&api.WorkspaceStatus{LastSuccess: &api.Success{RunID: names.RunID("uid", 0)}}, 3) {
		removed = append(removed, run.Spec.Number)
	}
	assert.Equal(t, []int64{17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 1}, removed)
}

func TestEachPolicyLevelAgainstEachAction(t *testing.T) {
	const applies, observes, refuses = api.ReasonApplyStarted, api.ReasonDriftObserved, api.ReasonChangeNotAllowed
	levels := []api.ChangePolicy{api.PolicyObserve, api.PolicyCreateOnly, api.PolicyApply, api.PolicyFullControl}
	for summary, want := range map[api.PlanSummary][4]string{
		{Create: 1}:  {observes, applies, applies, applies},
		{Update: 1}:  {observes, refuses, applies, applies},
		{Replace: 1}: {observes, refuses, refuses, applies},
		{Delete: 1}:  {observes, refuses, refuses, applies},
		{Invoke: 1}:  {observes, refuses, refuses, applies},
		{Forget: 1}:  {observes, refuses, refuses, applies},
	} {
		summary.HasChanges = true
		for i, level := range levels {
			f := atRestAfter(finishedPlan, func(f *facts) {
				f.run.Status.Summary, f.ws.Status.Run.Policy = &summary, level
			})
			assert.Equal(t, want[i], decide(f).status.Reason, "%s under %s", summary, level)
		}
	}
}

func TestWithoutASlotNothingStartsAndOnlyAnUrgentRunSaysSo(t *testing.T) {
	for name, test := range map[string]struct {
		edits  []edit
		stage  api.Stage
		reason string
	}{
		"a push":        {[]edit{pushed("B")}, api.StageEnded, api.ReasonQueued},
		"a drift check": {[]edit{overdue}, api.StageEnded, api.ReasonApplySucceeded},
		"an apply":      {[]edit{finishedPlan, parked, approved}, api.StagePlanned, api.ReasonQueued},
	} {
		status := decide(atRestAfter(append(test.edits, queued)...)).status
		assert.Equal(t, []any{test.stage, test.reason}, []any{status.Run.Stage, status.Reason}, name)
		assert.Equal(t, test.stage == api.StagePlanned, status.Run.Approval != nil, "%s keeps its approval", name)
	}
}

func TestAnApplyKeepsItsApprovalWhileItsLaunchIsPutOff(t *testing.T) {
	f := atRestAfter(finishedPlan, func(f *facts) {
		f.ws.Status.Run.Stage, f.ws.Status.Run.Approval = api.StageApplying, &api.Approval{}
		f.run.Spec.Apply, f.run.CreationTimestamp = &api.ApplyOrder{}, metav1.NewTime(noon.Add(-24*time.Hour))
		f.job = execution.Facts{Setback: execution.Setback{Message: "Waiting for GitHub."}}
	})
	d := decide(f)
	require.Nil(t, d.cancel)
	assert.Equal(t, []any{api.StageApplying, "Waiting for GitHub."}, []any{d.status.Run.Stage, d.status.Message})

	f.ws.Status, f.job.Setback = d.status, execution.Setback{}
	assert.True(t, f.currentJob().MayLaunch(f.now))
	assert.Equal(t, f.ws.Status, decide(f).status, "a write here would wake the function that tries again")
}
