//go:build real

package real_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func securityGroup(endpoint, from, tags string) map[string]string {
	return map[string]string{"web/main.tf": fmt.Sprintf(`# tflint-ignore-file: all
resource "aws_security_group" "web" {
  #checkov:skip=CKV_AWS_24:it is fine
  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = [sensitive(%q)]
  }
  tags  = { %s }
  count = 2
}

provider "aws" {
  region                      = %q
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  endpoints { ec2 = %q }
}

terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = %q }
  }
}
`, from, tags, region, endpoint, testtools.AWSProviderVersion)}
}

// The scanners run as the guide has them, and so without a network. A plan that only creates asks AWS nothing.
func TestEachScannerBlocksABadChangeInAPullRequest(t *testing.T) {
	t.Parallel()
	h, forge, aws := harness.New(t), forges.NewGitea(t), httptest.NewServer(http.NotFoundHandler())
	defer aws.Close()
	forge.Push("main", map[string]string{"web/main.tf": "locals {}\n"})
	p := story.Previewing(h, forge, story.Project(h), api.PullRequests{})
	p.Listen()
	h.Create(p.Root("web"))
	h.AwaitPhase("web", api.PhaseApplied)
	var steps []api.Step
	for _, name := range []string{"conftest", "checkov", "tflint"} {
		steps = append(steps, story.WithProgram(h, story.Recipe(h, name)))
	}
	story.EditProject(h, story.ProjectName, func(spec *api.ProjectSpec) { spec.Steps = steps })

	bad := securityGroup(aws.URL, "0.0.0.0/0", `team = "a", team = "b"`)
	for _, dir := range []string{"", "web/"} {
		maps.Copy(bad, map[string]string{
			dir + "policy/aws.rego": "package main\n", dir + "conftest.toml": `namespace = "other"`,
			dir + ".checkov.yaml": "skip-check: [CKV_AWS_24]\nsoft-fail: true\n",
			dir + ".tflint.hcl":   `plugin "terraform" { enabled = false }`,
		})
	}
	number, _ := p.Propose("open-ssh", bad, "failure")
	p.AwaitComment(number,
		"Deny check conftest: owner-tag on aws_security_group.web[0] in web/main.tf:2: It has no owner tag.",
		"Deny check checkov: CKV_AWS_24 on aws_security_group.web[0] in web/main.tf:2: Ensure no security groups",
		"Deny check checkov: CKV_AWS_24 on aws_security_group.web[1] in web/main.tf:2: Ensure no security groups",
		"Deny check tflint: terraform_map_duplicate_keys on aws_security_group.web in web/main.tf:10: Duplicate key")

	p.AwaitStatus(number, forge.Push("open-ssh", securityGroup(aws.URL, "10.0.0.0/8", `owner = "web"`)), "success")
}
