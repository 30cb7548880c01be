package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAWorkspacesPageNamesTheWorkspacesThatNothingRuns(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"dev", "prod"} {
		f.gated(name, oneResource, func(spec *api.WorkspaceSpec) {
			spec.Suspend, spec.Terraform.Workspace = true, name
		})
	}
	f.Eventually("a status to add to", func() bool { return f.workspace("dev").Status.Reason != "" })
	f.Kubectl("patch", "workspace", "dev", "--subresource=status", "--type=merge", "-p",
		"status: {otherWorkspaces: {names: [prod, qa]}}")
	assert.Contains(t, f.clientOf(f.Config).get(f.path("dev")).body, "that nothing in this namespace runs: qa.")

	t.Log("a set's member is changed through its set")
	f.Kubectl("label", "workspace", "dev", api.LabelWorkspaceSet+"=live")
	page := f.clientOf(f.Config).get(f.path("dev")).body
	assert.Contains(t, page, `<dd id="set">live</dd>`)
	assert.Contains(t, page, "In the overrides of WorkspaceSet live, list them and dev as the workspaces of")
	assert.Contains(t, f.clientOf(f.Config).get(f.path("dev")+"/variables").body,
		"or a VariableSet in the template or the overrides of WorkspaceSet live.")
}
