//go:build real

package real_test

import (
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestVariablesReachTheModuleAsByHand(t *testing.T) {
	fromSet := func(variables Files) (func(*Bed), Root) {
		var flags []string
		var literals []api.Variable
		for name, value := range variables {
			flags, literals = append(flags, "-var="+name+"="+value), append(literals, story.Literal(name, value))
		}
		return func(b *Bed) { b.Create(story.Set(b.H, "given", literals...)) }, Root{
			Spec:   func(spec *api.WorkspaceSpec) { spec.VariableSetRef = story.Refs("given") },
			ByHand: func(r *byhand.Root) { r.VarFlags = flags },
		}
	}
	const kinds = `
		variable "plain" {}
		variable "anything" { type = any }
		variable "bare" { type = list }
		variable "text" { type = string }
		variable "count_" { type = number }
		variable "shape" { type = object({ a = set(string), b = optional(number, 2) }) }
	`
	const all = "[var.plain, var.anything, var.bare, var.text, var.count_, var.shape]"
	createSet, takesSet := fromSet(Files{
		"plain": `["not", "a list"]`, "anything": `{ a = [1, "b"] }`, "bare": `["$${x}"]`, "text": "${x} %{y}\n",
		"count_": "1.10", "shape": `{"a": ["z", "y", "z"]}`,
	})
	differAll(t, map[string]Case{
		"precedence": {
			Files: Files{
				"app/main.tf": `
					variable "a" {}
					variable "b" {}
					variable "c" {}
					variable "d" {}
					variable "e" {}
					variable "f" {}
					variable "g" {}
				` + shows("[var.a, var.b, var.c, var.d, var.e, var.f, var.g]"),
				"app/terraform.tfvars": "b = 2\nc = 2", "app/terraform.tfvars.json": `{"c": 3, "d": 3}`,
				"common.tfvars": "d = 4\ne = 4", "z/first.tfvars": "e = 5\nf = 5\nundeclared = 5",
				"a/second.json": `{"f": 6, "g": 6}`,
			},
			Links: Files{"app/common.auto.tfvars": "../common.tfvars"},
			Root: Root{
				Path: "app", Env: Files{"TF_VAR_a": "1", "TF_VAR_b": "1"}, Values: `{"g": 7}`,
				VarFiles: []string{"z/first.tfvars", "a/second.json"},
			},
		},
		"values": {
			Files: Files{"main.tf": kinds + `variable "unset" { default = "default" }` + "\n" +
				shows("concat("+all+", [var.unset])")},
			Root: Root{Values: `{
				"plain": {"a": [1, null]}, "anything": 9007199254740993, "bare": ["${x}", "<&>"], "text": 1.5,
				"count_": "3", "shape": {"a": ["z", "y"]}, "unset": null
			}`},
		},
		"a Variable Set in the environment": {
			Files: Files{"main.tf": kinds + shows(all)}, Setup: createSet, Root: takesSet,
		},
		"a Variable Set over a var file": {
			Files: Files{
				"main.tf":          kinds + shows(all),
				"terraform.tfvars": "plain = 0\nanything = 0\nbare = []\ntext = 0\ncount_ = 0\nshape = null",
			},
			Setup: createSet, Root: takesSet,
		},
		"a flag that sets one": {
			Files: Files{"main.tf": shows("1")}, Root: Root{Env: Files{"TF_CLI_ARGS_plan": "-var=a=1"}},
			Refused: "-var is refused", Engines: onlyTofu,
		},
	})
}

func TestFilesReachTheModuleAsByHand(t *testing.T) {
	differAll(t, map[string]Case{
		"overrides, JSON and .tofu": {
			Files: Files{
				"main.tf":          shows("[var.size, local.engine]"),
				"size.tf.json":     `{"variable": {"size": {"type": "string"}}}`,
				"size_override.tf": `variable "size" { type = list(number) }`, ".hidden.tf": "not HCL",
				"engine.tf": `locals { engine = "terraform" }` + stateAt("of-terraform"), "main.tf~": "not HCL",
				"engine.tofu":     `locals { engine = "opentofu" }` + stateAt("of-opentofu"),
				"zzz_override.tf": `output "it" { sensitive = false }`,
			},
			Root: Root{Values: `{"size": [1]}`},
		},
		"modes, links and what the plan writes": {
			Files: Files{
				"my app/code/run.sh": "#!/bin/sh\necho ran\n", "my app/code/größe.txt": "a\r\nb",
				"my app/code/.hidden": "", "lib/util.py": "pass",
				"my app/main.tf": stateAt("app") + `
					data "archive_file" "code" {
					  type        = "zip"
					  source_dir  = "code"
					  output_path = ".terraform/archives/code.zip"
					}
					resource "terraform_data" "upload" {
					  provisioner "local-exec" {
					    command = "code/run.sh && test -s ${data.archive_file.code.output_path}"
					  }
					}
				` + shows(`[data.archive_file.code.output_md5, fileset(".", "*"), path.root, basename(path.cwd)]`),
			},
			Links: Files{"my app/code/util.py": "../../lib/util.py"},
			Root:  Root{Path: "my app", Name: "app"},
		},
		"downloaded modules": {
			Setup: func(b *Bed) {
				library := gitserver.NewRepo(b.T)
				library.Commit(Files{
					"outer/main.tf": `module "inner" { source = "../inner" }
						output "it" { value = [path.module, module.inner.it] }`,
					"inner/main.tf": `output "it" { value = [path.module, file("${path.module}/../VERSION")] }`,
					"VERSION":       "1",
				})
				b.Repo.Commit(Files{"main.tf": `module "outer" { source = "git::` + library.URL + `//outer" }` + "\n" +
					shows("module.outer.it")})
			},
		},
		"a lock file that no provider matches": {
			Files: Files{
				"main.tf":             `resource "null_resource" "it" {}`,
				".terraform.lock.hcl": `provider "registry.opentofu.org/hashicorp/null" { version = "3.2.0" }`,
			},
			Refused: "3.2.0", Engines: onlyTofu,
		},
		"moved, imported and removed": {
			Files: Files{"main.tf": `
				resource "terraform_data" "old" {}
				resource "terraform_data" "kept" {}`},
			Later: []Commit{{Files: Files{"main.tf": `
				resource "terraform_data" "new" {}
				resource "terraform_data" "found" {}
				moved {
				  from = terraform_data.old
				  to   = terraform_data.new
				}
				import {
				  to = terraform_data.found
				  id = "found"
				}
				removed {
				  from = terraform_data.kept
				  lifecycle { destroy = false }
				}`}}},
		},
		"outputs": {
			Files: Files{"main.tf": `
				output "none" { value = null }
				output "empty" { value = "" }
				output "quoted" { value = "\"<ü>\"\n" }
				output "large" { value = 12345678901234567890.5 }
				output "secret" {
				  value     = { a = tolist(["hidden-value"]) }
				  sensitive = true
				}`},
			Later: []Commit{{Files: Files{"main.tf": `output "none" { value = "now" }`}}},
		},
	})
}

func TestTheStateIsWhereItIsByHand(t *testing.T) {
	const partial = "terraform {\n  backend \"s3\" {}\n}\n"
	const settings = "bucket = \"BUCKET\"\nskip_credentials_validation = true\nskip_requesting_account_id = true\n"
	differAll(t, map[string]Case{
		"a named workspace": {
			Files: Files{"main.tf": stateAt("app") + shows("terraform.workspace")}, Root: Root{Workspace: "prod"},
		},
		"a named workspace in the default backend": {
			Files: Files{
				"main.tf": `module "inner" { source = "./inner" }` + "\n" +
					shows(`{ (terraform.workspace) = ["${terraform.workspace}$${tofu.workspace}", module.inner] }`),
				"inner/main.tf.json": `{
					"variable": {"literal": {"default": "${terraform.workspace}"}},
					"output": {"it": {"value": ["${terraform.workspace}", "${var.literal}"]}}
				}`,
			},
			Root: Root{Workspace: "prod"},
		},
		"settings from a file and a flag": {
			Files: Files{"app/main.tf": partial + shows("1"), "prod.tfbackend": settings + `key = "from-file"`},
			Root: Root{
				Path: "app", Env: Files{"TF_CLI_ARGS_init": "-backend-config=workspace_key_prefix=stages"},
				Workspace: "prod",
				Spec: func(spec *api.WorkspaceSpec) {
					spec.Backend = &api.Backend{ConfigFiles: []string{"prod.tfbackend"}}
				},
				ByHand: func(r *byhand.Root) { r.InitFlags = []string{"-backend-config=../prod.tfbackend"} },
			},
		},
		"a key and a module from variables": {
			Files: Files{
				"main.tf": stateAt("${var.stage}/state") + `variable "stage" {}
					module "it" { source = "./${var.stage}" }`,
				"prod/main.tf": shows("1"),
			},
			Root:    Root{Env: Files{"TF_VAR_stage": "prod"}},
			Engines: onlyTofu,
		},
		"TF_WORKSPACE": {
			Files: Files{"main.tf": shows("1")}, Root: Root{Env: Files{"TF_WORKSPACE": "prod"}},
			Refused: "set terraform.workspace", Engines: onlyTofu,
		},
		"a committed selection": {
			Files:   Files{"main.tf": shows("terraform.workspace"), ".terraform/environment": "prod"},
			Refused: "set terraform.workspace", Engines: onlyTofu,
		},
		"a committed state": {
			Files: Files{"main.tf": shows("1"), "terraform.tfstate": committedState}, Refused: "magos state push",
		},
		"a committed state of a named workspace": {
			Files: Files{"main.tf": shows("1"), "terraform.tfstate.d/prod/terraform.tfstate": committedState},
			Root:  Root{Workspace: "prod"}, Refused: "magos state push",
		},
		"an override that sorts after the runner's": {
			Files:   Files{"main.tf": shows("1"), "zzz_override.tf": stateAt("theirs")},
			Root:    Root{Spec: func(spec *api.WorkspaceSpec) { spec.Backend = &api.Backend{Type: "kubernetes"} }},
			Refused: "zzz_override.tf", Engines: onlyTofu,
		},
	})
}

const committedState = `{"version": 4, "terraform_version": "1.6.0", "serial": 1, "lineage": "ours", "resources": [{
	"mode": "managed", "type": "terraform_data", "name": "it",
	"provider": "provider[\"terraform.io/builtin/terraform\"]",
	"instances": [{"schema_version": 0, "attributes": {"id": "made-by-hand"}}]
}]}`
