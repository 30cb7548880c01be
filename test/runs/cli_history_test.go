package runs_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func (f *shell) awaitHistory(flags, pattern string) (shown string) {
	f.Eventually("the history to match "+pattern, func() bool {
		shown = f.magos("history" + flags)
		return regexp.MustCompile(pattern).MatchString(shown)
	})
	return shown
}

func TestTheHistoryHasWhatWasChangedAndNoMore(t *testing.T) {
	f := newShell(t)
	f.create(name, `resource "terraform_data" "db_replica" { count = 60 }
		resource "terraform_data" "late" {}`)
	run := f.reach(name, api.ReasonApplySucceeded)
	f.awaitHistory(" --resource terraform_data.late", run+` +create terraform_data.late`)
	assert.Contains(t, f.magos("history --resource terraform_data.db"), "No record matches")

	assert.Regexp(t, `^terraform_data.late\n:`, f.magos("__complete state rm "+name+" terraform_data.l"))
	assert.Regexp(t, `^terraform_data.late\n:`, f.magos("__complete reconcile "+name+" --replace terraform_data.l"))
	assert.Contains(t, f.exits(1, "state rm "+name+" late"), "an address must look like")
	assert.Contains(t, f.magos("list --search ready"), run)
	assert.Contains(t, f.magos("list --search suspended"), "No Workspace matches")

	f.addFile(name, "more.tf", `resource "terraform_data" "made" {}
		resource "terraform_data" "broken" {
		  depends_on = [terraform_data.made]
		  provisioner "local-exec" { command = "false" }
		}
		resource "terraform_data" "unreached" { depends_on = [terraform_data.broken] }`)
	f.reach(name, api.ReasonApplyFailed)
	f.awaitHistory("", "made or began 2; the plan had 3 to create")
	assert.Regexp(t, `create terraform_data.made\s*$`, f.magos("history --resource terraform_data.made"))
	assert.Contains(t, f.magos("history --resource terraform_data.broken"), "broken (not confirmed)")
	assert.Contains(t, f.magos("history --resource terraform_data.unreached"), "No record matches")
}

func TestAFreezeAndItsEndAreRecorded(t *testing.T) {
	f := newShell(t)
	oncall, lead := f.as("oncall", "magos-freeze"), f.as("lead", "magos-freeze")
	oncall.magos("freeze --reason first")
	lead.magos("unfreeze")
	assert.Contains(t, f.magos("freeze --list"), "No Freeze is in force")
	f.awaitHistory("", `unfreeze +lead .*"first"\.\s+.* freeze +oncall .*"first"`)
	f.Eventually("the Freeze to go", func() bool {
		var left api.FreezeList
		f.List("", &left)
		return len(left.Items) == 0
	})

	oncall.magos("freeze --reason second")
	f.awaitHistory("", `freeze +oncall .*"second"`)
	refusal, _ := f.TryKubectl("", "annotate", "freezes", "--all", "--as", "oncall", api.AnnotationLiftedBy+"=lead")
	assert.Contains(t, refusal, "may name only yourself")
	f.Kubectl("delete", "freezes", "--all")
	f.awaitHistory("", `unfreeze +unnamed .*"second"`)
}
