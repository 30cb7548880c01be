package pullrequests_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestThePreviewOfARemovalListsWhatWouldBeLeft(t *testing.T) {
	t.Parallel()
	const guarded = `resource "terraform_data" %q {
		for_each = toset(["a", "b"])
		input    = "a value"
		lifecycle { prevent_destroy = true }
	}`
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{}, files{
		"README.md": "It stays.", "plain/main.tf": fmt.Sprintf(guarded, "plain"),
		"live/unit/main.tf": fmt.Sprintf(guarded, "unit"), "live/unit/terragrunt.hcl": "prevent_destroy = true\n",
	})
	p.Create(&api.WorkspaceSet{ObjectMeta: p.Meta("s"), Spec: api.WorkspaceSetSpec{
		RepoURL: p.Forge.RepoURL(), TargetRevision: "main", Paths: []string{"live/*"}, AllowEmpty: true,
		Template: api.WorkspaceTemplate{Spec: *values(fmt.Sprintf(`{"projectRef": {"name": %q}, "policy": "apply",
			"terraform": {"engine": "opentofu", "version": %q, "terragrunt": {"version": %q}}}`,
			p.Root("plain").Spec.ProjectRef.Name, testtools.TofuVersion, testtools.TerragruntVersion))},
	}})
	create(p, p.Root("plain"))
	p.AwaitPhase("s-live-unit", api.PhaseApplied)

	number, _ := p.Propose("remove",
		files{"plain/main.tf": "", "live/unit/main.tf": "", "live/unit/terragrunt.hcl": ""}, "success")
	body := p.AwaitComment(number, "(removed) | Left standing", "This leaves 2 resources standing",
		`terraform_data.plain["a"]`, `terraform_data.unit["b"]`, "The merge destroys nothing").Body
	assert.NotContains(t, body, "a value")

	p.Forge.Merge(number)
	p.AwaitNothingLeft()
	assert.Equal(t, 2, strings.Count(p.AwaitComment(number, "Merged").Body, "Listed as removed"))

	t.Log("a later pull request is not troubled by the folders that are gone")
	p.Propose("later", files{"README.md": "It changes."}, "success")
	assert.Empty(t, p.Previews())
}
