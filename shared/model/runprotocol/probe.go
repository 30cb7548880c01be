package runprotocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// A probe repeats the plan of its basis, the Run of the last success, and says whether all is as that run left it.

// Finding is a probe's word. It is one of a fixed few, so that nothing of a module reaches a status unmasked.
type Finding string

// Findings. Each but the first leads to a real run.
const (
	FoundNothing      Finding = "nothing"
	FoundChanges      Finding = "the plan has changes"
	FoundNewSource    Finding = "the commit, or what the module reads of it, has changed"
	FoundNewState     Finding = "the state has been written since the last run"
	FoundNewVerdicts  Finding = "the policies judge the plan otherwise"
	FoundNewTools     Finding = "it used other providers or programs"
	FoundWork         Finding = "there is something to record"
	FoundFault        Finding = "its plan failed"
	FoundNoAnswer     Finding = "it gave no answer that can be read"
	FoundNoWayToStart Finding = "it could not start"
)

var findings = []Finding{
	FoundNothing, FoundChanges, FoundNewSource, FoundNewState, FoundNewVerdicts, FoundNewTools, FoundWork, FoundFault,
}

// ErrMustWrite stops a probe where a real run would write.
var ErrMustWrite = errors.New("a probe writes nothing")

// ProbeOrder is the Run that the Workspace's open probe would have. The functions and the runner each make it.
func ProbeOrder(ws *api.Workspace, basis *api.Run) *api.Run {
	order := OrderOf(ws)
	order.Spec.RunConfig, order.Spec.Policies = basis.Spec.RunConfig, basis.Spec.Policies
	order.Spec.Basis = &api.Basis{Name: basis.Name, UID: basis.UID, ID: basis.Spec.ID}
	if began := ws.Status.LastReconcileTime; began != nil {
		order.CreationTimestamp = *began
	}
	order.Spec.Reviewable = false // It saves no plan that a review could release.
	return order.DeepCopy()
}

// OpenProbe is Reserve for a probe. Two pods of one probe would do no harm, so nothing is reserved.
func OpenProbe(
	ctx context.Context, client kube.Reader, namespace, basisName, runID string,
) (order, basis *api.Run, _ error) {
	basis, ws := &api.Run{}, &api.Workspace{}
	if err := client.Get(ctx, namespace, basisName, basis); err != nil {
		return nil, nil, fmt.Errorf("read the Run that the probe repeats: %w", err)
	}
	if err := client.Get(ctx, namespace, basis.Spec.Workspace, ws); err != nil {
		return nil, nil, fmt.Errorf("read the Workspace: %w", err)
	}
	if ws.Status.CurrentRunID != runID || !ws.Status.Run.IsProbing() {
		return nil, nil, fmt.Errorf("%w: the Workspace has moved on from this probe", ErrNotOurs)
	}
	return ProbeOrder(ws, basis), basis, nil
}

// Answer is a probe's termination message.
type Answer struct {
	RunID   string  `json:"runID"`
	Finding Finding `json:"finding"`
	// Sources say how it got each tool of its order's footprint.
	Sources []api.ToolSource `json:"sources,omitempty"`
}

// AnswerOf compares what a probe has gathered in its order's status with what its basis reported.
func AnswerOf(order, basis *api.Run, failure error) Answer {
	answer := Answer{RunID: order.Spec.ID, Finding: findingOf(order, &basis.Status, failure)}
	if answer.Finding == FoundNothing {
		for _, used := range order.Status.Footprint.Tools {
			answer.Sources = append(answer.Sources, used.From)
		}
	}
	return answer
}

func findingOf(order *api.Run, before *api.RunStatus, failure error) Finding {
	found, same := &order.Status, equality.Semantic.DeepEqual
	sameTool := func(a, b api.UsedTool) bool { return a.Tool == b.Tool }
	switch {
	case errors.Is(failure, ErrMustWrite):
		return FoundWork
	case failure != nil || found.Summary == nil:
		return FoundFault
	case found.Summary.HasChanges:
		return FoundChanges
	case !same(sourceOf(found), sourceOf(before)):
		return FoundNewSource
	case !same(found.State, before.State):
		return FoundNewState
	case !same(found.Violations, api.FindingsFrom(api.FromPolicy, before.Violations)):
		return FoundNewVerdicts
	case !slices.EqualFunc(found.Footprint.Tools, order.Spec.Footprint.Tools, sameTool):
		return FoundNewTools
	case !same(recordsOf(found), recordsOf(before)):
		return FoundWork
	default:
		return FoundNothing
	}
}

func sourceOf(status *api.RunStatus) api.RunStatus {
	return api.RunStatus{
		Commit: status.Commit, Tree: status.Tree, Watch: status.Watch, DefaultRef: status.DefaultRef,
		Dependencies: status.Dependencies, StateReads: status.StateReads,
	}
}

func recordsOf(status *api.RunStatus) api.RunStatus {
	return api.RunStatus{
		Outputs: status.Outputs, Secrets: status.Secrets, Warnings: status.Warnings, Summary: checksOf(status),
	}
}

// checksOf is what a plan without changes has in its summary that a person should hear of when it changes.
func checksOf(status *api.RunStatus) *api.PlanSummary {
	if status.Summary == nil {
		return &api.PlanSummary{}
	}
	return &api.PlanSummary{FailedChecks: status.Summary.FailedChecks}
}

func (a Answer) String() string {
	text, _ := json.Marshal(a) // Strings always encode.
	return string(text)
}

// ReadAnswer believes only a whole answer to this order, from a runner that ended well.
func ReadAnswer(order *api.Run, ended *corev1.ContainerStateTerminated) (answer Answer) {
	isWhole := ended.ExitCode == 0 && json.Unmarshal([]byte(ended.Message), &answer) == nil &&
		answer.RunID == order.Spec.ID && slices.Contains(findings, answer.Finding)
	isUnknown := func(source api.ToolSource) bool {
		used := api.UsedTool{From: source}
		return source != api.FromPackage && !used.LacksPackage() && !used.WasDownloaded()
	}
	namesItsTools := len(answer.Sources) == len(order.Spec.Footprint.Tools) &&
		!slices.ContainsFunc(answer.Sources, isUnknown)
	if !isWhole || (answer.Finding == FoundNothing && !namesItsTools) {
		return Answer{Finding: FoundNoAnswer}
	}
	return answer
}

// Status is what a real run would have reported in place of a probe that found nothing.
func (a Answer) Status(order, basis *api.Run) api.RunStatus {
	before := basis.Status.DeepCopy()
	status := sourceOf(before)
	status.Subject, status.Author, status.Summary = before.Subject, before.Author, checksOf(before)
	status.State, status.Violations = before.State, api.FindingsFrom(api.FromPolicy, before.Violations)
	status.ChecksSkipped = true
	status.Outputs, status.Secrets, status.Warnings = before.Outputs, before.Secrets, before.Warnings
	status.Footprint = *order.Spec.Footprint.DeepCopy()
	for index, source := range a.Sources {
		status.Footprint.Tools[index].From = source
	}
	return status
}
