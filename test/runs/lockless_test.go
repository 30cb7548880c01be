package runs_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAPlanThatMayOnlyReadTakesNoLock(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		b := f.useBackend()
		b.state, b.lock = []byte(emptyState), fmt.Appendf(nil, `{"ID": %q, "Who": "someone@laptop"}`, foreignLock)
		f.inline(oneResource)
		f.spec.Policy = api.PolicyObserve
		f.start()
		f.endedAs(1, api.ResultObserved)

		t.Log("a plan with its own account leaves the lock to the apply, which also releases it on request")
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("reader")})
		f.edit(func(spec *api.WorkspaceSpec) {
			spec.Policy, spec.Plan = api.PolicyFullControl, &api.JobSettings{ServiceAccountName: "reader"}
		})
		f.approve(f.parked()) // It found no resources while it observed.
		locked := f.endedAs(2, api.ResultFailed)
		assert.Equal(t, api.VerdictSucceeded, locked.Status.Plan.Verdict)
		assert.Equal(t, api.ReasonStateLocked, locked.Status.Reason)
		f.annotate(api.AnnotationUnlock, foreignLock)
		f.endedAs(3, api.ResultApplied)
		assert.Empty(t, b.lockID())

		f.annotate(api.AnnotationUnlock, "another")
		assert.Contains(t, f.endedAs(4, api.ResultNoChanges).Status.Warnings[0], "No lock was looked for")
	})
}
