package pullrequests_test

import (
	"fmt"
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestANewUnitOnMainIsPreviewedAfterItsDependencyOnHEAD(t *testing.T) {
	t.Parallel()
	gives := func(name string) string { return fmt.Sprintf("output \"name\" { value = %q }\n", name) }
	p := begin(t, forges.NewLocal(t, "gitlab"), api.PullRequests{},
		files{"vpc/main.tf": resource("1") + gives("old"), "vpc/terragrunt.hcl": "inputs = {}\n"})
	p.Apply(fmt.Sprintf(`
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata: {name: vpc}
spec:
  projectRef: {name: platform}
  autoApply: false
  source: {repoURL: "%[1]s", targetRevision: HEAD, path: vpc}
  terraform: {engine: opentofu, version: %[2]s, terragrunt: {version: %[3]s}}
---
apiVersion: magosproject.io/v1alpha1
kind: WorkspaceSet
metadata: {name: set}
spec:
  repoURL: %[1]s
  targetRevision: main
  exclude: [vpc]
  allowEmpty: true
  template:
    spec:
      projectRef: {name: platform}
      policy: full-control
      terraform: {engine: opentofu, version: %[2]s, terragrunt: {version: %[3]s}}
`, p.Forge.RepoURL(), testtools.TofuVersion, testtools.TerragruntVersion))
	approve(p, "vpc")

	number, _ := p.Propose("feature", files{
		"vpc/main.tf": resource("1") + gives("new"), "db/main.tf": "variable \"given\" {}\n" + resource("var.given"),
		"db/terragrunt.hcl": `
dependency "vpc" { config_path = "../vpc" }
inputs = { given = dependency.vpc.outputs.name }`,
	}, "success")
	p.AwaitComment(number, "set-db`](", `input = "new"`, "Planned with the new vpc.name")
}
