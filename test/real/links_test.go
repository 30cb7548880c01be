//go:build real

package real_test

import (
	"strings"
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
)

func TestALinkedFolderKeepsItsName(t *testing.T) {
	stamp := Files{
		"root.hcl": rootHCL,
		"stamp/north/main.tf": `variable "given" {}` + "\n" +
			shows(`[var.given, strcontains(path.cwd, "/blue/")]`),
		"stamp/north/terragrunt.hcl": includeRoot + `inputs = { given = path_relative_to_include() }`,
	}
	blue := Files{"blue": "stamp"}
	differAll(t, map[string]Case{
		"a unit": {Files: stamp, Links: blue, Root: Root{Path: "blue/north", Terragrunt: true}},
		"a unit that is the link, and its dependency": {
			Files: Files{
				"root.hcl": rootHCL, "envs/blue/color.txt": "blue", "templates/color.txt": "none",
				"templates/net/main.tf":        `variable "color" {}` + "\n" + shows("var.color"),
				"templates/net/terragrunt.hcl": includeRoot + `inputs = { color = file("../color.txt") }`,
				"templates/app/main.tf":        `variable "net" {}` + "\n" + shows("var.net"),
				"templates/app/terragrunt.hcl": includeRoot + `
					dependency "net" { config_path = "../net" }
					exclude {
					  if      = false
					  actions = ["all"]
					}
					inputs = { net = dependency.net.outputs.it }`,
			},
			Links: Files{"envs/blue/net": "../../templates/net", "envs/blue/app": "../../templates/app"},
			Needs: []Root{{Path: "envs/blue/net", Terragrunt: true}},
			Root:  Root{Path: "envs/blue/app", Terragrunt: true}, Engines: onlyTofu,
			Later: []Commit{{Files: Files{"envs/blue/color.txt": "navy"}}},
		},
		"a state under the target's name is not built again": {
			Files: Files{
				"stamp/north/main.tf": shows("1"), "stamp/north/terragrunt.hcl": includeRoot,
				"root.hcl": strings.Replace(rootHCL, "${path_relative_to_include()}", "stamp/north", 1),
			},
			Links: blue, Root: Root{Path: "blue/north", Terragrunt: true}, Engines: onlyTofu,
			Later: []Commit{{Files: Files{"root.hcl": rootHCL}, Refused: api.ReasonStateChanged}},
		},
		"an excluded unit that is the link": {
			Files: Files{"stamp/main.tf": shows("1"), "stamp/terragrunt.hcl": `
				exclude {
				  if      = basename(get_terragrunt_dir()) == "blue"
				  actions = ["apply"]
				}`},
			Links: blue, Root: Root{Path: "blue", Terragrunt: true}, Refused: api.ReasonExcluded, Engines: onlyTofu,
		},
		"a dependency in the same folder that no Workspace runs": {
			Files: Files{
				"stamp/main.tf": shows("1"), "stamp/terragrunt.hcl": `dependency "it" { config_path = "../green" }`,
			},
			Links: Files{"blue": "stamp", "green": "stamp"}, Root: Root{Path: "blue", Terragrunt: true},
			Refused: "so a Workspace must run it", Engines: onlyTofu,
		},
		"a root module": {
			Files: Files{
				"modules/part/main.tf": `output "it" { value = path.module }`,
				"prod.tfbackend":       `key = "prod"`,
				"stamp/main.tf": stateAt("replaced") + `variable "given" {}
					module "part" { source = "../modules/part" }
					` + shows(`[basename(path.cwd), basename(dirname(abspath(path.root))), var.given, module.part.it]`),
			},
			Links: Files{"envs/eu/blue": "../../stamp"},
			Root: Root{
				Path: "envs/eu/blue", Values: `{"given": 1}`,
				ByHand: func(r *byhand.Root) { r.InitFlags = []string{"-backend-config=key=prod"} },
				Spec: func(spec *api.WorkspaceSpec) {
					spec.Backend = &api.Backend{ConfigFiles: []string{"prod.tfbackend"}}
				},
			},
			Later: []Commit{{Files: Files{"stamp/more.tf": `output "more" { value = 1 }`}}},
		},
	})
}
