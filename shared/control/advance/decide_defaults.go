package advance

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

// noteInherited keeps in the status what the stages that read no Project need, and what only the functions can know.
// A new period comes to many Workspaces at once, so their next checks are spread over it.
func (d *decider) noteInherited() {
	if d.desired == nil || d.wantsDestroy() {
		return
	}
	before := d.status.Inherited.Sync
	d.status.Inherited = *d.desired.Inherited.DeepCopy()
	hasNewSync := !equality.Semantic.DeepEqual(before, d.status.Inherited.Sync)
	if schedule := d.cadence().String(); hasNewSync && d.status.Run != nil && schedule != d.status.Schedule {
		d.status.Schedule = schedule
		d.postponeDrift()
	}
}

// sync is the Workspace's with the defaults filled in. It may be nil.
func (s situation) sync() *api.Sync {
	return cmp.Or((*api.Sync)(s.current.Inherited.Sync), s.ws.Spec.Sync)
}

// defaultsChanged is since the current run started.
func (s situation) defaultsChanged() bool {
	return s.desired.Inputs.Defaults != s.current.Run.Inputs.Defaults
}

// podsChanged includes what cannot change a plan, such as resources that no node has. An apply keeps its plan's.
func (s situation) podsChanged() bool {
	return s.run != nil && s.current.Run.Stage == api.StagePlanning &&
		!inputs.SamePods(&s.run.Spec.WorkspaceSpec, &s.desired.Config.WorkspaceSpec)
}
