package pullrequests_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func values(text string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(text)} }

func TestAConsumersChangeIsShownBeforeTheMergeAndAppliedAfterIt(t *testing.T) {
	t.Parallel()
	const passOn = "variable \"given\" {}\noutput \"passed\" { value = \"${var.given}!\" }\n"
	network := func(cidr string) string {
		return resource(`"`+cidr+`"`) + fmt.Sprintf(`
output "cidr" { value = %q }
output "id" { value = terraform_data.it.output }
output "region" { value = "eu" }
output "key" {
  value     = "key-of-%[1]s-marker"
  sensitive = true
}`, cidr)
	}
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{
		ApproveByReview: true, Secrets: []api.SecretReplacement{replacing("network-outputs", "network-outputs")},
	}, files{"network/main.tf": network("old"), "app/main.tf": passOn + resource("var.given")})
	inline := func(name, output string) *api.Workspace {
		ws := story.Inline(p.H, name, "variable \"given\" {}\n"+resource("var.given"))
		if ws.Spec.Terraform = story.Engines[1]; output != "" {
			ws.Spec.Values = values(`{"given": "${{ tfworkspace:network:outputs.` + output + ` }}"}`)
		}
		return ws
	}
	app, dns := p.Root("app"), inline("dns", "")
	app.Spec.Values, dns.Spec.VariableSetRef = values(`{"given": "${{ tfworkspace:network:outputs.cidr }}"}`),
		story.Refs("app")
	p.Create(story.Set(p.H, "app", story.FromSecret("given", "app-outputs", "passed")))
	p.Create(gated(p.Root("network")), gated(app), gated(dns))
	for _, name := range []string{"network", "app", "dns"} {
		approve(p, name)
	}
	create(p, inline("late", "id"), inline("bystander", "region"), inline("vault", "key"))

	number, _ := p.Propose("feature", files{
		"network/main.tf": network("new"),
		// So its first plan after the merge has the old output, and must make way.
		"app/more.tf": `resource "terraform_data" "more" {}`,
	}, "success")
	body := p.AwaitComment(number, "Changes in 4 of 5 Workspaces", `input = "old" -> "new"`,
		`passed = "old!" -> "new!"`,
		"Planned with the new app.passed", "It uses network.id, known only after the apply").Body
	t.Log(body)
	assert.NotContains(t, body, "bystander")
	assert.NotContains(t, body+p.Kubectl("get", "previews,runs,configmaps", "-o", "json"), "marker")
	p.AwaitOutput("network", "cidr", "old")
	previewed := map[string]string{}
	for _, preview := range p.Previews() {
		if found := preview.Status.Found; found != nil {
			previewed[preview.Spec.Workspace] = found.Summary.Digest
		}
	}

	p.Forge.Approve(number, forges.Reviewer)
	p.Forge.Merge(number)
	p.AwaitNothingLeft()
	for _, name := range []string{"network", "app", "dns"} {
		runs := story.Runs(p.H, name)
		last := runs[len(runs)-1]
		assert.Equal(t, previewed[name], last.Status.Summary.Digest, name)
		assert.Equal(t, "forge:reviewer", last.Spec.Apply.Approval.Approver, name)
	}
	assert.Equal(t, 5, strings.Count(p.AwaitComment(number, "Merged").Body, "| Applied"))
}

func TestANewUnitIsPreviewedWithWhatItsDependencyWouldOutput(t *testing.T) {
	t.Parallel()
	module := func(name string) string {
		return "variable \"given\" { default = \"\" }\n" + resource("var.given") +
			fmt.Sprintf("output \"name\" { value = %q }\n", name)
	}
	p := begin(t, forges.NewLocal(t, "gitlab"), api.PullRequests{ApproveByReview: true},
		files{"live/vpc/main.tf": module("old"), "live/vpc/terragrunt.hcl": "inputs = {}\n"})
	p.Apply(fmt.Sprintf(`
apiVersion: magosproject.io/v1alpha1
kind: WorkspaceSet
metadata: {name: set}
spec:
  repoURL: %s
  targetRevision: main
  template:
    spec:
      projectRef: {name: platform}
      policy: full-control
      terraform: {engine: opentofu, version: %s, terragrunt: {version: %s}}
`, p.Forge.RepoURL(), testtools.TofuVersion, testtools.TerragruntVersion))
	approve(p, "set-live-vpc")

	number, _ := p.Propose("feature", files{
		"live/vpc/main.tf": module("new"), "live/db/main.tf": module("db"), "live/db/terragrunt.hcl": `
dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { name = "MOCK" }
}
inputs = { given = dependency.vpc.outputs.name }`,
	}, "success")
	body := p.AwaitComment(number, "set-live-db`](", "(new)", `input = "new"`,
		"Planned with the new set-live-vpc.name").Body
	assert.NotContains(t, body, "MOCK")
	assert.NotContains(t, p.Kubectl("get", "workspaces"), "set-live-db")
}

