package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// LeftOut warns of the named workspaces that a Workspace's backend holds, and that nothing runs. It is empty for none.
func LeftOut(ws *api.Workspace, names []string) string {
	const shown = 10
	unknown := int(ws.Status.OtherWorkspaces.More)
	if len(names)+unknown == 0 {
		return ""
	}
	listed := slices.Clone(names[:min(len(names), shown)])
	if rest := len(names) - len(listed); rest > 0 {
		listed = append(listed, fmt.Sprintf("%d more in status.otherWorkspaces", rest))
	}
	if unknown > 0 {
		listed = append(listed, fmt.Sprintf("perhaps some of %d that are not recorded", unknown))
	}
	remedy := "Give each a Workspace with that terraform.workspace, as magos discover --workspaces does."
	if set := ws.Labels[api.LabelWorkspaceSet]; set != "" {
		// A list replaces the default workspace, so one that lacks this member's own would remove the member.
		remedy = fmt.Sprintf("In the overrides of WorkspaceSet %s, list them and %s as the workspaces of %s. "+
			"The list also applies to any root in a folder below that one.", set,
			cmp.Or(ws.Spec.Terraform.Workspace, api.DefaultWorkspace), ws.Spec.Source.Path)
	}
	return fmt.Sprintf("The backend of %s holds workspaces that nothing in this namespace runs: %s. %s", ws.Name,
		strings.Join(listed, ", "), remedy)
}
