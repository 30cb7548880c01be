package runs_test

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func unzipped(t *testing.T, file string) files {
	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer func() { _ = archive.Close() }()
	content := files{}
	for _, entry := range archive.File {
		opened, err := entry.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(opened)
		require.NoError(t, err)
		content[entry.Name] = string(text)
	}
	return content
}

// archiving zips a folder once as it is planned, and once as it is applied.
func archiving(source, into string) string {
	return fmt.Sprintf(`
		data "archive_file" "planned" {
		  type        = "zip"
		  source_dir  = %[1]s
		  output_path = "%[2]s/planned.zip"
		}
		resource "terraform_data" "first" {}
		data "archive_file" "applied" {
		  type        = "zip"
		  source_dir  = %[1]s
		  output_path = "%[2]s/applied.zip"
		  depends_on  = [terraform_data.first]
		}
		`, source, into)
}

func assertNoMarker(t *testing.T, content files) {
	for file, text := range content {
		assert.False(t, strings.Contains(text, "MARKER"), "%s holds a value", file)
	}
}

func TestAnArchiveOfTheModuleHoldsNoValue(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		zips, repo, library := t.TempDir(), gitserver.NewRepo(t), gitserver.NewRepo(t)
		library.Commit(files{
			"main.tf":       "module \"inner\" { source = \"./inner\" }\noutput \"at\" { value = module.inner.at }",
			"inner/main.tf": `output "at" { value = path.module }`,
		})
		const committed = "pw = \"file\"\nlist = [\"file\"]\ntoken = \"file\"\nsize = \"file\"\n"
		repo.Commit(files{"prod.tfvars": `size = "prod"`, "app/terraform.tfvars": committed,
			"app/main.tf": archiving("path.module", zips) + fmt.Sprintf(`
				module "library" { source = "git::%s" }
				variable "pw" {}
				variable "size" {}
				variable "list" { type = list(string) }
				variable "ticket" { ephemeral = true }
				variable "token" { ephemeral = true }
				resource "terraform_data" "given" {
				  provisioner "local-exec" {
				    command     = "test $GIVEN = MARKER-pw.MARKER-pw"
				    environment = { GIVEN = "${var.ticket}.${var.token}" }
				  }
				}
				output "all" { value = [var.pw, var.size, var.list, module.library.at] }`, library.URL)})
		f.git(repo, "app")
		f.secret("db", files{"pw": "MARKER-pw", "list": `["MARKER-$${a}"] # as TF_VAR_ reads it`})
		f.variables(fromSecret("list", "db", "list"), fromSecret("token", "db", "pw"))
		f.spec.Values = raw(`{"pw": "${{ secret:db.pw }}", "ticket": "${{ secret:db.pw }}"}`)
		f.spec.Terraform.VarFiles = []string{"prod.tfvars"}
		f.Create(&api.ProviderConfig{ObjectMeta: f.Meta("backend"), Spec: api.ProviderConfigSpec{
			Type: "http", Secrets: []api.ProviderSecret{{Name: "PW", SecretKeyRef: keyOf("db", "pw")}},
			Config: fmt.Sprintf(`{"address": %q, "username": "u", "password": "${{ secrets.PW }}"}`,
				f.newBackend().address),
		}}, &api.ProviderConfig{ObjectMeta: f.Meta("unused"), Spec: api.ProviderConfigSpec{
			Type: "null", Secrets: []api.ProviderSecret{{Name: "PW", SecretKeyRef: keyOf("db", "pw")}},
			Config: `{"alias": "unused", "token": "${{ secrets.PW }}"}`,
		}})
		f.spec.Context = &api.Context{
			Backend: &api.NameRef{Name: "backend"}, Providers: []api.NameRef{{Name: "unused"}},
		}
		f.start()

		f.endedAs(1, api.ResultApplied)
		assert.Equal(t, `["MARKER-pw","prod",["MARKER-${a}"],".terraform/modules/library/inner"]`, f.outputs()["all"])
		for _, archive := range []string{"planned.zip", "applied.zip"} {
			content := unzipped(t, filepath.Join(zips, archive))
			assert.Equal(t, committed, content["terraform.tfvars"])
			maps.DeleteFunc(content, func(file, _ string) bool {
				return file == "main.tf" || strings.HasPrefix(file, ".terraform/modules/library/")
			})
			assertNoMarker(t, content)
			assert.Equal(t, []string{
				".terraform.lock.hcl", "magos_providers.tf.json", "magos_secrets.tf", "terraform.tfvars",
				"zz_magos_backend_override.tf",
			}, slices.Sorted(maps.Keys(content)))
		}
	})
}

func TestAnArchiveOfAUnitsRepositoryHoldsNoValue(t *testing.T) {
	f, zips, repo := newFixture(t, tofu), t.TempDir(), gitserver.NewRepo(t)
	repo.Commit(files{
		"unit/main.tf": archiving("var.root", zips) + `
			variable "root" {}
			variable "pw" {}
			variable "flag" {}
			variable "input" {}
			output "all" { value = [var.pw, var.flag, var.input] }`,
		"unit/terraform.tfvars": `flag = "file"`,
		"unit/terragrunt.hcl": fmt.Sprintf(`
			inputs = { root = get_repo_root(), input = get_env("TF_VAR_secret") }
			terraform {
			  extra_arguments "flag" {
			    commands  = ["plan"]
			    arguments = ["-var", "flag=${get_env("TF_VAR_secret")}"]
			  }
			}
			remote_state {
			  backend = "http"
			  config  = { address = %q, username = "u", password = get_env("TF_VAR_secret") }
			}`, f.newBackend().address),
		"unit/backend.tf": "terraform {\n  backend \"http\" {}\n}\n",
	})
	f.git(repo, "unit")
	f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	f.secret("db", files{"pw": "MARKER"})
	f.variables(fromSecret("secret", "db", "pw"))
	f.spec.Values = raw(`{"pw": "${{ secret:db.pw }}"}`)
	f.start()

	f.endedAs(1, api.ResultApplied)
	assert.Equal(t, `["MARKER","MARKER","MARKER"]`, f.outputs()["all"])
	assertNoMarker(t, unzipped(t, filepath.Join(zips, "planned.zip")))
	assertNoMarker(t, unzipped(t, filepath.Join(zips, "applied.zip")))
}
