//go:build real

package real_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func networkWith(cidr, zones string) string {
	return stateAt("network") + fmt.Sprintf(`
resource "terraform_data" "vpc" { triggers_replace = "first" }
output "id" { value = terraform_data.vpc.id }
output "cidr" { value = %q }
output "zones" { value = toset(%s) }
output "unused" { value = "one" }
`, cidr, zones)
}

func stateReader(name, key, more string) string {
	return fmt.Sprintf(`
data "terraform_remote_state" %q {
  %s
  backend = "s3"
  config = {
    bucket = "BUCKET", key = %s
    skip_credentials_validation = true, skip_requesting_account_id = true
  }
}
`, name, more, key)
}

// readers has a block of each form, one in a module that is called for two states, and one in JSON. OpenTofu's plan is
// encrypted.
func readers() Files {
	return Files{
		"network/main.tf": networkWith("10.0.0.0/16", `["a"]`),
		"other/main.tf":   stateAt("other") + `output "cidr" { value = "other" }`,
		"app/main.tf": stateAt("app") + stateReader("network", `"network"`, "") +
			stateReader("each", "each.key", `for_each = toset(["network", "other"])`) + `
resource "terraform_data" "server" {
  triggers_replace = data.terraform_remote_state.network.outputs.cidr
  input            = "data.terraform_remote_state.network is only text here"
}
resource "terraform_data" "zone" {
  for_each   = data.terraform_remote_state.network.outputs.zones
  depends_on = [data.terraform_remote_state.network]
}
resource "terraform_data" "route" {
  for_each = toset(["network", "other"])
  input    = data.terraform_remote_state.each[each.key].outputs.cidr
}
module "peer" {
  for_each = toset(["network", "other"])
  source   = "../peer"
  key      = each.key
}`,
		"app/encrypted.tofu": `
terraform {
  encryption {
    key_provider "pbkdf2" "it" {
      passphrase = "long enough to be accepted"
      iterations = 200000
    }
    method "aes_gcm" "it" { keys = key_provider.pbkdf2.it }
    plan { method = method.aes_gcm.it }
  }
}`,
		"peer/main.tf": `variable "key" {}` + stateReader("it", "var.key", "count = 1"),
		"peer/use.tf.json": `{"resource": {"terraform_data": {"link": {
			"input": "${data.terraform_remote_state.it[0].outputs.cidr}"}}}}`,
	}
}

func TestAReaderOfAStateFollowsIt(t *testing.T) {
	network, app := Root{Path: "network"}, Root{Path: "app"}
	differ(t, Case{
		Files: readers(), Needs: []Root{network, {Path: "other"}}, Root: app, Previews: true,
		Check: func(b *Bed) {
			require.EqualValues(b.T, 1, story.Current(b.H, "app").Status.Run.Number, "finding the reads starts no run")
			why, err := (&operate.Operator{Client: b.Client}).StatesRead(b.T.Context(), story.Current(b.H, "app"))
			require.NoError(b.T, err)
			assert.Equal(b.T, []string{
				"network, through terraform_remote_state (all outputs)", // The module names the whole block.
				"other, through terraform_remote_state (cidr)",
			}, why)

			wider := networkWith("10.1.0.0/16", `["a", "b"]`)
			number, _ := b.Pulls.Propose("wider", b.Expand(Files{"network/main.tf": wider}), "success")
			b.Pulls.AwaitComment(number, "terraform_data.server", "1 to replace", "network.cidr")
			previewed, _ := b.TakeChanges(app)
			b.Clone.Pull("wider")
			b.Hand(network).Plan().Apply()
			b.requireSame(b.Hand(app).Plan().Changes(), previewed, "the reader's preview")

			b.Pulls.Forge.Merge(number)
			ws := story.AwaitEnd(b.H, "app", 2)
			assert.Equal(b.T, api.TriggerDependency, ws.Status.CurrentRunTrigger)
			assert.Equal(b.T, api.ResultApplied, ws.Status.Run.Result())
			applied, _ := b.TakeChanges(app)
			b.requireSame(previewed, applied, "the reader's apply")
		},
	})
}

