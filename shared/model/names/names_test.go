package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestDerivedNamesAreValidAndDistinct(t *testing.T) {
	suffixes := map[string]bool{}
	workspaces := []string{
		"a", "7", "a.b", "a-b", "web-1", strings.Repeat("a", 253), strings.Repeat("a", 252) + "b",
		strings.Repeat("a.", 126) + "a", strings.Repeat("a", 44) + "--b",
	}
	for _, name := range workspaces {
		pod := Job(Run(name, RunID("uid", 1<<40)), JobDestroy) + "-abcde"
		assert.Empty(t, validation.IsDNS1123Label(pod), name)
		assert.Empty(t, validation.IsValidLabelValue(Label(name)), name)
		assert.Equal(t, Label(name) == name, IsWhole(Label(name)), name)
		assert.Empty(t, validation.IsDNS1123Subdomain(Outputs(name)), name)
		assert.Empty(t, validation.IsDNS1123Label(StateSuffix(name)), name)
		assert.NotRegexp(t, `-[0-9]+$`, StateSuffix(name))
		suffixes[StateSuffix(name)] = true
	}
	assert.Len(t, suffixes, len(workspaces))
}
