//go:build real

package real_test

import "testing"

func TestEverydayRoots(t *testing.T) {
	differAll(t, map[string]Case{
		"a module that changes": {
			Files: Files{"app/main.tf": `variable "size" {}` + "\n" + shows(`toset([var.size])`)},
			Root:  Root{Path: "app", Values: `{"size": 3}`},
			Later: []Commit{
				{Files: Files{"README.md": "Nothing reads this."}},
				{Files: Files{"app/more.tf": `resource "terraform_data" "more" { input = terraform_data.it.id }`}},
			},
		},
		"a unit and its dependency": {
			Files: Files{
				"root.hcl": rootHCL, "vpc/terragrunt.hcl": includeRoot, "vpc/main.tf": shows(`"first"`),
				"db/main.tf": `variable "vpc" {}` + "\n" + shows("var.vpc"),
				"db/terragrunt.hcl": includeRoot + `dependency "vpc" { config_path = "../vpc" }
					inputs = { vpc = dependency.vpc.outputs.it }`,
			},
			Needs: []Root{{Path: "vpc", Terragrunt: true}}, Root: Root{Path: "db", Terragrunt: true},
			Later: []Commit{{Files: Files{"vpc/main.tf": shows(`"second"`)}}},
		},
		"a local backend": {
			Files:   Files{"main.tf": "terraform {\n  backend \"local\" {}\n}\n" + shows("1")},
			Refused: "the local backend would leave the state on the pod's disk", Engines: onlyTofu,
		},
	})
}
