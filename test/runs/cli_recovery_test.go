package runs_test

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const foreignLock = "5d3c1f0e-0000-4000-8000-000000000001"

func TestTheCommandsThatWhyGivesRecoverTheState(t *testing.T) {
	f := newShell(t)
	var b backend
	server := httptest.NewServer(&b)
	t.Cleanup(server.Close)
	b.lock = fmt.Appendf(nil, `{"ID": %q, "Who": "someone@laptop", "Created": "2026-01-02T03:04:05Z"}`, foreignLock)
	f.create("app", oneResource, func(spec *api.WorkspaceSpec) {
		config := fmt.Appendf(nil,
			`{"address": %[1]q, "lock_address": %[1]q, "unlock_address": %[1]q, "retry_max": 0}`, server.URL)
		spec.Backend = &api.Backend{Type: "http", Config: &runtime.RawExtension{Raw: config}}
	})

	unlock := f.why("app", api.ReasonStateLocked).Commands[0]
	assert.Contains(t, f.exits(1, "unlock app"), foreignLock+", held by someone@laptop")
	assert.Contains(t, f.exits(1, "restore-state app --run r1-0000000000"), "not held")
	assert.Contains(t, f.magos(unlock+" --wait"), "Applied: 1 to create")

	b.with(func() { b.refusesWrites = true })
	f.addFile("app", "more.tf", `resource "terraform_data" "second" {}`)
	restore := f.why("app", api.ReasonStateRescued).Commands[1]
	assert.Contains(t, f.exits(1, "reconcile app"), "are held")
	assert.Contains(t, f.exits(1, "restore-state app --run r1-0000000000"), "was raised by run")
	b.with(func() { b.refusesWrites = false })
	assert.Contains(t, f.magos(restore+" --wait"), "No changes")
	assert.Contains(t, b.stored(), `"second"`)

	b.with(func() { b.state = nil })
	f.exits(2, "reconcile app --wait")
	changed := f.why("app", api.ReasonStateChanged)
	assert.Contains(t, f.exits(1, "restore-state app --run "+changed.LastRun.ID), "rescued no state")
	f.exits(3, changed.Commands[0]+" --wait")
	f.reach("app", api.ReasonPlanSucceeded) // The label that approvals goes by is written after the status.
	assert.Contains(t, f.magos("approvals"), "Resources may exist that the state does not track")
}
