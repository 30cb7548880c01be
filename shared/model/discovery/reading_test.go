package discovery_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/shared/model/discovery"
)

// reading is a repository, its Workspaces, and a part of what is said of it. An empty says means that nothing is.
type reading struct {
	files      files
	want, says string
}

func readAll(t *testing.T, tests map[string]reading) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			result := render(test.files, discovery.Options{})
			assert.Equal(t, test.want, strings.Join(describe(result), "; "))
			assert.Zero(t, result.Errors(), result.Problems)
			if assert.Contains(t, fmt.Sprint(result.Problems), test.says); test.says == "" {
				assert.Empty(t, result.Problems)
			}
		})
	}
}

func TestAServiceThatSelectsWorkspacesIsNamed(t *testing.T) {
	module := func(block, workspaces string) string {
		return fmt.Sprintf("%sterraform {\n%s {\n%s\n}\n}\n", resource, block, workspaces)
	}
	tags := module("cloud", `workspaces { tags = ["a"] }`)
	readAll(t, map[string]reading{
		"by tags": {files{"a/main.tf": tags}, "a: a", "a: warning: its cloud block selects workspaces by tags"},
		"in JSON": {
			files{"a/main.tf.json": `{"terraform": {"cloud": {"workspaces": {"tags": {"a": "b"}}}}}`}, "a: a",
			"by tags",
		},
		"by a prefix": {
			files{"a/main.tf": module(`backend "remote"`, `workspaces { prefix = "a-" }`)}, "a: a", "by prefix",
		},
		"by the environment": {files{"a/main.tf": module("cloud", "")}, "a: a", "write a name or tags"},
		"by name":            {files{"a/main.tf": module("cloud", `workspaces { name = "a" }`)}, "a: a", ""},
		"a project without one": {
			files{"a/main.tf": tags, "atlantis.yaml": "version: 3\nprojects: [{dir: a}]"}, "a: a",
			"atlantis.yaml:2: warning: its cloud block selects",
		},
		"a project with one": {
			files{"a/main.tf": tags, "atlantis.yaml": "version: 3\nprojects: [{dir: a, workspace: x}]"}, "a-x: a x", "",
		},
	})
}

func TestAFileIsJudgedByWhatItSets(t *testing.T) {
	const variables = "variable \"size\" {}\nvariable \"region\" {}\nvariable \"bucket\" {}\nvariable \"key\" {}\n"
	const state = "bucket = \"b\"\nkey = \"k\"\n"
	with := func(module, file, text string) files { return files{"a/main.tf": module, "a/" + file: text} }
	readAll(t, map[string]reading{
		"variables, whatever the name": {
			files{"a/main.tf": named + variables, "a/variables/prod/mobile-backend.tfvars": "size = 1\nregion = \"r\"",
				"a/variables/dev/mobile-backend.tfvars": "\ufeffsize = 1\r\n"},
			"a-dev: a dev a/variables/dev/mobile-backend.tfvars; a-prod: a prod a/variables/prod/mobile-backend.tfvars",
			"",
		},
		"undeclared variables": {with(partial, "prod-backend.tfvars", "size = 1"), "a: a a/prod-backend.tfvars", ""},
		"a broken var file": {
			with(partial+variables, "prod-backend.tfvars", "size = ["), "a: a a/prod-backend.tfvars", "",
		},
		"another backend's setting": {
			with(partial+`variable "environment" {}`, "prod-backend.tfvars", `environment = "p"`),
			"a: a a/prod-backend.tfvars", "",
		},
		"no backend to set": {
			with(provider+variables, "prod-backend.tfvars", `region = "r"`), "a: a a/prod-backend.tfvars", "",
		},
		"backend beside frontend": {
			files{"a/main.tf": named + variables, "a/backend.tfvars": "size = 1", "a/frontend.tfvars": "size = 2"},
			"a-backend: a backend a/backend.tfvars; a-frontend: a frontend a/frontend.tfvars", "",
		},
		"settings, whatever the name": {
			files{"a/main.tf": partial, "a/config/dev.conf": state, "a/config/prod.tfvars": state},
			"a-dev: a a/config/dev.conf; a-prod: a a/config/prod.tfvars", "",
		},
		"the name decides a doubt": {
			files{"a/main.tf": partial + variables, "a/prod.backend.tfvars": state, "a/prod.tfvars": state},
			"a-prod: a a/prod.tfvars a/prod.backend.tfvars", "",
		},
		"a setting that is not listed": {
			with(partial, "prod-backend.hcl", state+"novel = 1"), "a-prod: a a/prod-backend.hcl", "",
		},
		"a broken backend file": {with(partial, "prod-backend.hcl", "key = ["), "a-prod: a a/prod-backend.hcl", ""},
		"a web server's file": {
			with(stateful, "files/backend.conf", "upstream backend { server a:80; }"), "a: a",
			"a/files/backend.conf: skipped: what it holds are not the settings",
		},
		"another tool's HCL": {with(partial, "backend.pkr.hcl", `source "a" "b" {}`), "a: a", "are not the settings"},
		"a policy":           {with(partial, "policy.hcl", `path "a" {}`), "a: a", ""},
		"a sample":           {with(stateful, "example.tfvars", ""), "a: a", "says that it is a sample"},
		"no workspace's name": {
			files{"a/main.tf": named, "a/dev.tfvars": "", "a/прод.tfvars": ""}, "a-dev: a dev a/dev.tfvars",
			`the var files for "прод" are left out`,
		},
	})
}

