package advance

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/shorten"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// maxOutboxBytes is reached only when the notify function has been away for many runs.
	maxOutboxBytes = 256 << 10
	maxNoticeRunes = 1000
	maxFieldRunes  = 200

	maxRecordedFindings = 10
)

// tell puts in the outbox all that the decided status has and the stored one lacks.
func (d *decider) tell() {
	before, after := &d.ws.Status, &d.status
	notices := append(d.suspensionNotices(), d.confirmSecrets()...)
	notices = append(notices, d.followingNotices()...)
	switch {
	case after.CurrentRunID != before.CurrentRunID:
		notices = append(notices, d.startNotices()...)
	case before.Run.Open():
		notices = append(notices, d.runNotices()...)
	}
	if notices = slices.Concat(notices, d.faultNotices(), d.removalNotices()); len(notices) == 0 {
		return
	}
	box := &after.Outbox
	if !before.Run.Open() {
		box.Notices = slices.DeleteFunc(box.Notices, isRoutine) // record has seen to them.
	}
	for _, notice := range notices {
		box.Count++
		notice.Number, notice.Time = box.Count, metav1.NewTime(d.now)
		// Queues go by the time, and replicas' clocks differ.
		if last := before.LastReconcileTime; last != nil && last.After(d.now) {
			notice.Time = *last
		}
		if count := len(box.Notices); count > 0 && box.Notices[count-1].Time.After(notice.Time.Time) {
			notice.Time = box.Notices[count-1].Time
		}
		box.Notices = append(box.Notices, notice)
	}
	if slices.ContainsFunc(notices, func(notice api.Notice) bool { return !notice.Routine }) {
		makePending(box)
	}
	bound(box)
}

func isRoutine(notice api.Notice) bool { return notice.Routine }

func makePending(box *api.Outbox) {
	for i := range box.Notices {
		box.Notices[i].Routine = false
	}
}

// bound gives up the oldest events first, and a Record only when nothing else is left.
func bound(box *api.Outbox) {
	for len(box.Notices) > 4 { // A few always fit.
		if text, _ := json.Marshal(box); len(text) <= maxOutboxBytes {
			return
		}
		at := max(0, slices.IndexFunc(box.Notices, func(notice api.Notice) bool { return notice.Action == "" }))
		box.Notices, box.Lost = slices.Delete(box.Notices, at, at+1), box.Lost+1
	}
}

// workspaceNotice is about no run.
func workspaceNotice(ws *api.Workspace, eventType string, action api.Action, message string) api.Notice {
	id := fmt.Sprintf("g%d-%.10s", ws.Generation, shorthash.Of(string(ws.UID)))
	return api.Notice{Type: eventType, Record: api.Record{ID: id, Action: action, Message: message}}
}

func (d *decider) suspensionNotices() []api.Notice {
	suspend, told := d.ws.Spec.Suspend, d.status.Outbox.Suspended
	if d.status.Outbox.Suspended = suspend; suspend == told {
		return nil
	}
	notice := workspaceNotice(d.ws, events.TypeResumed, api.ActionResumption, "Runs may start again.")
	if suspend {
		notice = workspaceNotice(d.ws, events.TypeSuspended, api.ActionSuspension, "Nothing new starts.")
	}
	notice.By = d.signer(api.AnnotationSuspend, strconv.FormatBool(suspend))
	return []api.Notice{notice}
}

// faultNotices tells of a fault that keeps runs from starting, and that no run can therefore report.
func (d *decider) faultNotices() []api.Notice {
	status, box := &d.status, &d.status.Outbox
	stillFailing := status.Reason == box.Failing && !d.ws.Status.IsReady() // A fault may pass without a run.
	if !d.showsFault || status.Reason == d.ws.Status.Reason || stillFailing {
		return nil
	}
	notice := workspaceNotice(d.ws, events.TypeFailed, "", cut(status.Message, maxNoticeRunes))
	notice.ID += fmt.Sprint("-", box.Count) // One generation may fail more than once.
	notice.Phase, notice.Reason, box.Failing = status.Phase, status.Reason, status.Reason
	return []api.Notice{notice}
}

