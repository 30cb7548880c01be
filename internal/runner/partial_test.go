package runner

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatAFailedApplyHadChanged(t *testing.T) {
	for log, wanted := range map[string]string{
		"Error: the state is locked\n": "",
		"a.b: Creating...\na.b (local-exec): c.d: Creation complete after 0s\n": "No change was completed. " +
			"Begun and not finished: create a.b.",
		`m["x: y"].a.b: Modifying... [id=1]
data.a.c: Reading...
a.d[0] (deposed object 1f): Destroying... [id=2]
m["x: y"].a.b: Still modifying... [10s elapsed]
m["x: y"].a.b: Modifications complete after 11s [id=1]
a.d[0]: Destruction complete after 0s
a.e: Importing... [id=3]
a.e: Import complete [id=3]
`: `Done before it failed: delete a.d[0] (deposed object 1f), update m["x: y"].a.b, import a.e.`,
		strings.Repeat("a.b: Creation complete after 0s\n", 12): "Done before it failed: " +
			strings.Repeat("create a.b, ", 9) + "create a.b and 2 more.",
	} {
		assert.Equal(t, wanted, partialApply([]byte(log)))
	}
}

func TestAFailedApplyListsOnlyWhatItMayHaveChanged(t *testing.T) {
	const log = "a.old: Destroying...\na.old: Destruction complete after 0s\na.old: Creating...\n"
	planned := []string{"replace a.old", "forget a.kept", "update a.new from a.before", "create a.unreached"}
	assert.Equal(t, []string{
		"delete a.old", "create a.old (not confirmed)", "forget a.kept (not confirmed)",
		"move a.new from a.before (not confirmed)",
	}, madeChanges([]byte(log), planned))
}