func TestClaimsArePreviewedAndGetNoMoreThanTheirSourceHas(t *testing.T) {
	t.Parallel()
	claim := func(name, value, more string) string {
		return fmt.Sprintf(`kind: TFWorkspaceClaim
name: %s
providers:
  terraform:
    name: %[1]s
    policy: full-control
    source: Inline
    module: |
      variable "given" {}
      resource "terraform_data" "it" { input = var.given }
    values: {given: %q}
    %s
`, name, value, more)
	}
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{ApproveByReview: true},
		files{"claims/kept.yaml": claim("kept", "old", ""),
			"claims/gone.yaml": claim("gone", "doomed", "tfStateKey: aaaaaaaa-0000-4000-8000-000000000001")})
	source := &api.ClaimSource{ObjectMeta: p.Meta("claims"), Spec: api.ClaimSourceSpec{
		RepoURL: p.Forge.RepoURL(), TargetRevision: "main", Path: "claims", Terraform: story.Engines[0],
		ProjectRef: api.NameRef{Name: story.ProjectName},
	}}
	p.Create(source, story.Secret(p.H, "root", "key", "not for claims"))
	allAre := func(reason string, count int) {
		p.Eventually(reason, func() bool {
			return strings.Count(p.Kubectl("get", "workspaces"), " "+reason+" ") == count
		})
	}
	allAre(api.ReasonAwaitingReview, 2)
	for name := range strings.FieldsSeq(p.Kubectl("get", "workspaces", "-o", "jsonpath={.items[*].metadata.name}")) {
		approve(p, name)
	}

	p.Create(story.Secret(p.H, statestore.For(nil, "", "aaaaaaaa-0000-4000-8000-000000000002").HeadName(), "x", "x"))
	number, _ := p.Propose("grab", files{
		"claims/grab.yaml":   claim("grab", "${{ secret:root.key }}", ""),
		"claims/peek.yaml":   claim("peek", "", "tfStateKey: aaaaaaaa-0000-4000-8000-000000000002"),
		"claims/broken.yaml": "kind: TFWorkspaceClaim\nname: [",
	}, "failure")
	p.AwaitComment(number, "claims/broken.yaml:2", "It uses Secret root, which no claim of its ClaimSource uses yet",
		"Its state key leads to a state that exists")
	p.Forge.Close(number)

	number, _ = p.Propose("edit", files{"claims/kept.yaml": claim("kept", "new",
		"variants: [{name: dr, overrides: {values: {given: spare}}}]")}, "success")
	p.AwaitComment(number, `input = "old" -> "new"`, `input = "spare"`, "(new)")
	p.Forge.Approve(number, forges.Reviewer)
	p.Forge.Merge(number)
	p.AwaitNothingLeft()
	assert.Equal(t, 2, strings.Count(p.AwaitComment(number, "Merged").Body, "Applied, by `forge:reviewer`"))

	number, _ = p.Propose("remove", files{"claims/gone.yaml": ""}, "success")
	p.AwaitComment(number, "(removed) | **1 to delete**", "- delete terraform_data.it")
	p.Forge.Approve(number, forges.Reviewer)
	p.Forge.Merge(number)
	p.AwaitComment(number, "Merged")
	p.AwaitNothingLeft()
	p.Eventually("the claim's Workspace to go",
		func() bool { return !strings.Contains(p.Kubectl("get", "workspaces"), "gone") })
}
