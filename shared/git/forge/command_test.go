package forge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/git/forge"
)

func TestWhatACommentAsksFor(t *testing.T) {
	for want, comments := range map[string][]string{
		"{apply []}":        {"magos apply", "`Magos  APPLY`.\r\n"},
		"{apply [app net]}": {"magos apply net app net"},
		"{plan [app]}":      {"magos plan app"},
		"{unlock []}":       {"magos unlock"},
		"{help []}":         {"magos help"},
		"{mistyped []}": {
			"magos", "magos aply", "magos aply app", "magso plan", "/magos apply", "@magos apply", "magos destroy",
			"magos apply -p app", "magos unlock app", "magos apply @someone",
		},
		"{atlantis []}": {"atlantis plan -p app", "Atlantis apply"},
		"{ []}": {
			"", "> magos apply", "please say magos apply", "magos apply\nor not", "magos is slow today",
			"atlantis sank",
			"the plan", "<!-- magos-reply team 1 -->\nmagos apply",
		},
	} {
		for _, comment := range comments {
			assert.Equal(t, want, fmt.Sprint(forge.ParseCommand(comment)), "%q", comment)
		}
	}
}
