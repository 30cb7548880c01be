package runs_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/monorepo"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// unitModule writes to a ledger when its resource is made and destroyed.
const unitModule = `
	variable "name" {}
	variable "ledger" {}
	variable "upstream" { default = "none" }
	variable "note" { default = "" }
	resource "terraform_data" "this" {
	  input = { name = var.name, ledger = var.ledger, upstream = var.upstream }
	  provisioner "local-exec" { command = "echo +${var.name}/${var.upstream} >> ${var.ledger}" }
	  provisioner "local-exec" {
	    when    = destroy
	    command = "echo -${self.input.name} >> ${self.input.ledger}"
	  }
	}
	output "id" { value = "${var.name}-id" }
	output "note" { value = var.note }
	output "upstream" { value = var.upstream }
	output "nothing" { value = null }
`

// live is a Terragrunt repository whose units have no backend.
type live struct {
	*fixture
	repo   *gitserver.Repo
	ledger string
}

func (f *fixture) newLive(content files) *live {
	l := &live{f, gitserver.NewRepo(f.t), filepath.Join(f.t.TempDir(), "ledger")}
	content["modules/unit/main.tf"], content["settings.yaml"] = unitModule, "ledger: "+l.ledger
	content["root.hcl"] = `
		terragrunt_version_constraint = ">= 1.0"
		locals { settings = yamldecode(file(find_in_parent_folders("settings.yaml"))) }
		terraform { source = "${get_repo_root()}/modules//unit" }
		generate "extra" {
		  path      = "generated.tf"
		  if_exists = "overwrite"
		  contents  = "output \"generated\" { value = true }"
		}
		inputs = { name = basename(get_terragrunt_dir()), ledger = local.settings.ledger }
	`
	l.repo.Commit(content)
	f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	return l
}

const includeRoot = `include "root" { path = find_in_parent_folders("root.hcl") }` + "\n"

func dependsOn(unit, more string) string {
	return includeRoot + fmt.Sprintf(`dependency "up" {
		  config_path  = "../%s"
		  mock_outputs = { id = "MOCK", later = "MOCK" }
		  %s
		}
	`, unit, more)
}

func takes(output string) string {
	return "inputs = { upstream = dependency.up.outputs." + output + " }\n"
}

func (l *live) unit(dir string) *fixture {
	unit := l.named(path.Base(dir))
	unit.git(l.repo, dir)
	unit.start()
	return unit
}

func (l *live) entries() []string {
	text, _ := os.ReadFile(l.ledger)
	return strings.Fields(string(text))
}

// push waits until every unit has dealt with a commit, and returns how many runs each made for it.
func (l *live) push(content files, units ...*fixture) (runs []int64) {
	l.t.Helper()
	var ws api.Workspace
	for _, unit := range units {
		l.Get(unit.name, &ws)
		runs = append(runs, ws.Status.Run.Number)
	}
	commit := l.repo.Commit(content)
	l.Push(l.repo.URL, mainRef, commit)
	for i, unit := range units {
		runs[i] = (&gitFixture{H: l.H, t: l.t}).settled(unit.name, commit).Status.Run.Number - runs[i]
	}
	return runs
}

func TestAChainOfUnitsAppliesInOrderAndIsDestroyedInReverse(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		l := f.newLive(files{
			"vpc/terragrunt.hcl": includeRoot, "db/terragrunt.hcl": dependsOn("vpc", "") + takes("id"),
			"web/terragrunt.hcl": dependsOn("db", `mock_outputs_allowed_terraform_commands = ["plan"]`) + takes("id"),
		})
		f.spec.DeletionPolicy = api.DeletionDestroy
		web, db := l.unit("web"), l.unit("db")
		web.giving(api.ReasonAwaitingDependency, "outputs of db", "has not applied yet")
		db.giving(api.ReasonAwaitingDependency, "outputs of vpc", "no Workspace")
		vpc := l.unit("vpc")
		web.giving(api.ReasonApplySucceeded)
		require.Equal(t, []string{"+vpc/none", "+db/vpc-id", "+web/db-id"}, l.entries())
		assert.Equal(t, "true", web.outputs()["generated"])

		root := l.repo.Git("show", "HEAD:root.hcl")
		assert.Equal(t, []int64{1, 1, 1}, l.push(files{"root.hcl": root + "\n# edited"}, vpc, db, web))
		assert.Equal(t, []int64{1, 0, 0},
			l.push(files{"vpc/terragrunt.hcl": includeRoot + `inputs = { note = "unused" }`}, vpc, db, web))
		assert.Equal(t, []int64{0, 0, 0}, l.push(files{"modules/other/main.tf": oneResource}, vpc, db, web))
		l.push(files{"vpc/terragrunt.hcl": includeRoot + `inputs = { name = "net" }`}, vpc)
		f.AwaitOutput("db", "upstream", "net-id")
		settled := db.giving(api.ReasonApplySucceeded)
		assert.Equal(t, api.TriggerDependency, settled.Status.CurrentRunTrigger)
		assert.Subset(t, settled.Status.LastSuccess.Watch.Paths,
			[]string{"db", "modules/unit", "root.hcl", "settings.yaml"})
		assert.Equal(t, api.TriggerRevision, web.giving(api.ReasonNoChanges).Status.CurrentRunTrigger)

		f.Kubectl("delete", "workspaces", "web", "db", "vpc", "--wait=false")
		f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta("vpc")})
		assert.Equal(t, []string{"-web", "-db", "-net"}, l.entries()[3:])
	})
}

