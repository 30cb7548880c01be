package discovery_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/test/support/monorepo"
)

type files = map[string]string

const (
	resource = "resource \"a\" \"b\" {}\n"
	provider = resource + "provider \"a\" {}\n"
	stateful = resource + "terraform {\nbackend \"s3\" { key = \"k\" }\n}\n"
	partial  = resource + "terraform {\nbackend \"s3\" {}\n}\n"
	named    = stateful + "locals { a = terraform.workspace }\n"
	unit     = "include { path = find_in_parent_folders() }\n"
)

func treeOf(content files) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range content {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func render(content files, options discovery.Options) rendering.Result {
	return discovery.Find(treeOf(content), options).Render(discovery.Template{
		Spec: api.WorkspaceSpec{Terraform: api.Terraform{
			Version: "1.0.0", Terragrunt: &api.Terragrunt{Version: "2.0.0"},
		}},
		Versions: map[api.Engine]string{api.EngineOpenTofu: "1.1.1"},
	})
}

// describe gives a line to each Workspace, with only what is not the template's.
func describe(result rendering.Result) (lines []string) {
	for _, rendered := range result.Workspaces {
		ws, spec := rendered.Workspace, rendered.Workspace.Spec
		words := slices.Concat([]string{ws.Name + ":", spec.Source.Path, spec.Terraform.Workspace},
			spec.Terraform.VarFiles,
			cmp.Or(spec.Backend, &api.Backend{}).ConfigFiles, spec.Source.WatchPaths,
			[]string{ws.Labels[api.LabelSetOrder]})
		if spec.Terraform.Version != "1.0.0" {
			words = append(words, string(spec.Terraform.Engine), spec.Terraform.Version)
		}
		if spec.Terraform.Terragrunt != nil {
			words = append(words, "terragrunt", spec.Terraform.Terragrunt.Version)
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func call(source string) string { return "module \"m\" { source = \"" + source + "\" }\n" }

func TestWhatIsARoot(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		want  []string
		says  string
	}{
		"the repository itself": {files{"main.tf": resource}, []string{"root: ."}, ""},
		"not what is called": {
			files{"prod/main.tf": call("../net"), "net/main.tf": stateful}, []string{"prod: prod"},
			"net: skipped: it is a module that prod calls",
		},
		"not a module's repository": {
			files{"main.tf": resource, "examples/a/main.tf": stateful + call("../.."), "modules/x/main.tf": provider},
			nil, "examples/a: skipped: it is an example",
		},
		"not a cache": {
			files{"a/.terraform/modules/m/main.tf": stateful, "a/.terragrunt-cache/x/y/terragrunt.hcl": unit}, nil,
			"a/.terraform: skipped: it is a cache",
		},
		"not an uncalled module": {files{"net/main.tf": "variable \"a\" {}"}, nil, "needs variables"},
		"an environment named test": {
			files{"envs/test/main.tf": provider, "envs/prod/main.tf": provider, "app/tests/setup/main.tf": provider},
			[]string{"envs-prod: envs/prod", "envs-test: envs/test"}, "looks like a test",
		},
		"names that would collide": {
			files{"a/b/main.tf": stateful, "a-b/main.tf": stateful}, []string{"a-b-HASH: a-b", "a-b-HASH: a/b"}, "",
		},
		"workspaces": {
			files{"a/main.tf": named, "a/common.tfvars": "", "a/vars/dev.tfvars": "", "a/vars/eu-prod.tfvars.json": "",
				"a/x.auto.tfvars": "", "a/example.tfvars": ""},
			[]string{"a-dev: a dev a/common.tfvars a/vars/dev.tfvars",
				"a-eu-prod: a eu-prod a/common.tfvars a/vars/eu-prod.tfvars.json"}, "",
		},
		"backend files": {
			files{"a/main.tf": partial, "a/envs/dev/backend.hcl": "", "a/envs/dev/terraform.tfvars": "",
				"a/backend-prod.conf": ""},
			[]string{
				"a-dev: a a/envs/dev/terraform.tfvars a/envs/dev/backend.hcl", "a-prod: a a/backend-prod.conf",
			}, "",
		},
		"an environment named shared": {
			files{"a/main.tf": partial, "a/shared.tfbackend": `key = "s"`, "a/shared.tfvars": "",
				"a/shared-eu.tfbackend": `key = "e"`, "a/common.tfbackend": `bucket = "b"`},
			[]string{"a-shared: a a/shared.tfvars a/common.tfbackend a/shared.tfbackend",
				"a-shared-eu: a a/common.tfbackend a/shared-eu.tfbackend"}, "",
		},
		"not a stack's template": {
			files{"s/terragrunt.stack.hcl": "unit \"u\" {\nsource = \"x\"\npath = \"u\"\nvalues = values\n}"}, nil,
			"it is a template",
		},
		"a workspace that only keeps units apart": {
			files{"atlantis.yaml": "version: 3\nprojects: [{dir: a, workspace: a_b}]", "a/terragrunt.hcl": unit},
			[]string{"a-a-b: a terragrunt 2.0.0"}, "the default workspace is used",
		},
		"var files without states": {
			files{"a/main.tf": stateful, "a/dev.tfvars": "", "a/prod.tfvars": ""}, nil, "nothing says which state",
		},
		"versions": {
			files{".terraform-version": "\ufeff1.5.7\r\n", "a/main.tf": resource, "b/main.tofu": resource,
				"c/main.tf": "terraform { required_version = \"= 1.3.0\" }", "d/main.tf": resource,
				"d/.tool-versions": "opentofu 1.8.0\n", "e/main.tf": "terraform { required_version = \"~> 1.9\" }"},
			[]string{"a: a terraform 1.5.7", "b: b opentofu 1.1.1", "c: c terraform 1.3.0", "d: d opentofu 1.8.0",
				"e: e terraform 1.5.7"}, "does not meet its required_version",
		},
		"units": {
			files{"terragrunt.hcl": "inputs = {}", ".terragrunt-version": "0.99.0", "lib/net/main.tf": stateful,
				"lib/other/main.tf": partial, "live/vpc/terragrunt.hcl": unit + `
					locals { base = "${get_parent_terragrunt_dir()}/../../lib" }
					terraform { source = "${local.base}//net" }`},
			[]string{"live-vpc: live/vpc terragrunt 0.99.0"},
			"lib/net: skipped: it is the module of the Terragrunt unit",
		},
		"stacks": {
			files{"prod/terragrunt.stack.hcl": "stack \"s\" {\nsource = \"../stacks/s\"\npath = \"eu\"\n}\n" +
				"stack \"far\" {\nsource = \"git::https://a.example/x\"\npath = \"x\"\n}\n",
				"stacks/s/terragrunt.stack.hcl": "unit \"u\" {\nsource = \"${get_repo_root()}/units/u\"\n" +
					"path = \"db\"\n}",
				"units/u/terragrunt.hcl": unit},
			[]string{"prod-eu-db: prod/.terragrunt-stack/eu/.terragrunt-stack/db terragrunt 2.0.0"},
			"prod/terragrunt.stack.hcl:5: warning: skipped, because only Terragrunt",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := render(test.files, discovery.Options{})
			got := describe(result)
			for i := range got {
				got[i] = regexp.MustCompile(`-[0-9a-f]{6}:`).ReplaceAllString(got[i], "-HASH:")
			}
			assert.Equal(t, test.want, got)
			assert.Zero(t, result.Errors())
			assert.Contains(t, fmt.Sprint(result.Problems), test.says)
		})
	}
}

const atlantis = `version: 3
automerge: true
projects:
  - &app
    name: app/dev
    dir: ./app/
    workspace: dev
    terraform_version: v1.9.6
    workflow: files
    autoplan:
      when_modified: ["*.tf", "../shared/**/*.json", "!README.md"]
  - <<: *app
    name: app/prod
    workspace: prod
    depends_on: [app/dev]
    apply_requirements: [approved]
  - dir: edge/*
    terraform_distribution: opentofu
    execution_order_group: 2
  - dir: gone
workflows:
  files:
    plan:
      steps:
        - run: make lint
        - env: {name: REGION, value: eu}
        - init:
            extra_args: ["-backend-config=../backends/$WORKSPACE.hcl", "-backend-config", "key=a b", -upgrade]
        - plan:
            extra_args: ["-var-file ../all.tfvars", "-var", "size=3", "-parallelism=4", "-lock-timeout=5m"]
`

func atlantisRepository(text string) files {
	return files{
		"atlantis.yaml": text, "app/main.tf": partial, "app/env/prod.tfvars": "", "edge/a/main.tf": resource,
		"edge/docs/README.md": "", "unlisted/main.tf": stateful,
	}
}

func TestAtlantisProjects(t *testing.T) {
	clean := strings.Replace(atlantis, `"key=a b"`, `"key='a b'"`, 1)
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean} {
		result := render(atlantisRepository(text), discovery.Options{})
		require.Equal(t, []string{
			"app-dev: app dev all.tfvars backends/dev.hcl shared 1 terraform 1.9.6",
			"app-prod: app prod all.tfvars app/env/prod.tfvars backends/prod.hcl shared 2 terraform 1.9.6",
			"edge-a: edge/a 3 opentofu 1.1.1",
		}, describe(result), result.Problems)
	}
	result := render(atlantisRepository(clean), discovery.Options{})
	spec := result.Workspaces[0].Workspace.Spec
	assert.Equal(t, api.PolicyObserve, spec.Policy)
	assert.JSONEq(t, `{"key": "a b"}`, string(spec.Backend.Config.Raw))
	assert.JSONEq(t, `{"size": "3"}`, string(spec.Values.Raw))
	assert.EqualValues(t, 4, spec.Terraform.Parallelism)
	assert.Equal(t,
		[]corev1.EnvVar{{Name: "REGION", Value: "eu"}, {Name: "TF_CLI_ARGS_plan", Value: "-lock-timeout=5m"}},
		spec.Pod.Env)
	var lines []int
	for _, problem := range result.Problems {
		lines = append(lines, problem.At.Line)
	}
	assert.Equal(t, []int{2, 11, 16, 20, 25, 28, 0}, lines, result.Problems)
	assert.Equal(t, []string{"edge-a: edge/a 3 opentofu 1.1.1"},
		describe(render(atlantisRepository(clean), discovery.Options{Paths: []string{"*/"}, Exclude: []string{"app"}})))
}

func TestOnlyTheTemplateMayHoldReferences(t *testing.T) {
	const secret = "${{ secret:acme.token }}"
	for name, test := range map[string]struct{ project, written, want string }{
		"a quote after the dollar": {"app", `$'{{ secret:acme.token }}'`, secret},
		"the project's name":       {secret, `"$PROJECT_NAME"`, secret},
		"an output":                {"app", `a$'{{tfworkspace:db:outputs.key}}'`, "a${{tfworkspace:db:outputs.key}}"},
		"an escaped one":           {"$" + secret, `"$PROJECT_NAME"`, "$" + secret},
		"a tab before its kind":    {"app", "$'{{\tsecret:acme.token}}'", "${{\tsecret:acme.token}}"},
		"a malformed one":          {"app", `$'{{ secret:acme'`, "${{ secret:acme"},
		"another template":         {"app", `$'{{ secrets.TOKEN }}'`, "${{ secrets.TOKEN }}"},
	} {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf("version: 3\nprojects: [{name: %q, dir: app}]\n"+
				"workflows: {default: {plan: {steps: [{plan: {extra_args: [-var, %q]}}]}}}",
				test.project, "x="+test.written)
			result := discovery.Find(treeOf(atlantisRepository(text)), discovery.Options{}).Render(discovery.Template{
				Spec: api.WorkspaceSpec{
					Terraform: api.Terraform{Version: "1.0.0"},
					Values:    &runtime.RawExtension{Raw: []byte(`{"own": "${{ secret:own.key }}"}`)},
				},
			})
			require.Len(t, result.Workspaces, 1, result.Problems)
			values, err := valueref.Substitute(result.Workspaces[0].Workspace.Spec.Values.Raw,
				func(valueref.Reference) (json.RawMessage, error) { return json.RawMessage(`"resolved"`), nil })
			require.NoError(t, err)
			assert.JSONEq(t, fmt.Sprintf(`{"own": "resolved", "x": %q}`, test.want), string(values))
		})
	}
}