// runNotice describes the run as it is now.
func (d *decider) runNotice(eventType string, action api.Action) api.Notice {
	status, progress := &d.status, d.status.Run
	notice := api.Notice{
		Type: eventType, Trigger: status.CurrentRunTrigger, Phase: status.Phase, Reason: status.Reason,
		Record: api.Record{
			ID: status.CurrentRunID, Action: action, Commit: cut(progress.Commit, maxFieldRunes),
			PlanDigest: cut(progress.PlanDigest, maxFieldRunes), Message: cut(status.Message, maxNoticeRunes),
		},
	}
	if operation := progress.Operation; operation != nil {
		notice.Operation, notice.RequestedBy = operation.Describe(), operation.Spec.RequestedBy
		if outcome := progress.Outcome; outcome != nil {
			notice.Message = cut(outcome.Message, maxNoticeRunes) // The status may show the last full run's.
		}
	}
	if progress.Unmerged.GetFiles() != nil {
		notice.PullRequest = progress.Unmerged.URL
	} else if progress.Approval != nil {
		notice.PullRequest = progress.Approval.PullRequest
	}
	if d.run == nil || d.run.Spec.ID != status.CurrentRunID {
		return notice
	}
	found := d.run.Status.DeepCopy()
	notice.Subject, notice.Author = cut(found.Subject, maxFieldRunes), cut(found.Author, maxFieldRunes)
	if notice.Summary = found.Summary; found.Summary != nil {
		notice.Summary.Digest = cut(found.Summary.Digest, maxFieldRunes)
	}
	if notice.Cost = found.Cost(); notice.Cost != nil {
		notice.Cost.Check, notice.Cost.Project = cut(notice.Cost.Check, maxFieldRunes), ""
	}
	notice.Drift = firstOf(found.Drift, api.MaxDrifted)
	if action != "" {
		notice.Changes, notice.MoreChanges = firstOf(found.Changes, api.MaxChanges), found.MoreChanges
		notice.Findings = recordedFindings(status.PolicyViolations)
	}
	return notice
}

func recordedFindings(findings []api.Finding) (recorded []api.Finding) {
	gravestFirst := slices.SortedStableFunc(slices.Values(findings), api.ByGravity)
	for _, f := range gravestFirst[:min(len(findings), maxRecordedFindings)] {
		for _, text := range []*string{&f.Policy, &f.Rule, &f.Resource, &f.File, &f.Message} {
			*text = cut(*text, maxFieldRunes)
		}
		recorded = append(recorded, f)
	}
	return recorded
}

// firstOf bounds a list that a runner reported.
func firstOf(texts []string, count int) (first []string) {
	for _, text := range texts[:min(len(texts), count)] {
		first = append(first, cut(text, 2*maxFieldRunes))
	}
	return first
}

// cut bounds what a runner reported.
func cut(text string, runes int) string { return shorten.ToRunes(text, runes, "") }

func (d *decider) startNotices() (notices []api.Notice) {
	requests := d.status.Run.Requests.ByAnnotation()
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		if value := *requests[key]; value != "" {
			notice := d.runNotice(events.TypeRunRequested, api.Action(path.Base(key)))
			notice.By, notice.Message = d.signer(key, value), cut(key+"="+value, maxFieldRunes)
			notices = append(notices, notice)
		}
	}
	if d.status.Run.Operation != nil {
		notice := d.runNotice(events.TypeRunRequested, api.ActionOperation)
		notice.By, notice.Message = notice.RequestedBy, notice.Operation
		notices = append(notices, notice)
	}
	started := d.runNotice(events.TypeRunStarted, "")
	started.Routine = d.status.CurrentRunTrigger == api.TriggerScheduled
	return append(notices, started)
}