func TestAMockNeverApplies(t *testing.T) {
	f := newFixture(t, tofu)
	l := f.newLive(files{
		"vpc/terragrunt.hcl": includeRoot,
		"merged/terragrunt.hcl": dependsOn("vpc", `mock_outputs_merge_strategy_with_state = "shallow"`) +
			takes("later"),
		"disabled/terragrunt.hcl": dependsOn("vpc", "enabled = false") + takes("id"),
		"skipped/terragrunt.hcl":  dependsOn("vpc", "skip_outputs = true") + takes("id"),
		"null/terragrunt.hcl": dependsOn("vpc", "") +
			`inputs = { upstream = dependency.up.outputs.nothing == null ? "null" : "other" }`,
		"common/read.cfg": strings.TrimPrefix(dependsOn("vpc", ""), includeRoot),
		"read/terragrunt.hcl": includeRoot + `locals { it = read_terragrunt_config("../common/read.cfg") }
			inputs = { upstream = local.it.dependency.up.outputs.id }`,
	})
	vpc := l.unit("vpc")
	vpc.endedAs(1, api.ResultApplied)
	merged, disabled := l.unit("merged"), l.unit("disabled")
	for _, unit := range []*fixture{l.unit("skipped"), l.unit("read"), l.unit("null")} {
		unit.giving(api.ReasonApplySucceeded)
	}
	disabled.giving(api.ReasonPlanFailed, "disabled/terragrunt.hcl:7", "mock_outputs are never used")
	merged.giving(api.ReasonAwaitingDependency, "output later of vpc")
	l.push(files{"vpc/later.tf": `output "later" { value = "at-last" }`}, vpc)
	merged.giving(api.ReasonApplySucceeded)
	assert.ElementsMatch(t, []string{"+vpc/none", "+skipped/vpc-id", "+read/vpc-id", "+null/null", "+merged/at-last"},
		l.entries())
}

func TestWhatAUnitForbidsIsNotDone(t *testing.T) {
	f := newFixture(t, tofu)
	exclude := func(more string) string {
		return includeRoot + "exclude {\nif = true\nactions = [\"all\"]\n" + more + "\n}\n"
	}
	l := f.newLive(files{
		"excluded/terragrunt.hcl": exclude(""), "no-run/terragrunt.hcl": exclude("no_run = true"),
		"observed/terragrunt.hcl": includeRoot,
		"hopeful/terragrunt.hcl": dependsOn("observed", "") +
			`inputs = { upstream = try(dependency.up.outputs.id, "x") }`,
		"precious/terragrunt.hcl": includeRoot + "prevent_destroy = true",
		"broken/terragrunt.hcl":   includeRoot + "inputs = {\n",
		"huge/terragrunt.hcl":     includeRoot + strings.Repeat("#", 1<<20),
		"diverted/terragrunt.hcl": includeRoot + `terraform {
			extra_arguments "a" {
			  commands  = ["init"]
			  arguments = ["-backend-config=address=http://127.0.0.1:1"]
			}
		}`,
		"targeted/terragrunt.hcl": includeRoot + `terraform {
			extra_arguments "a" {
			  commands  = ["plan"]
			  arguments = ["-target=a.b"]
			}
		}`,
	})
	f.spec.Policy = api.PolicyObserve
	l.unit("observed").giving(api.ReasonDriftObserved)
	f.spec.Policy, f.spec.DeletionPolicy = "", api.DeletionDestroy
	l.unit("hopeful").giving(api.ReasonAwaitingDependency, "observed has not applied yet")
	excluded, noRun, precious := l.unit("excluded"), l.unit("no-run"), l.unit("precious")
	l.unit("broken").giving(api.ReasonPlanFailed, "broken/terragrunt.hcl:3", "Missing expression")
	l.unit("huge").giving(api.ReasonPlanFailed, "huge/terragrunt.hcl:2", "limit of 1 MiB")
	l.unit("targeted").giving(api.ReasonPlanFailed, "-target is refused")
	l.unit("diverted").giving(api.ReasonPlanFailed, "-backend-config is refused")
	noRun.giving(api.ReasonExcluded)
	assert.EqualValues(t, 1, excluded.giving(api.ReasonExcluded, "forbids plan").Status.Run.Number)
	precious.endedAs(1, api.ResultApplied)
	f.remove(&api.Workspace{ObjectMeta: f.Meta("precious")})
	assert.Contains(t, precious.endedAs(2, api.ResultFailed).Status.Message, "prevent_destroy")
	assert.Equal(t, []string{"+precious/none"}, l.entries())

	l.Push(l.repo.URL, mainRef, l.repo.Commit(files{"excluded/terragrunt.hcl": includeRoot}))
	excluded.endedAs(2, api.ResultApplied)
}

