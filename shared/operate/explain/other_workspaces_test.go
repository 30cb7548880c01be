package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestTheAdviceForOtherWorkspacesKeepsTheMembersOwn(t *testing.T) {
	for own, listed := range map[string]string{"": "default", "staging": "staging"} {
		ws := &api.Workspace{}
		ws.Labels = map[string]string{api.LabelWorkspaceSet: "live"}
		ws.Spec.Source.Path, ws.Spec.Terraform.Workspace = "apps/web", own
		assert.Contains(t, LeftOut(ws, []string{"prod"}), "list them and "+listed+" as the workspaces of apps/web.")
	}
}
