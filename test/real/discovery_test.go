//go:build real

package real_test

import (
	"cmp"
	"maps"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// discovered has the product's side of a case be what discovery writes for the folder app. The root's other fields
// are then for the person alone, who types what Atlantis or Terragrunt would.
func discovered(t *testing.T, c Case, template api.Engine) Case {
	tree := fstest.MapFS{}
	for name, text := range c.Files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	c.Root.Path = "app"
	c.Root.Spec = func(spec *api.WorkspaceSpec) {
		tools := api.Terraform{
			Engine:     cmp.Or(template, spec.Terraform.Engine),
			Terragrunt: &api.Terragrunt{Version: testtools.TerragruntVersion},
		}
		result := discovery.Find(tree, discovery.Options{}).Render(discovery.Template{
			Spec: api.WorkspaceSpec{Terraform: tools, Pod: spec.Pod},
			Versions: map[api.Engine]string{
				api.EngineOpenTofu: testtools.TofuVersion, api.EngineTerraform: testtools.TerraformVersion,
			},
		})
		require.Len(t, result.Workspaces, 1, result.Problems)
		found := result.Workspaces[0].Workspace.Spec
		spec.Terraform, spec.Values, spec.Backend, spec.Pod = found.Terraform, found.Values, found.Backend, found.Pod
	}
	return c
}

// ranked declares the variables a to g, and shows them.
const ranked = `
variable "a" { default = "default" }
variable "b" { default = "default" }
variable "c" { default = "default" }
variable "d" { default = "default" }
variable "e" { default = "default" }
variable "f" { default = "default" }
variable "g" { default = "default" }
output "ranked" { value = [var.a, var.b, var.c, var.d, var.e, var.f, var.g] }
`

// setting is a var file that gives each of the variables the same text.
func setting(variables, text string) (file string) {
	for _, name := range variables {
		file += string(name) + ` = "` + text + "\"\n"
	}
	return file
}

func TestADiscoveredProjectRunsAsUnderAtlantis(t *testing.T) {
	const partial = "terraform {\n  backend \"s3\" {}\n}\n"
	const settings = "bucket = \"BUCKET\"\nskip_credentials_validation = true\nskip_requesting_account_id = true\n"
	const project = "version: 3\nprojects: [{name: сеть, dir: app, workspace: prod}]\nworkflows:\n  default:"
	cases := map[string]Case{
		"the order of variables": {
			Files: Files{
				"app/main.tf":          ranked + `variable "open" { type = any }` + "\n" + shows("var.open"),
				"app/terraform.tfvars": setting("bcdef", "automatic"), "app/first.tfvars": setting("cdef", "variable"),
				"later.tfvars": setting("ef", "later"), "app/env/prod.tfvars": setting("f", "workspace"),
				"atlantis.yaml": project + `
    plan:
      steps:
        - env: {name: TF_VAR_a, value: environment}
        - env: {name: TF_VAR_b, value: environment}
        - env: {name: TF_CLI_ARGS_plan, value: -var c=early -var-file=first.tfvars}
        - init
        - plan:
            extra_args: [-var-file, env/$WORKSPACE.tfvars, -var, "'d=$WORKSPACE'", -var e=flag,
              -var-file=../later.tfvars, -var f=flag, -var, "'open={ list = [1, true] }'"]
        - env: {name: TF_VAR_g, value: too late}
`,
			},
			Root: Root{Workspace: "prod", ByHand: func(r *byhand.Root) {
				const given = "-var c=early -var-file=first.tfvars" // OpenTofu wants them again for a saved plan.
				maps.Copy(r.Env, Files{
					"TF_VAR_a": "environment", "TF_VAR_b": "environment", "TF_CLI_ARGS_plan": given,
					"TF_CLI_ARGS_apply": given,
				})
				r.VarFlags = []string{
					"-var-file", "env/prod.tfvars", "-var", "d=$WORKSPACE", "-var", "e=flag",
					"-var-file=../later.tfvars",
					"-var", "f=flag", "-var", "open={ list = [1, true] }", "-var-file", "env/prod.tfvars",
				}
			}},
		},
		"the order of backend settings": {
			Files: Files{
				"app/main.tf": partial + shows("1"),
				"app/s3.hcl":  settings + "key = \"file\"\nworkspace_key_prefix = \"file\"",
				"atlantis.yaml": project + `
    plan:
      steps:
        - env: {name: TF_CLI_ARGS_init, value: -backend-config=key=variable}
        - init: {extra_args: [-backend-config=s3.hcl, -backend-config=workspace_key_prefix=$REPO_REL_DIR]}
        - plan
`,
			},
			Root: Root{Workspace: "prod", ByHand: func(r *byhand.Root) {
				r.Env["TF_CLI_ARGS_init"] = "-backend-config=key=variable"
				r.InitFlags = []string{"-backend-config=s3.hcl", "-backend-config=workspace_key_prefix=app"}
			}},
		},
		"a workflow's own commands": {
			Files: Files{
				"app/main.tf": ranked, "app/given.tfvars": setting("a", "given"),
				"app/env/prod.tfvars": setting("ab", "unused"),
				"atlantis.yaml": project + `
    plan:
      steps:
        - run: terraform init -input=false && terraform workspace select -or-create $WORKSPACE
        - run: terraform plan -input=false -refresh -var-file given.tfvars -var c=$PROJECT_NAME -out $PLANFILE
`,
			},
			Root: Root{Workspace: "prod", ByHand: func(r *byhand.Root) {
				r.VarFlags = []string{"-var-file", "given.tfvars", "-var", "c=сеть"}
			}},
			Engines: onlyTerraform,
		},
		"files with misleading names": {
			Files: Files{
				"app/main.tf": partial + ranked, "app/config/prod.conf": settings + `key = "prod"`,
				"app/variables/prod/mobile-backend.tfvars": setting("a", "file"),
			},
			Root: Root{ByHand: func(r *byhand.Root) {
				r.InitFlags = []string{"-backend-config=config/prod.conf"}
				r.VarFlags = []string{"-var-file=variables/prod/mobile-backend.tfvars"}
			}},
			Engines: onlyTofu,
		},
	}
	for name, c := range cases {
		cases[name] = discovered(t, c, "")
	}
	differAll(t, cases)
}

func TestADiscoveredUnitRunsAsUnderTerragrunt(t *testing.T) {
	// Only OpenTofu reads main.tofu, and then in place of main.tf.
	unit := func(root, own string) Files {
		return Files{
			"module/main.tf": shows(`"terraform"`), "module/main.tofu": shows(`"tofu"`), "module/ranked.tf": ranked,
			"root.hcl": root, "app/terragrunt.hcl": includeRoot + own + "\nterraform {\n  source = \"../module\"\n}\n",
		}
	}
	bothOnPath := Root{Terragrunt: true, ByHand: func(r *byhand.Root) {
		delete(r.Env, "TG_TF_PATH")
		for _, program := range []string{"terraform", "tofu"} {
			r.Env["PATH"] += ":" + filepath.Dir(testtools.Path(t, program))
		}
	}}
	const tofu = `terraform_binary = "tofu"` + "\n"
	underAtlantis := unit(tofu, `inputs = { a = "input", b = "input", c = "input" }`)
	underAtlantis["atlantis.yaml"] = `version: 3
projects: [{dir: app, workspace: apart}]
workflows:
  default:
    plan:
      steps:
        - env: {name: TG_TF_PATH, value: terraform}
        - env: {name: TF_VAR_b, value: environment}
        - run: terragrunt plan -input=false -var c=flag -out $PLANFILE
`
	differAll(t, map[string]Case{
		"an included terraform_binary": discovered(t,
			Case{Files: unit(tofu, ""), Root: bothOnPath, Engines: onlyTofu}, api.EngineTerraform),
		"the unit's own": discovered(t,
			Case{Files: unit(tofu, `terraform_binary = "terraform"`), Root: bothOnPath, Engines: onlyTerraform},
			api.EngineOpenTofu),
		"a workflow's path, variables and flags": discovered(t, Case{
			Files: underAtlantis, Engines: onlyTerraform,
			Root: Root{Terragrunt: true, ByHand: func(r *byhand.Root) {
				r.Env["TF_VAR_b"], r.VarFlags = "environment", []string{"-var=c=flag"}
			}},
		}, api.EngineOpenTofu),
		"the general variable wins over the command's": discovered(t, Case{
			Files: Files{"app/main.tf": ranked, "app/terragrunt.hcl": `
				terraform {
				  extra_arguments "given" {
				    commands = ["plan"]
				    env_vars = { TF_CLI_ARGS = "-var=a=general", TF_CLI_ARGS_plan = "-var=a=own -var=b=own" }
				  }
				}`},
			Root: Root{Terragrunt: true},
		}, ""),
	})
}