func (d *decider) runNotices() (notices []api.Notice) {
	before, progress, box := d.ws.Status.Run, d.status.Run, &d.status.Outbox
	// A check that ends with its plan has troubled nobody, unless what it found is news.
	endedCheck := d.status.CurrentRunTrigger == api.TriggerScheduled && before.Stage == api.StagePlanning &&
		!progress.Open()
	if before.Stage == api.StagePlanning && progress.Stage != api.StagePlanning && d.foundDrift() {
		drift := d.runNotice(events.TypeDriftFound, "")
		drift.Changes = firstOf(d.run.Status.Changes, api.MaxDrifted)
		// Values are left out, since one that an autoscaler moves would be news at every check.
		digest := shorthash.Of(append([]string{d.run.Status.Summary.String()}, d.run.Status.Changes...)...)
		drift.Repeat = box.Drifting && box.DriftDigest == digest
		drift.Routine, box.Drifting, box.DriftDigest = drift.Repeat && endedCheck, true, digest
		notices = append(notices, drift)
	}
	if !d.ws.Status.AwaitingApproval.IsAnnounced() && d.status.AwaitingApproval.IsAnnounced() {
		notices = append(notices, d.runNotice(events.TypeRunAwaitingApproval, ""))
	}
	if before.Approval == nil && progress.Approval != nil {
		approval := d.runNotice(events.TypeRunApproved, api.ActionApproval)
		approval.By = progress.Approval.Approver
		notices = append(notices, approval)
	}
	if !before.WasFrozen && progress.WasFrozen {
		notices = append(notices, d.runNotice(events.TypeRunFrozen, ""))
	}
	if before.OverriddenBy != progress.OverriddenBy {
		override := d.runNotice(events.TypeRunOverridden, api.ActionOverride)
		override.By, override.Message = progress.OverriddenBy, cut(d.rules.frozen.String(), maxNoticeRunes)
		notices = append(notices, override)
	}
	if progress.Open() {
		return notices
	}
	closing := d.closingNotice()
	isNews := closing.Recovered || closing.Type == events.TypeRunRejected ||
		(closing.Type == events.TypeRunFailed && !closing.Repeat)
	closing.Routine = endedCheck && !isNews
	if progress.IsOvertakenProbe() { // It may have no Job, whose deletion is the receipt for routine notices.
		closing.Routine, closing.SinkOnly = false, true
	}
	return append(notices, closing)
}

// listChanges gives a run's last Record all its changes. An apply that failed has only those that it made, if known.
func (d *decider) listChanges(record *api.Record) {
	found := d.run.Status.DeepCopy()
	list := found.Planned()
	if d.ws.Status.Run.Stage == api.StageApplying && record.Result == api.ResultFailed {
		if found.Apply == nil || found.Apply.Pod == "" {
			list, record.ChangesMade = api.ChangeList{}, true
		} else if found.Made != nil {
			list, record.ChangesMade = *found.Made, true
		}
	}
	record.Changes, record.MoreChanges = firstOf(list.First, api.MaxChanges), list.More
	if len(list.Packed) <= api.MaxPackedBytes {
		record.PackedChanges = list.Packed
	}
}

func (d *decider) foundDrift() bool {
	return d.status.CurrentRunTrigger == api.TriggerScheduled && d.run != nil && d.run.Status.Summary != nil &&
		d.run.Status.Summary.HasChanges
}

func (d *decider) closingNotice() api.Notice {
	progress, outcome, box := d.status.Run, d.status.Run.Outcome, &d.status.Outbox
	eventType := events.Closing[outcome.Result]
	if progress.Contested != nil {
		eventType = events.TypeRunFailed
	}
	failure := outcome.Reason
	if outcome.Result == api.ResultDenied && d.run != nil && d.run.Status.Summary != nil {
		failure += "/" + shorthash.Of(d.run.Status.Summary.Digest, outcome.Message)
	}
	repeat := eventType == events.TypeRunFailed && box.Failing == failure && routine(d.status.CurrentRunTrigger)
	var action api.Action
	switch applying := d.ws.Status.Run.Stage == api.StageApplying; {
	case outcome.Result == api.ResultRejected:
		action = api.ActionRejection
	case outcome.Result == api.ResultDenied && (!repeat || applying):
		action = api.ActionDenial
	case applying && progress.Work() == api.RunDestroy:
		action = api.ActionDestroy
	case applying:
		action = api.ActionApply
	}
	notice := d.runNotice(eventType, action)
	notice.Result, notice.Reason, notice.Repeat = outcome.Result, outcome.Reason, repeat
	if outcome.Result == api.ResultFailed {
		notice.Partial = cut(d.partialApply(), maxNoticeRunes)
	}
	if action != "" && d.run != nil {
		d.listChanges(&notice.Record)
	}
	notice.By, notice.Approved = outcome.Reviewer, progress.Approval != nil && outcome.Result != api.ResultRejected
	switch {
	case progress.Operation != nil: // It says nothing of whether full runs fail.
	case eventType == events.TypeRunFailed:
		box.Failing = failure
	case outcome.Result.Succeeded():
		notice.Recovered, box.Failing = box.Failing != "", ""
		if outcome.Result != api.ResultObserved {
			box.Drifting, box.DriftDigest = false, ""
		}
	}
	return notice
}
