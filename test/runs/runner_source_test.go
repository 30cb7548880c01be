package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestAGitSourceIsPlannedAppliedAndThenLeftAlone(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		target := filepath.Join(t.TempDir(), "greeting")
		repo := gitserver.NewRepo(t)
		commit := repo.Commit(map[string]string{
			"envs/prod/main.tf": `
				variable "target" {}
				variable "text" {}
				module "file" {
				  source = "../../modules/file"
				  target = var.target
				  text   = var.text
				}
				output "list" { value = [1, "two"] }
				output "text" {
				  value     = var.text
				  sensitive = true
				}`,
			"envs/prod/terraform.tfvars": `text = "loses to tfvarsPath"`,
			"modules/file/main.tf": `
				variable "target" {}
				variable "text" {}
				resource "local_file" "this" {
				  filename = var.target
				  content  = "${var.text} ${file("${path.module}/name.txt")}"
				}
				resource "terraform_data" "where" { input = abspath(path.root) }`,
			"modules/file/name.txt": "world",
			"vars/prod.tfvars":      fmt.Sprintf("\ufefftarget = %q\r\ntext = \"hello\"\r\n", target),
			// A checkout this large is fetched again by the apply, and not saved with the plan.
			"modules/file/large.txt": strings.Repeat("filler\n", 200_000),
		})
		f.git(repo, "envs/prod")
		f.spec.Terraform.TfvarsPath = "vars/prod.tfvars"
		f.start()

		run := f.endedAs(1, api.ResultApplied)
		written, err := os.ReadFile(target)
		require.NoError(t, err)
		assert.Equal(t, "hello world", string(written))
		assert.Equal(t, map[string]string{"list": `[1,"two"]`, "text": "hello"}, f.outputs())
		assert.Equal(t, commit, run.Status.Commit)
		assert.Equal(t, []string{".gitmodules", "envs/prod", "modules/file", "vars/prod.tfvars"},
			run.Status.Watch.Paths)
		assert.EqualValues(t, 2, run.Status.Summary.Create)
		assert.EqualValues(t, 2, run.Status.State.Resources)
		assert.True(t, run.Status.Outputs[0].JSON)
		assert.True(t, run.Status.Outputs[1].Sensitive)
		assert.Contains(t, f.read(run.Status.ReadablePlan), "module.file.local_file.this")
		assert.Contains(t, f.read(run.Status.Apply.Log), "Fetched "+commit)
		assert.Contains(t, f.read(run.Status.Apply.Log), "Apply complete!")
		f.Get(stateSecret(), &corev1.Secret{})

		f.annotate(api.AnnotationReconcileRequest, "again")
		again := f.endedAs(2, api.ResultNoChanges)
		assert.Nil(t, again.Status.SavedPlan)
		assert.Equal(t, run.Status.Outputs, again.Status.Outputs)
		assert.Equal(t, run.Status.State, again.Status.State)
	})
}

func TestAFaultySourceFailsWithItsCause(t *testing.T) {
	t.Parallel()
	const valid = `resource "terraform_data" "a" {}`
	for _, test := range []struct {
		name, path, tfvars, link, want string
		files                          map[string]string
	}{
		{
			name:  "broken HCL gives the engine's diagnostic",
			files: map[string]string{"main.tf": `resource "terraform_data" "a" {`},
			want:  "Error: Unclosed configuration block",
		},
		{
			name: "a folder with no configuration is not an empty plan", path: "docs",
			files: map[string]string{"docs/README.md": "x"}, want: `the folder "docs" holds no configuration`,
		},
		{
			name: "the path cannot leave the checkout", path: "../..", files: map[string]string{"main.tf": valid},
			want: `source.path: "../.." is outside the source`,
		},
		{
			name: "a var file cannot be a link out of the checkout", path: "app", tfvars: "prod.tfvars",
			link: "prod.tfvars", files: map[string]string{"app/main.tf": valid}, want: "terraform.tfvarsPath",
		},
		{name: "a committed state is not ignored", want: "the source holds a terraform.tfstate",
			files: map[string]string{"main.tf": valid, "terraform.tfstate": `
			{"version": 4, "serial": 1, "lineage": "old", "outputs": {"a": {"value": "b", "type": "string"}}}`}},
		{
			name:  "a Terragrunt unit is not run without Terragrunt",
			files: map[string]string{"main.tf": valid, "terragrunt.hcl": "inputs = {}"},
			want:  "set terraform.terragrunt.version",
		},
		{
			name:  "the local backend is refused",
			files: map[string]string{"main.tf": "terraform {\n backend \"local\" {}\n}"},
			want:  "would leave the state on the pod's disk",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, tofu)
			repo := gitserver.NewRepo(t)
			repo.Commit(test.files)
			if test.link != "" {
				outside := filepath.Join(t.TempDir(), "outside.tfvars")
				require.NoError(t, os.WriteFile(outside, nil, 0o600))
				repo.Symlink(test.link, outside)
			}
			f.git(repo, test.path)
			f.spec.Terraform.TfvarsPath = test.tfvars
			f.start()

			run := f.endedAs(1, api.ResultFailed)
			assert.Equal(t, api.VerdictFailed, run.Status.Plan.Verdict)
			assert.Contains(t, run.Status.Plan.Message, test.want)
			assert.Contains(t, f.read(run.Status.Plan.Log), test.want)
			assert.Nil(t, run.Status.Apply)
		})
	}
}

func TestAModuleAddressIsTheRootModuleWithTheRestOfItsPackage(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		repo := gitserver.NewRepo(t)
		repo.Commit(map[string]string{
			"stacks/web/main.tf": `
				variable "size" { type = number }
				module "shared" { source = "../../shared" }
				output "answer" {
				  value = "${module.shared.word}-${var.size}-${file("${path.module}/conf/extra.txt")}"
				}`,
			"shared/main.tf": `output "word" { value = "shared" }`,
		})
		f.spec.Source = api.Source{Module: "git::" + repo.URL + "//stacks/web?ref=main"}
		f.spec.Values = raw(`{"size": 3}`)
		f.spec.Files = []api.File{{Destination: "conf/extra.txt", Content: "added"}}
		f.start()

		run := f.endedAs(1, api.ResultApplied)
		assert.Equal(t, map[string]string{"answer": "shared-3-added"}, f.outputs())
		assert.Nil(t, run.Status.Watch)
	})
}

func TestAPrivateModuleIsAppliedAsItWasPlanned(t *testing.T) {
	f := newFixture(t, tofu)
	server := gitserver.NewHTTPS(t)
	library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
	library.Commit(map[string]string{
		"main.tf": `output "text" { value = file("${path.module}/text") }`, "text": "as planned",
	})
	repo.Commit(map[string]string{"main.tf": fmt.Sprintf(`
		module "library" { source = "git::%s?ref=main" }
		resource "terraform_data" "a" { input = module.library.text }
		output "text" { value = terraform_data.a.output }`, library.URL)})
	f.Create(repo.Secret(f.Namespace, "repository"))
	f.git(repo, ".")
	f.spec.AutoApply = new(false)
	f.start()

	run := f.parked()
	library.Commit(map[string]string{"text": "pushed after the plan"})
	f.approve(run)
	f.endedAs(1, api.ResultApplied)
	assert.Equal(t, map[string]string{"text": "as planned"}, f.outputs())
}
