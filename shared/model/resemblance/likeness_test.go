package resemblance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichPlansAreOfAnotherRoot(t *testing.T) {
	root := Of("text", []string{"aws_vpc.main", "module.db"})
	var many []string
	for i := range 2 * maxParts {
		many = append(many, fmt.Sprint("a.b", i))
	}
	for name, test := range map[string]struct {
		root      Likeness
		addresses []string
		want      bool
	}{
		"its resource":          {root, []string{"x.y", `aws_vpc.main["a.b"]`}, false},
		"its module":            {root, []string{"module.db[0].module.inner.x.y"}, false},
		"others only":           {root, []string{"aws_vpc.other", "module.web.aws_vpc.main"}, true},
		"no changes":            {root, nil, false},
		"no member":             {"", []string{"x.y"}, false},
		"a root that was empty": {Of("text", nil), []string{"x.y"}, false},
		"a list that was cut":   {Of("text", many), []string{"x.y"}, false},
	} {
		assert.Equal(t, test.want, test.root.HasNone(test.addresses), name)
	}
}
