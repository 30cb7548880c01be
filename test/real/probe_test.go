//go:build real

package real_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAProbeShowsNoEmptyPlanAndFindsACommitThatNoHookToldOf(t *testing.T) {
	for name, test := range map[string]struct {
		engine api.Terraform
		files  Files
		root   Root
	}{
		"a module": {onlyTerraform[0], Files{"app/main.tf": shows(`"first"`)}, Root{Path: "app"}},
		"a unit": {
			onlyTofu[0], Files{"root.hcl": rootHCL, "app/terragrunt.hcl": includeRoot, "app/main.tf": shows(`"first"`)},
			Root{Path: "app", Terragrunt: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, Case{Files: test.files, Root: test.root}, test.engine)
			b.Start()
			basis := b.Current().Status.CurrentRunID
			assert.Equal(t, &api.Probe{BasisRunID: basis}, story.CheckDrift(b.H, test.root.name()).Status.Run.Probe)
			_, shown := b.TakeChanges(test.root)
			assert.Zero(t, shown)

			b.Commit(Commit{Files: Files{"app/main.tf": "# A remark.\n" + shows(`"first"`)}})
			run := story.CheckDrift(b.H, test.root.name()).Status.Run
			assert.EqualValues(t, runprotocol.FoundNewSource, run.Probe.Finding)
			assert.Equal(t, []any{api.ResultNoChanges, b.head()}, []any{run.Result(), run.Commit})
			_, shown = b.TakeChanges(test.root)
			assert.Zero(t, shown)
		})
	}
}
