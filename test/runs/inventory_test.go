package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func (f *fixture) inventoryVersion() string {
	var kept api.Inventory
	f.Get(f.name, &kept)
	return kept.ResourceVersion
}

func TestRunsAndProbesKeepTheInventoryAndTheDrift(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		dir, repo, sh := t.TempDir(), gitserver.NewRepo(t), f.cli()
		kept, obstacle := filepath.Join(dir, "kept"), filepath.Join(dir, "obstacle")
		repo.Commit(files{
			"app/main.tf": `
				module "file" { source = "../modules/file" }
				resource "random_string" "password" { length = 20 }
				output "password" { value = random_string.password.result }`,
			"modules/file/main.tf": fmt.Sprintf(`
				resource "local_file" "kept" {
				  filename = %q
				  content  = "text"
				  provisioner "local-exec" { command = "test ! -e %s" }
				}`, kept, obstacle),
		})
		f.git(repo, "app")
		f.spec.Sync = &api.Sync{Policy: api.PolicyObserve}
		f.start()
		f.endedAs(1, api.ResultApplied)
		drift := func() operate.WorkspaceDrift { return decoded[operate.FleetDrift](sh, "drift")[0] }
		listed := sh.magos("inventory resources -o csv")
		assert.Contains(t, listed, name+",module.file.local_file.kept,local_file,")
		assert.Contains(t, listed, name+",random_string.password,random_string,,,,")
		assert.Regexp(t, `hashicorp/local +`+testtools.LocalProviderVersion+` +1 +`+name,
			sh.magos("inventory providers"))
		assert.Contains(t, sh.magos("inventory modules"), "//modules/file ")
		assert.Contains(t, sh.magos("inventory engines "+f.spec.Terraform.Version), string(f.spec.Terraform.Engine))
		assert.Contains(t, sh.magos("inventory resources sg-1"), "No resource matches")
		applied, written := drift(), f.inventoryVersion()
		assert.Equal(t, operate.DriftClean, applied.State)

		t.Log("an uneventful check stays a probe, and only moves the time")
		status := story.CheckDrift(f.H, name).Status
		require.True(t, status.Run.IsProbe(), "%+v", status.Run.Probe)
		assert.Equal(t, status.CurrentRunID, status.LastCheck.RunID)
		assert.Equal(t, written, f.inventoryVersion())

		t.Log("an Inventory that has gone, as after a restore, is missed and written again")
		f.remove(&api.Inventory{ObjectMeta: f.Meta(name)})
		assert.Contains(t, sh.magos("inventory resources"), "may be missing here")
		assert.EqualValues(t, runprotocol.FoundWork, story.CheckDrift(f.H, name).Status.Run.Probe.Finding)
		assert.Equal(t, listed, sh.magos("inventory resources -o csv"))

		t.Log("drift keeps its time, and is written once")
		require.NoError(t, os.Remove(kept))
		story.CheckDrift(f.H, name)
		found, written := drift(), f.inventoryVersion()
		require.Len(t, found.Resources, 1)
		assert.Contains(t, sh.magos("drift "+name), "module.file.local_file.kept  (deleted, first seen")
		story.CheckDrift(f.H, name)
		assert.Equal(t, found.Resources, drift().Resources)
		assert.Equal(t, written, f.inventoryVersion())

		t.Log("it outlasts a repair that fails, and goes with one that does not")
		require.NoError(t, os.WriteFile(obstacle, nil, 0o600))
		sh.exits(2, "reconcile "+name+" --wait")
		assert.Equal(t, found.Resources, drift().Resources)
		assert.Contains(t, drift().Note, "failed")
		require.NoError(t, os.Remove(obstacle))
		sh.magos("reconcile " + name + " --wait")
		assert.Equal(t, operate.DriftClean, drift().State)

		t.Log("an Operation's repair takes the resource off the list, but is no check")
		require.NoError(t, os.Remove(kept))
		story.CheckDrift(f.H, name)
		require.Len(t, drift().Resources, 1)
		sh.exits(3, "reconcile "+name+" --wait --target module.file.local_file.kept")
		sh.magos("approve " + name + " --wait --run " + f.parked().Spec.ID)
		assert.Equal(t, operate.DriftUnapplied, drift().State)
		story.CheckDrift(f.H, name)
		assert.Equal(t, operate.DriftClean, drift().State)
		sh.magos("suspend " + name)
		assert.Equal(t, operate.DriftUnchecked, drift().State)

		t.Log("a reader sees one namespace, and nobody a Workspace that has gone")
		reader := sh.asReader()
		assert.Equal(t, listed, reader.magos("inventory resources -o csv"))
		assert.Contains(t, reader.exits(1, "inventory resources -A"), "forbidden")
		assert.Contains(t, reader.exits(1, "drift -o xml"), "json, yaml or csv")
		f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
		f.AwaitGone(&api.Inventory{ObjectMeta: f.Meta(name)})
		assert.Contains(t, sh.magos("inventory resources"), "No resource matches")
	})
}

func TestAFailedApplyOfAUnitListsWhatItMade(t *testing.T) {
	f := newFixture(t, tofu)
	repo, sh := gitserver.NewRepo(t), f.cli()
	repo.Commit(files{
		"root.hcl": `terraform { source = "${get_parent_terragrunt_dir()}/modules//other" }`,
		"app/terragrunt.hcl": `
			include "root" { path = find_in_parent_folders("root.hcl") }
			terraform { source = "../modules//app" }`,
		"modules/other/main.tf": "",
		"modules/app/main.tf": `
			resource "null_resource" "made" {}
			resource "terraform_data" "never" {
			  lifecycle {
			    precondition {
			      condition     = null_resource.made.id == "other"
			      error_message = "Stop."
			    }
			  }
			}`,
	})
	f.git(repo, "app")
	f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	f.start()
	f.endedAs(1, api.ResultFailed)
	found := decoded[operate.FoundResources](sh, "inventory resources")
	require.Len(t, found.Resources, 1)
	assert.Equal(t, "null_resource.made", found.Resources[0].Address)
	assert.Contains(t, sh.magos("inventory modules"), "//modules/app ")
	assert.Contains(t, sh.magos("inventory providers"), "hashicorp/null")
	assert.Regexp(t, "terragrunt +"+testtools.TerragruntVersion, sh.magos("inventory engines"))
	assert.Equal(t, operate.DriftFailed, decoded[operate.FleetDrift](sh, "drift")[0].State)
}
