package address

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichRevisionsAreOne(t *testing.T) {
	const main = "refs/heads/main"
	commit := strings.Repeat("a1", 20)
	for _, test := range []struct {
		a, b, defaultRef string
		same, depends    bool
	}{
		{"main", main, "", true, false},
		{"v1", "refs/tags/v1", "", true, false},
		{"refs/heads/v1", "refs/tags/v1", "", false, false},
		{"tags/v1", "v1", "", false, false},
		{"main", "Main", main, false, false},
		{"HEAD", "HEAD", "", true, false},
		{"HEAD", "main", main, true, true},
		{"HEAD", main, main, true, true},
		{"HEAD", "main", "", false, true},
		{"HEAD", "main", "HEAD", false, true},
		{"HEAD", "release", main, false, true},
		{"HEAD", "refs/tags/main", main, false, false},
		{"HEAD", commit, main, false, false},
		{commit, strings.ToUpper(commit), "", true, false},
	} {
		for _, pair := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			assert.Equal(t, test.same, SameRevision(pair[0], pair[1], test.defaultRef), "%+v", test)
			assert.Equal(t, test.depends, DependsOnDefaultRef(pair[0], pair[1]), "%+v", test)
		}
	}
}
