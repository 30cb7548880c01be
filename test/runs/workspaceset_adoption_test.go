package runs_test

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/monorepo"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// guidesEstate is the repository of the guide to discovery, with all but network applied by hand.
func (f *fixture) guidesEstate() *estate {
	e := f.newEstate(files{
		"modules/thing/main.tf":  thing("one"),
		"network/terragrunt.hcl": `terraform { source = "../modules//thing" }`,
		"apps/web/main.tf": `module "thing" { source = "../../modules/thing" }
			terraform {
			  backend "s3" {` + monorepo.Backend + `key = "web"
			  }
			}
			variable "size" { default = 1 }
			output "made" { value = "${terraform.workspace}-${var.size}" }`,
		"live/root.hcl": `remote_state {
			  backend  = "s3"
			  generate = { path = "backend.tf", if_exists = "overwrite" }
			  config   = {` + monorepo.Backend + `key = path_relative_to_include()
			  }
			}
			terraform { source = "${get_repo_root()}/modules//thing" }`,
		"live/blue/db/terragrunt.hcl": includeRoot,
	})
	e.repo.Symlink("live/green", "blue")
	output, err := exec.Command("git", "-C", e.checkout, "pull", "--quiet").CombinedOutput()
	require.NoError(f.t, err, "%s", output)
	web := monorepo.Step{Dir: "apps/web", Commands: []string{"init"}}
	for _, workspace := range []string{"dev", "prod", "qa"} {
		web.Commands = append(web.Commands, "workspace new "+workspace, "apply -auto-approve")
	}
	require.NoError(f.t, e.take(web))
	for _, dir := range []string{"live/blue/db", "live/green/db"} {
		e.env = append(e.env, "PWD="+filepath.Join(e.checkout, dir)) // As a shell has it after cd through the link.
		unit := monorepo.Step{Dir: dir, Terragrunt: true, Commands: []string{"apply -auto-approve"}}
		require.NoError(f.t, e.take(unit))
	}
	return e
}

func thing(input string) string {
	return fmt.Sprintf(`resource "terraform_data" "this" { input = %q }`, input)
}

