// Package monorepo writes a repository in the styles that teams keep, and says how each root is applied by hand.
package monorepo

import (
	"fmt"
	"path"
	"strconv"
)

// RootsPerTeam is how many states each team of the repository has.
const RootsPerTeam = 10

// Step is commands that apply one state, in a folder.
type Step struct {
	Dir        string
	Terragrunt bool
	Commands   []string
}

// Backend is the settings of an s3 backend, but for its key. The address and the keys come from the environment.
const Backend = `
	bucket = "states"
	region = "us-east-1"
	use_path_style = true
	skip_credentials_validation = true
	skip_requesting_account_id = true
	skip_metadata_api_check = true
`

const service = `
	variable "name" {}
	variable "upstream" { default = "" }
	resource "terraform_data" "this" { triggers_replace = [var.name, var.upstream] }
	output "id" { value = terraform_data.this.id }
`

func backend(key string) string {
	return "terraform {\nbackend \"s3\" {" + Backend + key + "\n}\n}\n"
}

// Write returns the files of a repository with this many teams. Each team's steps must be taken in order.
func Write(teams int) (files map[string]string, steps [][]Step) {
	files = map[string]string{
		".gitignore": ".terraform\n.terragrunt-*\n", "modules/service/main.tf": service,
		"modules/service/examples/basic/main.tf": `module "s" {` + "\nsource = \"../..\"\nname = \"x\"\n}\n",
		"catalog/service/terragrunt.hcl":         unit("values.name", ""),
		"root.hcl": `remote_state {
			backend = "s3"
			generate = { path = "backend.tf", if_exists = "overwrite" }
			config = {` + Backend + `key = "${path_relative_to_include()}/terraform.tfstate"
			}
		}`,
		"atlantis.yaml": `version: 3
automerge: true
autodiscover: {mode: enabled}
workflows:
  per-project:
    plan:
      steps:
        - init: {extra_args: ["-backend-config=key=$REPO_REL_DIR/$PROJECT_NAME"]}
        - plan: {extra_args: [-var-file, "../$PROJECT_NAME.tfvars"]}
projects:
`,
	}
	for team := range teams {
		steps = append(steps, writeTeam(files, fmt.Sprintf("team%d", team)))
	}
	return files, steps
}

func unit(name, dependency string) string {
	text := `include "root" { path = find_in_parent_folders("root.hcl") }
		terraform { source = "${get_repo_root()}/modules//service" }
	`
	if dependency == "" {
		return text + "inputs = { name = " + name + " }\n"
	}
	return text + fmt.Sprintf(`dependency "up" {
			config_path  = "../%s"
			mock_outputs = { id = "mock" }
		}
		inputs = { name = %s, upstream = dependency.up.outputs.id }
	`, dependency, name)
}

func writeTeam(files map[string]string, team string) (steps []Step) {
	const apply = "apply -auto-approve"
	add := func(name, text string) { files[path.Join("teams", team, name)] = text }
	step := func(dir string, terragrunt bool, commands ...string) {
		steps = append(steps, Step{path.Join("teams", team, dir), terragrunt, commands})
	}
	call := func(name string) string {
		return "variable \"size\" {}\nmodule \"s\" {\nsource = \"../../../modules/service\"\nname = " + name + "\n}\n"
	}
	key := func(name string) string { return fmt.Sprintf("key = %q", team+"/"+name) }

	add("plain/main.tf", backend(key("plain"))+call("var.size"))
	add("plain/terraform.tfvars", "size = 1\r\n")
	step("plain", false, "init", apply)

	add("app/main.tf", backend(key("app"))+call(`"${terraform.workspace}-${var.size}"`))
	for _, workspace := range []string{"dev", "prod"} {
		add("app/env/"+workspace+".tfvars", fmt.Sprintf("size = %d\n", len(workspace)))
		step("app", false, "init", "workspace new "+workspace, apply+" -var-file=env/"+workspace+".tfvars")
	}

	add("db/main.tf", backend("")+call("var.size"))
	add("db/prod.s3.tfbackend", key("db"))
	add("db/prod.tfvars", "size = 5\n")
	step("db", false, "init -backend-config=prod.s3.tfbackend", apply+" -var-file=prod.tfvars")

	add("dns/main.tf", backend("")+call("var.size"))
	add(team+"-dns.tfvars", "size = 7\n")
	files["atlantis.yaml"] += fmt.Sprintf("  - {name: %s-dns, dir: teams/%[1]s/dns, workflow: per-project}\n", team)
	step("dns", false, fmt.Sprintf("init -backend-config=key=teams/%s/dns/%[1]s-dns", team),
		apply+" -var-file=../"+team+"-dns.tfvars")

	previous := ""
	for _, name := range []string{"vpc", "cluster", "web"} {
		add("live/"+name+"/terragrunt.hcl", unit(strconv.Quote(name), previous))
		step("live/"+name, true, "run -- "+apply)
		previous = name
	}

	stack := ""
	for _, name := range []string{"queue", "cache"} {
		stack += fmt.Sprintf(
			"unit %q {\nsource = \"../../../catalog/service\"\npath = %[1]q\nvalues = { name = %[1]q }\n}\n",
			name)
	}
	add("stack/terragrunt.stack.hcl", stack)
	step("stack", true, "stack generate")
	step("stack/.terragrunt-stack/queue", true, "run -- "+apply)
	step("stack/.terragrunt-stack/cache", true, "run -- "+apply)
	return steps
}