func TestABrokenFileGivesItsLineAndTheCause(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"atlantis.yaml", "version: 3\nprojects:\n\t- dir: a", "atlantis.yaml:3: error: not valid YAML"},
		{"atlantis.yaml", "version: 3\nproject: []", `atlantis.yaml:2: error: "project" is not a key`},
		{"atlantis.yaml", "version: 3\nprojects:\n- dir: ../a", "atlantis.yaml:3: error: a project needs a dir"},
		{"atlantis.yaml", "version: 3\nprojects: [{dir: a}, {dir: a}]", "atlantis.yaml:2: error: another project"},
		{"atlantis.yaml", "version: 3\nprojects: [{name: a, dir: a, depends_on: [a]}]", ":2: error: depends_on leads"},
		{"atlantis.yaml", "", "atlantis.yaml:1: error: it holds 0 documents"},
		{
			"atlantis.yaml", "#\n" + strings.Repeat("#", discovery.MaxAtlantisBytes),
			":2: error: the file passes the limit",
		},
		{"b/terragrunt.hcl", unit + "inputs = {\n", "b/terragrunt.hcl:3: error: Missing expression"},
		{"b/terragrunt.hcl", unit + strings.Repeat("#", 1<<20), "b/terragrunt.hcl:2: error: File too large"},
		{"b/terragrunt.hcl", "a = " + strings.Repeat("[", 900_000), "b/terragrunt.hcl:1: error: Nested too deeply"},
		{"b/main.tf", resource + "}", "b/main.tf:2: error: Argument or block definition required"},
	} {
		result := render(files{"a/main.tf": stateful, test.file: test.text}, discovery.Options{})
		require.Equal(t, 1, result.Errors(), result.Problems)
		assert.Contains(t, result.Problems[0].String(), test.want)
		excluded := render(files{"a/main.tf": stateful, test.file: test.text},
			discovery.Options{Exclude: []string{"b"}})
		assert.Equal(t, test.file != "atlantis.yaml", excluded.Errors() == 0)
	}
}

func TestABrokenTemplateIsAnErrorWhereverItLies(t *testing.T) {
	result := render(files{
		"live/terragrunt.stack.hcl": "stack \"s\" {\nsource = \"../lib\"\npath = \"s\"\n}",
		"lib/terragrunt.stack.hcl":  "{",
	}, discovery.Options{Paths: []string{"live"}})
	assert.Contains(t, fmt.Sprint(result.Problems), "lib/terragrunt.stack.hcl:1: error")
}

func BenchmarkDiscovery(b *testing.B) {
	for _, roots := range []int{150, 1500} {
		b.Run(strconv.Itoa(roots), func(b *testing.B) {
			content, _ := monorepo.Write(roots / monorepo.RootsPerTeam)
			dir := b.TempDir()
			for name, text := range content {
				require.NoError(b, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o755))
				require.NoError(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			}
			template := discovery.Template{Spec: api.WorkspaceSpec{
				Terraform: api.Terraform{Version: "1.0.0", Terragrunt: &api.Terragrunt{Version: "2.0.0"}},
			}}
			for b.Loop() {
				require.Len(b, discovery.Find(os.DirFS(dir), discovery.Options{}).Render(template).Workspaces, roots)
			}
		})
	}
}