func TestARepositoryMovesFromObservingToApplyingOneRootAtATimeInOneSet(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		e, cli := f.guidesEstate(), f.shell()
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("web-dev")}, &api.Project{
			ObjectMeta: f.Meta("platform"), Spec: api.ProjectSpec{Defaults: &api.Defaults{Pod: f.spec.Pod}},
		})
		guide := func(language string, index int) string {
			return strings.NewReplacer("https://git.example.com/acme/live.git", e.repo.URL,
				"opentofu", string(f.spec.Terraform.Engine), testtools.TofuVersion, f.spec.Terraform.Version,
			).Replace(strings.TrimSpace(testtools.GuideBlocks(t, "discovery.md", language)[index]))
		}
		ended := func(name string, result api.Result) *api.Workspace {
			t.Helper()
			return harness.Await(f.H, name, string(result), func(ws *api.Workspace) bool {
				require.NotEqual(t, api.PhaseFailed, ws.Status.Phase, ws.Status.Message)
				return ws.Status.ObservedGeneration == ws.Generation && ws.Status.Run.Result() == result
			})
		}
		set := &api.WorkspaceSet{ObjectMeta: f.Meta("live")}
		setSays := func(reason string) string {
			t.Helper()
			return harness.Await(f.H, set.Name, reason, func(set *api.WorkspaceSet) bool {
				return set.Status.ObservedGeneration == set.Generation && set.Status.Reason == reason
			}).Status.Message
		}
		raise := func(path string, workspaces ...string) {
			f.Edit(set, func() {
				set.Spec.Overrides = append(set.Spec.Overrides, api.RootOverride{
					Paths: []string{path}, Workspaces: workspaces,
					Template: &api.PartialTemplate{Spec: raw(`{"policy": "full-control"}`)},
				})
			})
		}
		states := e.states()
		keys := files{
			"apps-web-dev": "env:/dev/web", "apps-web-prod": "env:/prod/web",
			"live-blue-db": "blue/db", "live-green-db": "green/db",
		}

		t.Log("magos discover's Workspaces observe, and say what is left out")
		command, _, _ := strings.Cut(guide("sh", 1), " | ")
		found := cli.try("", append(strings.Fields(command)[1:], e.checkout)...)
		require.Zero(t, found.status, found.stderr)
		f.Apply(found.stdout)
		before := map[string]*api.Workspace{}
		for name := range keys {
			before[name] = ended(name, api.ResultNoChanges)
		}
		assert.Equal(t, []string{"prod", "qa"}, before["apps-web-dev"].Status.OtherWorkspaces.Names)
		assert.Contains(t, strings.Join(decoded[explain.Explanation](cli, "why apps-web-dev").Warnings, ""),
			guide("text", 1))
		leftOut := func() operate.Finding {
			findings := decoded[[]operate.Finding](cli, "check")
			return findings[slices.IndexFunc(findings, func(f operate.Finding) bool {
				return f.Check == "Named workspaces"
			})]
		}
		assert.Contains(t, leftOut().Message, guide("text", 1))

		t.Log("one of them is raised by hand, and builds a state that only its name leads to")
		network := f.named("network")
		ended(network.name, api.ResultObserved)
		network.edit(func(spec *api.WorkspaceSpec) { spec.Policy = api.PolicyFullControl })
		network.approve(network.parked())
		before[network.name] = ended(network.name, api.ResultApplied)

		t.Log("the set adopts each once it would leave it as it is")
		f.Apply(guide("yaml", 0))
		assert.Contains(t, setSays(api.ReasonNotAdopted), guide("text", 2))
		raise("network")
		setSays(api.ReasonSynced)
		var all api.WorkspaceList
		f.List("", &all)
		require.Len(t, all.Items, len(before))
		for _, ws := range all.Items {
			was := before[ws.Name]
			require.NotNil(t, was, ws.Name)
			assert.Subset(t, ws.Labels, files{api.LabelWorkspaceSet: "live", "team": "platform"})
			assert.Equal(t, []any{was.UID, was.Generation, was.Status.CurrentRunID, was.Status.State},
				[]any{ws.UID, ws.Generation, ws.Status.CurrentRunID, ws.Status.State}, ws.Name)
		}

		t.Log("a push is applied only by the root that may, and asks no backend for its workspaces")
		commit := e.repo.Commit(files{"modules/thing/main.tf": thing("two")})
		f.Push(e.repo.URL, mainRef, commit)
		for name := range before {
			harness.Await(f.H, name, "the push", func(ws *api.Workspace) bool { return ws.Status.Run.Commit == commit })
		}
		assert.Equal(t, before[network.name].Status.State.Lineage,
			ended(network.name, api.ResultApplied).Status.State.Lineage)
		for name := range keys {
			ws := ended(name, api.ResultObserved)
			assert.Nil(t, f.named(name).ended(ws.Status.Run.Number).Status.OtherWorkspaces)
			assert.Equal(t, before[name].Status.OtherWorkspaces, ws.Status.OtherWorkspaces)
		}
		require.Equal(t, states, e.states())

		t.Log("each override lets one more root apply")
		appliesAlone := func(name string) {
			t.Helper()
			assert.Equal(t, before[name].Status.State.Lineage, ended(name, api.ResultApplied).Status.State.Lineage)
			now := e.states()
			assert.Contains(t, now[keys[name]], `"two"`)
			states[keys[name]] = now[keys[name]]
			require.Equal(t, states, now, "no other state was written")
		}
		dev := f.named("apps-web-dev")
		refusal, err := f.TryKubectl("", "patch", "workspace", dev.name, "--type=merge", "-p", "spec: {policy: apply}")
		require.Error(t, err)
		assert.Contains(t, refusal, guide("text", 0))
		f.Kubectl("patch", "workspaceset", set.Name, "--type=merge", "-p", guide("yaml", 1))
		dev.approve(dev.parked())
		appliesAlone(dev.name)
		f.AwaitOutput(dev.name, "made", "dev-2")
		ws := ended(dev.name, api.ResultApplied)
		assert.Equal(t, []string{"web", "web-dev"}, []string{ws.Labels["team"], ws.Spec.ServiceAccountName})
		f.Get(network.name, ws)
		assert.Equal(t, api.PolicyObserve, ws.Spec.Policy, "the guide's list has no override for it")
		raise("live/green")
		appliesAlone("live-green-db")
		raise("live/blue")
		appliesAlone("live-blue-db")
		raise("apps/web", "prod")
		appliesAlone("apps-web-prod")

		t.Log("the workspace that was left out joins")
		raise("apps/web", "qa")
		f.Edit(set, func() {
			listed := &set.Spec.Overrides[0]
			listed.Workspaces = append(listed.Workspaces, "qa")
		})
		keys["live-apps-web-qa"] = "env:/qa/web"
		assert.Contains(t, ended("live-apps-web-qa", api.ResultApplied).Status.Message, "1 to update")
		assert.Equal(t, operate.Pass, leftOut().Grade)
		assert.ElementsMatch(t, slices.Collect(maps.Values(keys)), slices.Collect(maps.Keys(e.states())))
	})
}
