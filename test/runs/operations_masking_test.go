package runs_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAnOperationShowsNoSecretOfItsAddressesOrItsID(t *testing.T) {
	f := newFixture(t, tofu)
	sh := f.shell()
	f.inline(`
		variable "key" {}
		resource "terraform_data" "x" { for_each = toset([var.key, "plain"]) }
		resource "random_password" "p" {
		  for_each = toset([var.key])
		  length   = 15
		  lifecycle { ignore_changes = all }
		}`)
	f.secret("db", files{"key": "MARKER-key"})
	f.variables(fromSecret("key", "db", "key"))
	f.start()
	sh.reach(name, api.ReasonApplySucceeded)

	const secret, plain = `terraform_data.x["MARKER-key"]`, `terraform_data.x["plain"]`
	shown := sh.operate("state rm " + name + " " + secret + " " + plain + ` random_password.p["MARKER-key"]`)
	const masked = `state rm terraform_data.x["[redacted]"] ` + plain
	assert.Contains(t, shown, masked)
	shown += sh.exits(2, "reconcile "+name+" --replace terraform_data.x[MARKER-key] --target "+secret+" --wait")
	shown += sh.operate("import " + name + ` random_password.p["MARKER-key"] MARKER-password`)
	shown += sh.exits(2, "state mv "+name+" "+plain+" "+secret+" --wait")

	f.Eventually("the record", func() bool {
		return strings.Contains(sh.magos("history"), "state mv terraform_data.x[…] terraform_data.x[…]")
	})
	assert.Contains(t, sh.magos("operations"), `state rm terraform_data.x["[redacted]"]`)
	for _, run := range story.Runs(f.H, name) {
		if run.Status.Result != "" && run.Status.Plan != nil {
			shown += f.shown(&run)
		}
	}
	stored, _ := json.Marshal([]any{story.Current(f.H, name), story.History(f.H, name), f.Sent()})
	for place, text := range map[string]string{
		"runs": shown, "status, history and notices": string(stored), "logs": strings.Join(f.Logs(), "\n"),
		"Events":     f.Kubectl("get", "events", "-o", "json"),
		"Operations": f.Kubectl("get", "operations", "-o", "jsonpath={.items[*].status}"),
		"commands":   sh.magos("operations") + sh.magos("why "+name) + sh.magos("state versions "+name),
	} {
		_, after, leaks := strings.Cut(text, "MARKER")
		assert.False(t, leaks, "%s: MARKER%.200s", place, after)
	}
}