func TestAnEnvironmentMayBeNamedExample(t *testing.T) {
	const remoteState = "remote_state {\nbackend = \"s3\"\n}\n"
	readAll(t, map[string]reading{
		"with a backend": {
			files{"environments/example/main.tf": stateful}, "environments-example: environments/example", "",
		},
		"with a backend file": {
			files{"sample/dns/main.tf": partial, "sample/dns/s3.tfbackend": ""},
			"sample-dns: sample/dns sample/dns/s3.tfbackend", "",
		},
		"a unit": {
			files{"live/example/terragrunt.hcl": `include { path = find_in_parent_folders("root.hcl") }`,
				"root.hcl": remoteState},
			"live-example: live/example terragrunt 2.0.0", "",
		},
		"by a pattern": {
			files{"envs/example/main.tf": stateful, "atlantis.yaml": "version: 3\nprojects: [{dir: envs/*}]"},
			"envs-example: envs/example", "",
		},
		"not without a state": {files{"environments/example/main.tf": provider}, "", "it is an example"},
		"not with a local one": {
			files{"example/main.tf": "terraform {\nbackend \"local\" { path = \"a\" }\n}"}, "", "it is an example",
		},
		"not a module's own": {
			files{"net/main.tf": resource, "net/example/main.tf": stateful + call("../")}, "",
			"although it names a state",
		},
		"not one of many": {files{"examples/a/main.tf": stateful}, "", "list it in atlantis.yaml"},
	})
	broken := render(files{"environments/example/main.tf": "{"}, discovery.Options{})
	assert.Equal(t, []string{"environments/example"}, broken.Undecided, "a typo must not remove its Workspace")
}

