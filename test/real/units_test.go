//go:build real

package real_test

import (
	"strings"
	"testing"

	"github.com/magos-serverless/magos/test/support/byhand"
)

func TestAUnitRunsAsByHand(t *testing.T) {
	unit := Root{Path: "app", Terragrunt: true}
	const takesGiven = `variable "given" { type = any }` + "\n"
	differAll(t, map[string]Case{
		"inputs, var files and flags": {
			Files: Files{
				"app/main.tf": `
					variable "a" {}
					variable "b" {}
					variable "c" {}
					variable "d" { type = list(string) }
					variable "e" {}
					variable "f" { type = map(string) }
					variable "g" { default = "default" }
				` + shows("[var.a, var.b, var.c, var.d, var.e, var.f, var.g]"),
				"app/terraform.tfvars": `b = "own file"`, "common.tfvars": "c = \"common\"\nd = []",
				"app/terragrunt.hcl": `
					terraform {
					  extra_arguments "given" {
					    commands           = ["plan", "apply"]
					    arguments          = ["-var=d=[\"flag\"]", "-compact-warnings"]
					    optional_var_files = ["${get_terragrunt_dir()}/../common.tfvars", "/missing.tfvars"]
					  }
					}
					inputs = { a = "input", b = "input", c = "input", e = [1], f = { k = "$${x}" }, g = null }`,
			},
			Root: Root{Path: "app", Terragrunt: true, Env: Files{"TF_VAR_a": "environment"}},
		},
		"variables that only init is given": {
			Files: Files{
				"app/main.tf": `variable "given" { default = "default" }` + "\n" + shows("var.given"),
				"app/terragrunt.hcl": `
					terraform {
					  extra_arguments "backend" {
					    commands = ["init"]
					    env_vars = { TF_VAR_given = "for init" }
					  }
					}`,
			},
			Root: unit, Engines: onlyTofu,
		},
		"its own files as data": {
			Files: Files{
				"root.hcl":  `inputs = { included = [file("which.hcl"), filemd5("root.hcl")] }`,
				"which.hcl": "# the root's", "app/which.hcl": "# the unit's",
				"app/main.tf": takesGiven + `variable "included" {}` + "\n" +
					shows(`[var.given, var.included, file("terragrunt.hcl")]`),
				"app/terragrunt.hcl": includeRoot + `
					inputs = { given = [filemd5("terragrunt.hcl"), basename(mark_as_read("terragrunt.hcl"))] }`,
			},
			Root: unit, Engines: onlyTofu,
		},
		"a hook's file, in a named workspace of the default backend": {
			Files: Files{
				"shared/name.tf": shows("terraform.workspace"), "app/main.tf": `resource "terraform_data" "own" {}`,
				"app/terragrunt.hcl": `
					terraform {
					  before_hook "shared" {
					    commands = ["plan"]
					    execute  = ["cp", "${get_repo_root()}/shared/name.tf", "."]
					  }
					}`,
			},
			Root: Root{Path: "app", Terragrunt: true, Workspace: "prod"}, Engines: onlyTofu,
		},
		"hooks and generate blocks": {
			Files: Files{
				"modules/app/main.tf": shows("[var.given, local.generated, local.copied, module.part.it]") +
					takesGiven + `module "part" { source = "../part" }`,
				"modules/part/main.tf": `output "it" { value = path.module }`, "app/copied.tf": `locals { copied = 1 }`,
				"app/write.sh": "#!/bin/sh\necho \"given = \\\"$1\\\"\" > hook.auto.tfvars\n",
				"app/terragrunt.hcl": `
					terraform {
					  source = "../modules//app"
					  before_hook "write" {
					    commands = ["plan"]
					    execute  = ["./write.sh", get_terraform_command()]
					  }
					}
					generate "locals" {
					  path      = "generated.tf"
					  if_exists = "overwrite"
					  contents  = <<-EOT
					    locals { generated = "${get_path_from_repo_root()}" }
					  EOT
					}`,
			},
			Root: unit, Engines: onlyTerraform,
		},
		"settings as flags, in a named workspace": {
			Files: Files{
				"root.hcl":           strings.Replace(rootHCL, "generate =", "# ", 1),
				"app/main.tf":        "terraform {\n  backend \"s3\" {}\n}\n" + shows("terraform.workspace"),
				"app/terragrunt.hcl": includeRoot,
			},
			Root: Root{Path: "app", Terragrunt: true, Workspace: "prod"}, Engines: onlyTofu,
		},
		"a stack's unit": {
			Files: Files{
				"root.hcl": rootHCL, "catalog/app/main.tf": takesGiven + shows("var.given"),
				"catalog/app/terragrunt.hcl": includeRoot + `inputs = { given = [values.size] }`,
				"prod/terragrunt.stack.hcl": `
					unit "app" {
					  source = "../catalog/app"
					  path   = "app"
					  values = { size = 3 }
					}`,
			},
			Root: Root{
				Path: "prod/.terragrunt-stack/app", Name: "app", Terragrunt: true,
				ByHand: func(r *byhand.Root) { r.GenerateStack("prod") },
			},
			Engines: onlyTofu,
		},
		"another configuration file": {
			Files:   Files{"app/main.tf": shows("1"), "app/terragrunt.hcl": "", "app/prod.hcl": ""},
			Root:    Root{Path: "app", Terragrunt: true, Env: Files{"TG_CONFIG": "prod.hcl"}},
			Refused: "TG_CONFIG", Engines: onlyTofu,
		},
	})
}
