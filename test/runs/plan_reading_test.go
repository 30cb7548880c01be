package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/chat"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const usesLocal = `
	terraform {
	  required_providers {
	    local = { source = "registry.terraform.io/hashicorp/local" }
	  }
	}
`

func (f *fixture) cli() *shell {
	return &shell{f.H, f.t, testtools.Build(f.t, "./cmd/magos"), f.KubeconfigFor(f.Config)}
}

func TestAPlanWithoutChangesShowsItsFailedChecks(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		f.inline(`
			variable "pw" {}
			check "strong" {
			  assert {
			    condition     = length(var.pw) > 40
			    error_message = "The password ${var.pw} is short."
			  }
			}`)
		f.secret("db", map[string]string{"pw": "MARKER-first"})
		f.variables(fromSecret("pw", "db", "pw"))
		f.start()
		f.endedAs(1, api.ResultNoChanges)
		assert.Regexp(t, `No changes.\s+Failed check\s+in check "strong" \(main.tf line 5\)\s+`+
			`The password \[redacted\] is short.\n$`, f.cli().magos("plan "+name))
		assert.Contains(t, f.cli().magos("why "+name), "the last plan had 1 failed check")
	})
}

// A check stands in for a provider that quotes a value. The value is in no attribute without its mark.
func TestAWarningQuotesNothingSensitive(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		module := func(more string) string {
			return `
				terraform {
				  required_providers {
				    random = { source = "registry.terraform.io/hashicorp/random" }
				  }
				}
				resource "random_password" "db" {
				  length           = 12
				  min_special      = 12
				  override_special = "Z"
				}
				check "strong" {
				  assert {
				    condition     = length(random_password.db.result) > 40
				    error_message = "The password ${nonsensitive(random_password.db.result)} is short."
				  }
				}
			` + more
		}
		f.inline(module(""))
		f.start()
		f.endedAs(1, api.ResultApplied)
		for i, result := range []api.Result{api.ResultNoChanges, api.ResultApplied} {
			more := []string{"# Nothing changes.", `resource "terraform_data" "more" {}`}[i]
			f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["main.tf"] = module(more) })
			run := f.endedAs(int64(i+2), result)
			assert.Contains(t, f.cli().magos("plan "+name), "The password [redacted] is short.", result)
			assert.NotContains(t, f.shown(run), "ZZZZZZZZZZZZ", result)
		}
	})
}

func TestDriftThatWaitsIsListedAndNamedInChat(t *testing.T) {
	f, repo, path := newFixture(t, tofu), gitserver.NewRepo(t), filepath.Join(t.TempDir(), "kept")
	repo.Commit(map[string]string{"main.tf": usesLocal + fmt.Sprintf(`
		resource "local_file" "kept" {
		  filename = %q
		  content  = "kept"
		}`, path)})
	f.git(repo, "")
	f.spec.AutoApply = new(false)
	f.start()
	f.approve(f.parked())
	f.endedAs(1, api.ResultApplied)
	require.NoError(t, os.Remove(path))
	story.AdvanceOverdue(f.H, name)
	f.parked()

	assert.Contains(t, f.cli().magos("list --state drifted"), "approval,drifted")
	assert.Regexp(t, `Undoes what was changed outside the engine\n +\+ local_file.kept  \(create: it was deleted `+
		`outside the engine\)\n(.* = .*\n){4} +known after the apply: content_base64sha256, `,
		f.cli().magos("plan "+name))
	story.AwaitSent(f.H, events.TypeDriftFound, 1)
	told := chat.Event{Topic: "drift"}
	require.NoError(t, f.Sent(events.TypeDriftFound)[0].DataAs(&told.Run))
	message := string(chat.Message(api.NotifierSlack, []chat.Event{told}))
	assert.Contains(t, message, "Changed outside the engine: local_file.kept (deleted).")
	assert.NotContains(t, message, " by "+told.Author)
}

// The common Lambda module keeps a sensitive copy of the JSON that says how its package is built.
func TestTheWordsOfASensitiveDocumentSpoilNoOtherValue(t *testing.T) {
	f := newFixture(t, tofu)
	module := func(hash string) string {
		return fmt.Sprintf(`
			resource "terraform_data" "build" {
			  input = sensitive(jsonencode({
			    dir = "builds", file = "builds/%[1]s.zip", steps = [["zip"]], token = "MARKER-%[1]s"
			  }))
			}
			resource "terraform_data" "function" { triggers_replace = "builds/%[1]s.zip" }`, hash)
	}
	f.inline(module("77aa"))
	f.start()
	f.endedAs(1, api.ResultApplied)
	f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["main.tf"] = module("0e6c") })
	run := f.endedAs(2, api.ResultApplied)
	assert.Contains(t, f.cli().magos("plan "+name), `triggers_replace = "builds/77aa.zip" -> "builds/0e6c.zip"`)
	assert.NotContains(t, f.shown(run), "MARKER")
	assert.NotContains(t, f.shown(run), `"builds"`)
}