func TestAUnitNamesItsPrograms(t *testing.T) {
	const (
		include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
		tofu    = "terraform_binary = \"tofu\"\n"
		onTofu  = "a: a opentofu 1.1.1 terragrunt 2.0.0"
		plain   = "a: a terragrunt 2.0.0"
	)
	unitWith := func(root, own string) files { return files{"root.hcl": root, "a/terragrunt.hcl": include + own} }
	project := func(keys, steps string) files {
		all := unitWith(tofu, "")
		all["atlantis.yaml"] = "version: 3\nprojects: [{dir: a, " + keys + "}]\n" +
			"workflows: {default: {" + planning(steps) + "}}"
		return all
	}
	readAll(t, map[string]reading{
		"its own":         {unitWith("", tofu), onTofu, ""},
		"an included one": {unitWith(`terraform_binary = "/opt/terraform/bin/tofu"`, ""), onTofu, ""},
		"its own wins":    {unitWith(tofu, `terraform_binary = "terraform"`), plain, ""},
		"from a local":    {unitWith("locals { a = \"tofu\" }\nterraform_binary = local.a", ""), onTofu, ""},
		"not merged": {
			files{"root.hcl": tofu,
				"a/terragrunt.hcl": "include {\npath = \"../root.hcl\"\nmerge_strategy = \"no_merge\"\n}"},
			plain, "",
		},
		"a computed one": {
			unitWith(`terraform_binary = get_env("A", "tofu")`, ""), plain,
			"root.hcl:1: warning: terraform_binary is left",
		},
		"a wrapper": {unitWith("", `terraform_binary = "./terraform-wrapper.sh"`), plain, "terraform_binary is left"},
		"in JSON": {
			files{"a/terragrunt.hcl.json": `{"terraform_binary": "tofu"}`, "a/main.tf": resource}, plain, "is left",
		},
		"the other engine's version is not taken": {
			files{".terraform-version": "1.5.7", "root.hcl": tofu, "a/terragrunt.hcl": include}, onTofu, "",
		},
		"exact constraints": {
			unitWith(tofu+"terraform_version_constraint = \"= 1.9.1\"\nterragrunt_version_constraint = \"0.99.1\"", ""),
			"a: a opentofu 1.9.1 terragrunt 0.99.1", "",
		},
		"a constraint that is not met": {
			unitWith(`terraform_version_constraint = ">= 1.9"`, ""), plain, "does not meet",
		},
		"a stack's unit": {
			files{"root.hcl": tofu, "lib/terragrunt.hcl": include,
				"s/terragrunt.stack.hcl": "unit \"u\" {\nsource = \"../lib\"\npath = \"u\"\n}"},
			"s-u: s/.terragrunt-stack/u opentofu 1.1.1 terragrunt 2.0.0", "it is a template",
		},
		"over the project's distribution": {
			project("terraform_distribution: terraform, terraform_version: 1.5.7", "plan"), onTofu,
			"terraform_binary calls opentofu",
		},
		"under the workflow's path": {
			project("", "{env: {name: TG_TF_PATH, value: terraform}}, plan"), plain, "",
		},
		"a path with the project's version": {
			project("terraform_version: 1.5.7",
				`{env: {name: TG_TF_PATH, command: 'echo "terraform${ATLANTIS_TERRAFORM_VERSION}"'}}, plan`),
			"a: a terraform 1.5.7 terragrunt 2.0.0", "takes no steps",
		},
		"a path with the project's distribution": {
			project("terraform_distribution: terraform",
				`{env: {name: TG_TF_PATH, command: 'echo $ATLANTIS_TERRAFORM_DISTRIBUTION'}}, plan`),
			plain, "takes no steps",
		},
	})
}

// A name is a state key, so these must never change.
func TestANameInAnyScriptIsReadableAndItsOwn(t *testing.T) {
	for written, want := range map[string]string{
		"платежи/прод": "platezhi-prod-137c74", "北京": "bei-jing-68c77e", "背景": "bei-jing-f4b669",
		"café": "cafe-850f7d", "cafe\u0301": "cafe-850f7d", "🚀": "root-ebbc0b", "plain_Name": "plain-name",
		strings.Repeat("щ", 100): strings.Repeat("shch", 28) + "s-50ac3c",
	} {
		content := files{"a/main.tf": stateful,
			"atlantis.yaml": "version: 3\nprojects: [{dir: a, name: " + written + "}]"}
		name := render(content, discovery.Options{}).Workspaces[0].Workspace.Name
		assert.Equal(t, want, name, written)
		assert.Empty(t, validation.IsDNS1123Subdomain(name))
	}
	folders := render(files{"сеть/main.tf": stateful, "网络/main.tf": stateful}, discovery.Options{})
	require.Equal(t, []string{"set-aba724: сеть", "wang-luo-f286b5: 网络"}, describe(folders))
}
