package advance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"k8s.io/apimachinery/pkg/api/equality"
)

// probeWouldDo reports a drift check whose order would be that of the last success, and after which nothing would have
// to be recorded if it found what that run did.
func (s situation) probeWouldDo(next *api.RunProgress) bool {
	basis, status := s.basis, s.current
	if basis == nil || basis.Spec.OwnerUID != s.ws.UID || basis.Spec.Kind != api.RunReconcile ||
		next.Unmerged != nil {
		return false
	}
	same := equality.Semantic.DeepEqual
	level, _ := logLevel(s.ws) // Whoever asks for the engine's log wants it kept.
	isSettled := leftNothingToDo(basis.Status.Result) && leftNothingToDo(status.LastFullRun.GetRun().Result()) &&
		!status.LastSuccess.Unapplied && same(status.Recovery, api.Recovery{})
	knowsNoMore := same(status.State, basis.Status.State) && same(status.Secrets, basis.Status.Secrets) &&
		cmp.Or(next.Commit, status.LastSuccess.CheckedCommit) == basis.Status.Commit
	return level == "" && isSettled && knowsNoMore && same(next.Inputs, basis.Spec.Inputs) &&
		orderText(s.desired.Config, s.checks.policies) == orderText(basis.Spec.RunConfig, basis.Spec.Policies)
}

func leftNothingToDo(result api.Result) bool {
	return result == api.ResultApplied || result == api.ResultNoChanges
}

// orderText leaves out the evidence that a run starts with, since the basis has itself added to that, and all that
// comes after a plan with changes.
func orderText(config api.RunConfig, policies []api.Policy) string {
	config.Rotations, config.RotationVariables, config.CostLimits = nil, nil, nil
	config.Steps = slices.DeleteFunc(slices.Clone(config.Steps),
		func(step api.RunStep) bool { return step.When != api.BeforeInit })
	// Decoding it again puts the keys of embedded JSON in order. All of it came from JSON.
	var plain any
	text, _ := json.Marshal(api.RunSpec{RunConfig: config, Policies: policies})
	_ = json.Unmarshal(text, &plain)
	text, _ = json.Marshal(plain)
	return string(text)
}

// duringProbe ends a check whose probe found nothing, and has any other go on as a real run with the same ID.
func (d *decider) duringProbe() {
	job := d.currentJob()
	switch finding, seen := job.ProbeFinding(d.now), job.Observe(d.now); {
	case d.deleting() || d.anotherRunIsWanted():
		d.overtakeProbe()
	case finding == runprotocol.FoundNothing:
		d.endProbe()
	case finding != "":
		d.runInEarnest(finding)
	case seen.State == execution.Stuck && d.podsChanged():
		d.runInEarnest(runprotocol.FoundNoWayToStart)
	case seen.State == execution.Stuck:
		d.status.MarkWaiting(d.status.Phase, seen.Reason, seen.Message)
	default:
		d.showJob()
	}
}

// anotherRunIsWanted asks what would start if the probe were gone.
func (s situation) anotherRunIsWanted() bool {
	without := newDecider(s.facts)
	without.overtakeProbe()
	trigger := without.trigger()
	return trigger != "" && trigger != api.TriggerScheduled
}

// overtakeProbe leaves the last full run standing, since the probe has tried nothing.
func (d *decider) overtakeProbe() {
	d.closeRun(api.ResultDiscarded, api.ReasonSuperseded,
		fmt.Sprintf("Drift check %s made way for a change.", d.status.CurrentRunID))
	d.setDrift(d.now) // What overtakes it may be no check, as an Operation is not.
	d.showLastOutcome()
}

// endProbe judges the answer as any plan's report. Whatever else than no changes comes of that, such as another owner
// of the state, is for a real run to find, which leaves a Run to look at.
func (d *decider) endProbe() {
	before := decision{status: *d.status.DeepCopy()}
	if d.reported(d.report()); d.status.Run.Result() != api.ResultNoChanges {
		d.decision = before
		d.runInEarnest(runprotocol.FoundWork)
	}
}

func (d *decider) runInEarnest(finding runprotocol.Finding) {
	d.status.Run.Probe.Finding = string(finding)
	d.showJob()
}