func TestWhatAPullRequestDoesToAReader(t *testing.T) {
	network := networkWith("10.0.0.0/16", `["a"]`) +
		"output \"token\" {\n value = \"first one\"\n sensitive = true\n}\n"
	reader := func(outputs ...string) string {
		text := stateAt("app") + stateReader("network", `"network"`, "")
		for _, name := range outputs {
			text += fmt.Sprintf(`
resource "terraform_data" %q { input = data.terraform_remote_state.network.outputs.%[1]s }`, name)
		}
		return text
	}
	t.Parallel()
	b := newBed(t, Case{
		Files: Files{"network/main.tf": network, "app/main.tf": reader("id", "cidr", "token")}, Previews: true,
	}, onlyTerraform[0]) // It drops the mark of a sensitive output.
	for _, root := range []Root{{Path: "network"}, {Path: "app"}} {
		ws := b.Workspace(root)
		ws.Spec.DeletionPolicy = api.DeletionDestroy
		b.Create(ws)
		require.Equal(t, api.ResultApplied, b.Settle(root, 0, "").Status.Run.Result())
	}
	propose := func(branch, old, edited, app, state string, says ...string) int64 {
		files := Files{"network/main.tf": strings.Replace(network, old, edited, 1)}
		if app != "" {
			files["app/main.tf"] = app
		}
		number, _ := b.Pulls.Propose(branch, b.Expand(files), state)
		b.Pulls.AwaitComment(number, says...)
		return number
	}
	unused := propose("unused", `"one"`, `"two"`, "", "success")
	require.Len(t, b.Pulls.Previews(), 1, "an output that it does not read leaves it alone")
	for _, number := range []int64{
		unused,
		propose("unknown", `"first"`, `"second"`, "", "success", "network.id", "known only after the apply"),
		propose("sensitive", `"first one"`, `"second one"`, "", "success", "network.token", "is sensitive"),
		propose("removed", `"cidr"`, `"range"`, "", "failure", "Unsupported attribute"),
	} {
		b.Pulls.Forge.Close(number)
	}

	copies := strings.Replace(reader("id", "cidr", "token"), `"token" {`, `"copy" {`, 1)
	shown := propose("shown", "", "", copies, "success", "terraform_data.copy")
	assert.NotContains(t, b.Pulls.AwaitComment(shown).Body, "first one", "it is sensitive in its own state")
	b.Pulls.Forge.Close(shown)

	renamed := propose("renamed", `"cidr"`, `"range"`, reader("id", "range", "token"), "success",
		"terraform_data.range")
	b.Pulls.Forge.Merge(renamed)
	harness.Await(b.H, "app", "the apply of the merge", func(ws *api.Workspace) bool {
		return ws.Status.ObservedRevision == b.head()
	})
	for _, run := range story.Runs(b.H, "app") {
		assert.NotEqual(t, api.ResultFailed, run.Status.Result, "a plan that came before its output is no failure")
	}

	rotated := strings.NewReplacer(`"cidr"`, `"range"`, "first one", "second one").Replace(network)
	number, _ := b.Pulls.Propose("rotated", b.Expand(Files{"network/main.tf": rotated}), "success")
	before := story.Current(b.H, "app").Status.LastApplyRunID
	b.Pulls.Forge.Merge(number)
	app := harness.Await(b.H, "app", "the new token", func(ws *api.Workspace) bool {
		return ws.Status.LastApplyRunID != before && !ws.Status.Run.Open()
	})
	run := &api.Run{}
	require.NoError(t, b.Client.Get(t.Context(), b.Namespace, names.Run("app", app.Status.LastApplyRunID), run))
	log, err := artifact.Read(t.Context(), b.Client, b.Namespace, artifact.PlanLog, run.Status.Plan.Log)
	require.NoError(t, err)
	assert.Contains(t, string(log), "terraform_data.token")
	assert.NotRegexp(t, "first one|second one", string(log))

	suspend := func(suspended bool) {
		ws := &api.Workspace{ObjectMeta: b.Meta("app")}
		b.Edit(ws, func() { ws.Spec.Suspend = suspended })
	}
	suspend(true)
	story.Delete(b.H, story.Current(b.H, "app"), story.Current(b.H, "network"))
	harness.Await(b.H, "network", "to wait for its reader", func(ws *api.Workspace) bool {
		return ws.Status.Reason == api.ReasonAwaitingConsumers
	})
	suspend(false)
	b.AwaitGone(story.Current(b.H, "network"))
}
