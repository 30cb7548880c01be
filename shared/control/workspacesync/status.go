package workspacesync

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"knative.dev/pkg/apis"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const (
	maxListed       = 50
	maxMessageBytes = 1024
	// rewordAfter paces the rewording of a fetch failure. Its text may differ each time, and each write wakes the
	// function.
	rewordAfter = time.Minute
)

// outcome is how a sync ended.
type outcome struct {
	result            rendering.Result
	decision          decision
	refusals, doubts  []rendering.Problem
	notAdopted        []rendering.Problem
	empty             bool
	unreadableSibling string
	inventory         string
}

func (o outcome) describe(source *Source) {
	status, words, unpruned := source.Status, source.words(), o.decision.unpruned
	problems := slices.Concat(o.refusals, o.doubts, o.notAdopted, o.decision.conflicts, o.result.Problems)
	errors := rendering.Result{Problems: problems}.Errors()
	source.count(o.result)
	status.Workspaces, status.Inventory = int32(len(o.result.Workspaces)), o.inventory
	status.Unpruned, status.Problems = unpruned[:min(len(unpruned), maxListed)], nil
	status.Removed = o.decision.removed[:min(len(o.decision.removed), maxListed)]
	for _, problem := range problems[:min(len(problems), maxListed)] {
		status.Problems = append(status.Problems, api.FileProblem{
			Severity: problem.Severity, File: forStatus(problem.At.File), Line: int32(problem.At.Line),
			Message: forStatus(problem.Message),
		})
	}

	switch {
	case errors > 0:
		message := forStatus(strings.TrimPrefix(problems[0].String(), ": "))
		if errors > 1 {
			message += fmt.Sprintf(" (and %d more in status.problems)", errors-1)
		}
		if len(unpruned) > 0 {
			message += "; the Workspaces in status.unpruned stay as they are until this is fixed"
		}
		reason := words.invalidReason
		if errors == len(o.notAdopted) {
			reason = api.ReasonNotAdopted
		}
		status.MarkFailed(api.PhaseFailed, reason, message)
	case o.empty && len(unpruned) > 0:
		status.MarkFailed(api.PhaseFailed, words.emptyReason,
			words.nothingFound+", so nothing was removed: restore the files, "+
				"or set spec.allowEmpty to remove every Workspace")
	case o.empty:
		status.MarkFailed(api.PhaseFailed, words.emptyReason, words.nothingFound)
	case len(unpruned) > 0 && o.unreadableSibling == "":
		status.MarkFailed(api.PhaseFailed, words.invalidReason, "the Workspaces in status.unpruned stay as they are, "+
			"because their folders are now skipped: see why in status.problems, or delete them")
	case len(unpruned) > 0:
		status.MarkFailed(api.PhaseFailed, api.ReasonInvalidClaims, fmt.Sprintf(
			"the Workspaces in status.unpruned stay until the errors in the folder of the ClaimSource %s are fixed, "+
				"since their claims may have moved there", o.unreadableSibling))
	case len(o.decision.leaving) > 0:
		leaving := o.decision.leaving
		status.MarkWaiting(api.PhaseReconciling, api.ReasonAwaitingRemoval,
			forStatus("waiting for these Workspaces to go: "+strings.Join(leaving, ", ")))
	default:
		message := fmt.Sprintf("Workspaces: %d, warnings and skipped folders: %d", status.Workspaces, len(problems))
		if removed := o.decision.removed; len(removed) > 0 {
			message += ", removed and left standing: " + strings.Join(removed, ", ")
		}
		status.MarkReady(api.PhaseReady, api.ReasonSynced, forStatus(message))
	}
}

func (r *syncRun) reportFetchFailure(ctx context.Context, failure error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if status := r.source.Status; status.Reason == api.ReasonFetchFailed &&
		status.ObservedGeneration == r.source.GetGeneration() {
		if ready := status.GetCondition(apis.ConditionReady); ready != nil &&
			r.env.Now().Sub(ready.LastTransitionTime.Inner.Time) < rewordAfter {
			return nil
		}
	}
	return r.writeStatus(ctx, func(source *Source) {
		source.Status.MarkFailed(api.PhaseFailed, api.ReasonFetchFailed, forStatus(failure.Error()))
	})
}

// writeStatus writes what edit changes, on condition that the source is as it was last read.
func (r *syncRun) writeStatus(ctx context.Context, edit func(*Source)) error {
	edited := sourceOf(r.source.DeepCopyObject().(kube.Object))
	edit(edited)
	edited.Status.ObservedGeneration = edited.GetGeneration()
	if equality.Semantic.DeepEqual(edited.Object, r.source.Object) {
		return nil
	}
	err := r.client.UpdateStatus(ctx, edited.Object)
	if apierrors.IsNotFound(err) {
		return errSuperseded
	}
	r.source = edited
	return err
}

func forStatus(text string) string { return shorten.ToBytes(text, maxMessageBytes, shorten.Ellipsis) }