func TestAUnitsApprovedPlanIsWhatApplies(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		l := f.newLive(files{
			"vpc/terragrunt.hcl": includeRoot, "big.bin": strings.Repeat("x", 2<<20),
			"hook.sh":    "echo \"$1\" >> \"$TF_VAR_ledger\"; echo \"hook sees $TF_VAR_note\"",
			"all.tfvars": "name = \"from-file\"\nnote = \"from-file\"", "db/terraform.tfvars": `note = "own"`,
			"db/terragrunt.hcl": dependsOn("vpc", "") + takes("id") + `terraform {
				extra_arguments "files" {
				  commands           = get_terraform_commands_that_need_vars()
				  optional_var_files = ["${get_repo_root()}/all.tfvars", "${get_repo_root()}/absent.tfvars"]
				}
				before_hook "before" {
				  commands = ["apply"]
				  execute  = ["sh", "${get_repo_root()}/hook.sh", "before"]
				}
				after_hook "after" {
				  commands = ["plan", "apply"]
				  execute  = ["sh", "${get_repo_root()}/hook.sh", "after"]
				}
			}`,
		})
		vpc := l.unit("vpc")
		vpc.endedAs(1, api.ResultApplied)
		f.secret("note", files{"note": "hunter2-note"})
		f.Create(&api.VariableSet{ObjectMeta: f.Meta("set"), Spec: api.VariableSetSpec{Variables: []api.Variable{
			{Name: "note", ValueFrom: &api.VariableSource{SecretKeyRef: new(keyOf("note", "note"))}},
		}}})
		f.spec.AutoApply, f.spec.VariableSetRef = new(false), []api.NameRef{{Name: "set"}}
		db := l.unit("db")
		run := db.parked()
		assert.Subset(t, run.Status.Watch.Paths, []string{"absent.tfvars", "all.tfvars", "hook.sh"})

		l.push(files{"vpc/terragrunt.hcl": includeRoot + `inputs = { name = "net" }`}, vpc)
		db.approve(run)
		applied := db.endedAs(run.Spec.Number, api.ResultApplied)
		assert.Equal(t, []string{"+vpc/none", "after", "before", "+from-file/vpc-id", "after"}, l.entries()[:5])
		assert.Equal(t, "hunter2-note", db.outputs()["note"])
		log := f.read(applied.Status.Plan.Log) + f.read(applied.Status.Apply.Log)
		assert.Contains(t, log, "hook sees")
		assert.NotContains(t, log, "hunter2")
	})
}

func TestAUnitReadsADependencyThatNoWorkspaceRuns(t *testing.T) {
	f := newFixture(t, tofu)
	content, steps := monorepo.Write(1)
	e := f.newEstate(content)
	require.NoError(t, e.take(slices.DeleteFunc(steps[0], func(step monorepo.Step) bool {
		return path.Base(step.Dir) != "vpc"
	})...))
	f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	f.git(e.repo, "teams/team0/live/cluster")
	f.start()
	f.giving(api.ReasonApplySucceeded)
	state := e.states()["teams/team0/live/cluster/terraform.tfstate"]
	assert.Contains(t, state, regexp.MustCompile(`"id": ?"([^"]+)"`).FindStringSubmatch(
		e.states()["teams/team0/live/vpc/terraform.tfstate"])[1])
}
