package runs_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/monorepo"
	"github.com/magos-serverless/magos/test/support/testtools"
)

var adoptedRoots = flag.Int("roots", monorepo.RootsPerTeam, "how many roots the adopted repository has")

func TestARepositoryIsAdoptedWithNothingEdited(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		content, teams := monorepo.Write(*adoptedRoots / monorepo.RootsPerTeam)
		e := f.newEstate(content)
		require.NoError(t, parallel.ForEach(t.Context(), teams, func(steps *[]monorepo.Step) error {
			return e.take(*steps...)
		}))
		applied := e.states()
		require.Len(t, applied, *adoptedRoots)

		template := filepath.Join(t.TempDir(), "template.yaml")
		text, err := yaml.Marshal(map[string]any{
			"metadata": map[string]any{"annotations": files{api.AnnotationReconcileInterval: "24h"}},
			"spec":     map[string]any{"pod": f.spec.Pod},
		})
		require.NoError(t, cmp.Or(err, os.WriteFile(template, text, 0o600)))
		cli, began := &shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.Kubeconfig}, time.Now()
		found := cli.try("", "discover", e.checkout, "--project", "project", "--template", template,
			"--engine", string(f.spec.Terraform.Engine))
		require.Zero(t, found.status, found.stderr)
		assert.Contains(t, found.stderr, "atlantis.yaml:2: warning: automerge has no equivalent")
		assert.Contains(t, found.stderr, "modules/service: skipped")
		f.Apply(found.stdout)

		var all api.WorkspaceList
		f.List("", &all)
		require.Len(t, all.Items, *adoptedRoots)
		for pending := len(all.Items); pending > 0; {
			f.Eventually("one more root to report no changes", func() bool {
				f.List("", &all)
				before := pending
				pending = len(slices.DeleteFunc(all.Items, func(ws api.Workspace) bool {
					require.Equal(t, api.PolicyObserve, ws.Spec.Policy)
					require.NotContains(t, []api.Phase{api.PhaseFailed, api.PhasePlanned}, ws.Status.Phase,
						ws.Status.Message)
					return ws.Status.Reason == api.ReasonNoChanges && ws.Status.State.Resources > 0
				}))
				return pending < before
			})
		}
		t.Logf("%d roots report no changes after %s", *adoptedRoots, time.Since(began).Round(time.Second))
		assert.Equal(t, applied, e.states(), "no state was written")
	})
}

const perWorkspace = `
	variable "size" {}
	variable "zone" {}
	module "name" { source = "../name" }
	resource "terraform_data" "this" { triggers_replace = "${module.name.it}-${var.size}-${var.zone}" }
	output "made" { value = "${terraform.workspace} ${terraform_data.this.triggers_replace}" }
`

func perWorkspaceFiles(backend string) files {
	return files{
		"app/main.tf": backend + perWorkspace, "name/main.tf": `output "it" { value = terraform.workspace }`,
		"all.tfvars": "size = 1\nzone = \"all\"", "big.tfvars": "size = 2\nzone = \"big\"",
		"app/terraform.tfvars": "size = 0", "s3.tfbackend": monorepo.Backend + `key = "from-file"`,
	}
}

func (f *fixture) inWorkspace(workspace string) {
	f.spec.Terraform.Workspace, f.spec.Terraform.VarFiles = workspace, []string{"all.tfvars", "big.tfvars"}
	f.spec.Terraform.Parallelism, f.spec.VariableSetRef = 2, []api.NameRef{{Name: "zone"}}
	f.Create(&api.VariableSet{ObjectMeta: f.Meta("zone"), Spec: api.VariableSetSpec{
		Variables: []api.Variable{{Name: "zone", Value: new("set")}},
	}})
}

func TestOnlyAnApplyCreatesANamedWorkspace(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		e := f.newEstate(perWorkspaceFiles("terraform {\nbackend \"s3\" {}\n}\n"))
		f.git(e.repo, "app")
		f.inWorkspace("dev")
		f.spec.Backend = &api.Backend{ConfigFiles: []string{"s3.tfbackend"}, Config: raw(`{"key": "app"}`)}
		f.spec.AutoApply = new(false)
		// The engines answer differently when the default workspace is the only one, and when there are others.
		for count, next := range []*fixture{f, f.named("second")} {
			workspace := []string{"dev", "prod"}[count]
			next.spec.Terraform.Workspace = workspace
			next.start()
			run := next.parked()
			assert.Contains(t, strings.Join(run.Status.Warnings, ""), "The workspace "+workspace+" does not exist")
			assert.Len(t, e.states(), count)
			next.approve(run)
			next.endedAs(1, api.ResultApplied)
			assert.Equal(t, workspace+" "+workspace+"-2-set", next.outputs()["made"])
			assert.Contains(t, e.states()["env:/"+workspace+"/app"], workspace+"-2-set")
		}

		byKey := f.named("by-key")
		byKey.spec.Terraform.Workspace, byKey.spec.Backend.Config = "", raw(`{"key": "env:/prod/app"}`)
		byKey.start()
		byKey.giving(api.ReasonPlanFailed, "set terraform.workspace: prod")
	})
}

func TestANamedWorkspaceOnTheDefaultBackend(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		repo := gitserver.NewRepo(t)
		repo.Commit(perWorkspaceFiles(""))
		f.git(repo, "app")
		f.inWorkspace("dev")
		f.spec.StateKey = "shared"
		prod := f.named("prod")
		prod.spec.Terraform.Workspace = "prod"
		f.start()
		prod.start()
		f.AwaitOutput(f.name, "made", "dev dev-2-set")
		f.AwaitOutput(prod.name, "made", "prod prod-2-set")
		f.endedAs(1, api.ResultApplied)
		f.annotate(api.AnnotationReconcileRequest, "again")
		f.endedAs(2, api.ResultNoChanges)
	})
}

func TestAVersionRangeIsRefusedWhenItIsWritten(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	for _, spec := range []api.Terraform{
		{Version: "~> 1.11"}, {Version: "1.11"}, {Version: "latest"},
		{Version: "1.11.5", Terragrunt: &api.Terragrunt{Version: ">= 1"}},
	} {
		f.spec.Terraform = spec
		require.ErrorContains(t, f.Client.Create(t.Context(), &api.Workspace{ObjectMeta: f.Meta(name), Spec: f.spec}),
			"give one exact version")
	}
}
