//go:build real

package real_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// These backends write an empty state wherever init finds none, so the plan by hand is no model here.
func TestAPreviewOfAnotherKeyCreatesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		backend, setting string
		// file holds the key, in the place of its %q. Without it the backend's block does.
		file, text string
		engines    []api.Terraform
		root       Root
	}{
		"gcs":            {backend: "gcs", setting: "prefix = %q", engines: onlyTofu},
		"gcs, Terraform": {backend: "gcs", setting: "prefix = %q", engines: onlyTerraform},
		"pg":             {backend: "pg", setting: "schema_name = %q", engines: onlyTofu},
		"pg, from a file": {
			backend: "pg", file: "prod.tfbackend", text: "schema_name = %q", engines: onlyTerraform,
			root: Root{Spec: func(spec *api.WorkspaceSpec) {
				spec.Backend = &api.Backend{ConfigFiles: []string{"prod.tfbackend"}}
			}},
		},
		"gcs, from a variable": {
			backend: "gcs", setting: `prefix = "${var.stage}/app"`, file: "terraform.tfvars", text: "stage = %q",
			engines: onlyTofu,
		},
		"pg, from Terragrunt": {
			backend: "pg", file: "terragrunt.hcl", engines: onlyTofu, root: Root{Terragrunt: true},
			text: "remote_state {\n backend = \"pg\"\n config = { schema_name = %q }\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, Case{Previews: true}, test.engines[0])
			root, settings, start := test.root, test.setting, startPostgres
			if test.backend == "gcs" {
				start = startGCS
			}
			address, stored := start(b.H)
			if root.Env = (Files{"PG_CONN_STR": address}); test.backend == "gcs" {
				root.Env = Files{"GCE_METADATA_HOST": strings.TrimPrefix(address, "http://")}
				settings += `
					bucket                  = "states"
					access_token            = "made-up"
					storage_custom_endpoint = "` + address + `/storage/v1/"`
			}
			withKey := func(key string) Files {
				key += strings.ReplaceAll(b.Namespace, "-", "_") // One Workspace of the cluster may own a place.
				block := fmt.Sprintf("terraform {\nbackend %q {\n%s\n}\n}\n", test.backend, settings)
				if test.file == "" {
					return Files{"backend.tf": fmt.Sprintf(block, key)}
				}
				return Files{"backend.tf": block, test.file: fmt.Sprintf(test.text, key)}
			}
			b.Repo.Commit(Files{"main.tf": shows("1"), "stage.tf": `variable "stage" { default = "" }`})
			b.Repo.Commit(withKey("first"))
			b.Create(b.Workspace(root))
			require.Equal(t, api.ResultApplied, b.Settle(root, 0, "").Status.Run.Result())
			before := stored()
			require.Len(t, before, 1)

			number, _ := b.Pulls.Propose("edit", Files{"main.tf": shows("2")}, "success")
			b.Pulls.AwaitComment(number, "1 to update")
			commit := b.Pulls.Forge.Push("move", withKey("second"))
			number = b.Pulls.Forge.Open("move")
			b.Eventually("the preview to end", func() bool {
				return !slices.Contains([]string{"", "pending"}, b.Pulls.Forge.Status(commit))
			})
			require.Equal(t, before, stored())
			b.Pulls.AwaitComment(number, "planned only after the merge")
		})
	}
}
