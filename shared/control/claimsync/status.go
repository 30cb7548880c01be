package claimsync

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
	"github.com/magos-serverless/magos/shared/model/claimfile"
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
	result            claimfile.Result
	decision          decision
	refusals          []claimfile.Problem
	empty             bool
	unreadableSibling string
	inventory         string
}

func (o outcome) describe(status *api.ClaimSourceStatus) {
	problems := slices.Concat(o.refusals, o.decision.conflicts, o.result.Problems)
	errors := len(o.refusals) + len(o.decision.conflicts) + o.result.Errors()
	unpruned := o.decision.unpruned

	status.Claims, status.Workspaces, status.Inventory = int32(o.result.Claims), int32(len(o.result.Workspaces)),
		o.inventory
	status.Unpruned, status.Problems = unpruned[:min(len(unpruned), maxListed)], nil
	for _, problem := range problems[:min(len(problems), maxListed)] {
		status.Problems = append(status.Problems, api.ClaimProblem{
			Severity: problem.Severity, File: shorten(problem.At.File), Line: int32(problem.At.Line),
			Message: shorten(problem.Message),
		})
	}

	switch {
	case errors > 0:
		message := shorten(strings.TrimPrefix(problems[0].String(), ": "))
		if errors > 1 {
			message += fmt.Sprintf(" (and %d more in status.problems)", errors-1)
		}
		if len(unpruned) > 0 {
			message += "; the Workspaces in status.unpruned stay as they are until this is fixed"
		}
		status.MarkFailed(api.PhaseFailed, api.ReasonInvalidClaims, message)
	case o.empty && len(unpruned) > 0:
		status.MarkFailed(api.PhaseFailed, api.ReasonNoClaims,
			"spec.path holds no claims, so nothing was removed: restore them, "+
				"or set spec.allowEmpty to remove every Workspace")
	case o.empty:
		status.MarkFailed(api.PhaseFailed, api.ReasonNoClaims,
			"spec.path holds no .yaml or .yml file of kind "+claimfile.Kind)
	case len(unpruned) > 0:
		status.MarkFailed(api.PhaseFailed, api.ReasonInvalidClaims, fmt.Sprintf(
			"the Workspaces in status.unpruned stay until the errors in the folder of the ClaimSource %s are fixed, "+
				"since their claims may have moved there", o.unreadableSibling))
	case len(o.decision.leaving) > 0:
		leaving := o.decision.leaving
		status.MarkWaiting(api.PhaseReconciling, api.ReasonAwaitingRemoval,
			shorten("waiting for these Workspaces to go: "+strings.Join(leaving, ", ")))
	default:
		status.MarkReady(api.PhaseReady, api.ReasonSynced,
			fmt.Sprintf("claims: %d, Workspaces: %d, warnings: %d", status.Claims, status.Workspaces, len(problems)))
	}
}

func (r *syncRun) reportFetchFailure(ctx context.Context, failure error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if status := r.source.Status; status.Reason == api.ReasonFetchFailed &&
		status.ObservedGeneration == r.source.Generation {
		if ready := status.GetCondition(apis.ConditionReady); ready != nil &&
			r.env.Now().Sub(ready.LastTransitionTime.Inner.Time) < rewordAfter {
			return nil
		}
	}
	return r.writeStatus(ctx, func(status *api.ClaimSourceStatus) {
		status.MarkFailed(api.PhaseFailed, api.ReasonFetchFailed, shorten(failure.Error()))
	})
}

// writeStatus writes what edit changes, on condition that the ClaimSource is as it was last read.
func (r *syncRun) writeStatus(ctx context.Context, edit func(*api.ClaimSourceStatus)) error {
	edited := r.source.DeepCopy()
	edit(&edited.Status)
	edited.Status.ObservedGeneration = edited.Generation
	if equality.Semantic.DeepEqual(edited.Status, r.source.Status) {
		return nil
	}
	err := r.client.UpdateStatus(ctx, edited)
	if apierrors.IsNotFound(err) {
		return errSuperseded
	}
	r.source = edited
	return err
}

func shorten(text string) string {
	if len(text) > maxMessageBytes {
		text = text[:maxMessageBytes] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
