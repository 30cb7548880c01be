package advance

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/rollout"
)

const suspendedMessage = "Suspended. Set spec.suspend to false to resume."

type need int

const (
	needNothing need = iota
	needDesire
	needClearance
)

// decision is the next step. Unless it needs more facts or a cancellation, status is the status to commit.
type decision struct {
	need need
	// cancel claims the current phase on the Run, so that no runner can. It comes before any commit that gives up on a Job.
	cancel *api.Report

	status api.WorkspaceStatus
	// revision replaces the detected-revision annotation before the commit.
	revision string
	// release ends the deletion.
	release bool
}

// decider builds one decision. It does no I/O and leaves the facts as they are.
type decider struct {
	*facts
	decision
}

func decide(f *facts) decision {
	d := &decider{facts: f, decision: decision{status: *f.ws.Status.DeepCopy()}}
	d.followSchedule()
	switch progress := d.status.Run; {
	case progress.HasJob():
		d.duringJob()
	case progress.Open():
		d.withSavedPlan()
	case f.deleting():
		d.whileDeleting()
	default:
		d.whileIdle()
	}
	if f.deleting() {
		d.status.Phase = api.PhaseDeleting
	}
	d.status.Warnings = d.warnings()
	return d.decision
}

// lacks asks for the given facts, and those before them, when they have not been gathered.
func (d *decider) lacks(wanted need) bool {
	switch {
	case d.desire == nil:
		d.need = needDesire
	case wanted == needClearance && d.clearance == nil:
		d.need = needClearance
	}
	return d.need != needNothing
}

func (d *decider) show(phase api.Phase, block inputs.Block) {
	if block.Fault {
		d.status.MarkFailed(api.PhaseFailed, block.Reason, block.Message)
	} else {
		d.status.MarkWaiting(phase, block.Reason, block.Message)
	}
}

// granted is the grant as it should be. Outside a Rollout it follows from the Project alone, so the step need not
// wait for the project function to write it.
func (f *facts) granted() bool {
	project := f.desire.project
	return project != nil && project.DeletionTimestamp == nil && (f.desire.rollout == nil || f.annotation(api.AnnotationExecutionAllowed) == "true")
}

// held is why no Job may start, whatever the inputs. A destroy needs no grant, as its Project is often deleted with it.
func (d *decider) held() *inputs.Block {
	if d.ws.Spec.Suspend {
		return &inputs.Block{Reason: api.ReasonSuspended, Message: suspendedMessage}
	}
	if d.deleting() || d.granted() {
		return nil
	}
	block := &inputs.Block{Reason: api.ReasonAwaitingRollout}
	project := d.ws.Spec.ProjectRef.Name
	if d.desire.project == nil || d.desire.project.DeletionTimestamp != nil {
		block.Message = fmt.Sprintf("Project %s does not exist. Create it, or fix projectRef.", project)
	} else if steps, err := rollout.StepsOf(d.desire.rollout); err == nil && steps.Of(d.ws) < 0 {
		block.Message = unselectedMessage(d.desire.rollout)
	} else {
		block.Message = fmt.Sprintf("Waiting for the earlier steps of Rollout %s.", project)
	}
	return block
}

// uncleared is what the clearance holds against any Job.
func (d *decider) uncleared() *inputs.Block {
	switch c := d.clearance; {
	case c.barred != "":
		return &inputs.Block{Reason: api.ReasonAwaitingRollout, Message: c.barred}
	case c.consumer != "":
		return &inputs.Block{Reason: api.ReasonAwaitingConsumers,
			Message: fmt.Sprintf("Waiting for %s, which uses this Workspace's outputs, to be destroyed first.", c.consumer)}
	default:
		return nil
	}
}

// pendingRequests are the one-shot annotations that no run has answered yet.
func pendingRequests(ws *api.Workspace, status *api.WorkspaceStatus) api.Requests {
	var answered api.Requests
	if status.Run != nil {
		answered = status.Run.Requests
	}
	fresh := func(key, answered string) string {
		if value := ws.Annotations[key]; value != answered {
			return value
		}
		return ""
	}
	pending := api.Requests{
		Reconcile: fresh(api.AnnotationReconcileRequest, answered.Reconcile),
		Unlock:    fresh(api.AnnotationUnlock, answered.Unlock),
	}
	if hold := status.Recovery.Hold; hold != nil {
		if hold.Rescued != nil && fresh(api.AnnotationRestoreState, answered.RestoreState) == hold.RunID {
			pending.RestoreState = hold.RunID
		} else if fresh(api.AnnotationAcceptState, answered.AcceptState) == hold.RunID {
			pending.AcceptState = hold.RunID
		}
	}
	return pending
}

// newRevision is a detected commit that the latest run has not tried.
func (d *decider) newRevision() string {
	detected := d.annotation(api.AnnotationDetectedRevision)
	if last := d.status.Run; d.deleting() || d.ws.Spec.Source.RepoURL == "" ||
		(last != nil && (detected == last.Commit || detected == last.DetectedRevision)) || revisionApplied(&d.status, detected) {
		return ""
	}
	return detected
}

func revisionApplied(status *api.WorkspaceStatus, commit string) bool {
	return status.Run.Result().Succeeded() && status.LastSuccess != nil &&
		(commit == status.LastSuccess.Commit || commit == status.LastSuccess.CheckedCommit)
}

var logLevels = []string{"TRACE", "DEBUG", "INFO", "WARN", "ERROR"}

func logLevel(ws *api.Workspace) (level, warning string) {
	text := ws.Annotations[api.AnnotationLogLevel]
	if level = strings.ToUpper(strings.TrimSpace(text)); level == "" || slices.Contains(logLevels, level) {
		return level, ""
	}
	return "", fmt.Sprintf("Ignoring %s: %.40q is not one of %s.", api.AnnotationLogLevel, text, strings.Join(logLevels, ", "))
}

func (d *decider) warnings() []string {
	_, driftWarning := driftCadence(d.ws, d.settings)
	_, pollWarning := PollInterval(d.ws)
	_, levelWarning := logLevel(d.ws)
	warnings := []string{driftWarning, pollWarning, levelWarning}
	if success := d.status.LastSuccess; success != nil && success.Repeats >= convergenceLimit {
		warnings = append(warnings, "NotConverging: every drift check finds changes to apply, so checks are slowed. "+
			"Look for timestamp(), uuid(), or another system that changes the same resources.")
	}
	if d.status.Run != nil {
		warnings = append(warnings, d.status.Run.Warnings...)
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}
