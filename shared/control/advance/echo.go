package advance

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// AwaitsOnlyItsJob reports that a Workspace, as an event or a list showed it, has a Job that shows no trouble, and
// nothing else to attend to. The Job's own events, or the tick, bring the next move, so the echoes of the writes that
// started it, and changes to its inputs, cost no read.
func (a *Advancer) AwaitsOnlyItsJob(snapshot *api.Workspace) bool {
	d, status := newDecider(a.newFacts(snapshot)), &snapshot.Status
	untroubled := status.Reason == api.ReasonPlanStarted || status.Reason == api.ReasonApplyStarted
	wasEdited := d.deleting() || status.ObservedGeneration != snapshot.Generation
	// A probe makes way for any change.
	if !status.Run.HasJob() || status.Run.IsProbe() || !untroubled || wasEdited {
		return false
	}
	hasRequests := d.requests().Any() || len(d.newlyConfirmed(status)) > 0 || d.isRejected()
	showsItsAnnotations := d.cadence().String() == status.Schedule && slices.Equal(d.warnings(), status.Warnings)
	return !hasRequests && showsItsAnnotations && kube.MetadataPatch(snapshot, d.tidyMetadata) == nil
}
