package claimfile

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/yamltree"
)

func encode(t *testing.T, n *yamltree.Node) string {
	t.Helper()
	encoded, err := json.Marshal(n.Plain(yamltree.AsWritten))
	require.NoError(t, err)
	return string(encoded)
}

func TestMerge(t *testing.T) {
	for name, test := range map[string]struct{ parent, override, want string }{
		"maps merge by leaf":            {`{t: {a: 1, b: 2}}`, `{t: {b: 3, c: 4}}`, `{"t":{"a":1,"b":3,"c":4}}`},
		"a shorter list keeps the tail": {`{l: [a, b, c]}`, `{l: [x]}`, `{"l":["x","b","c"]}`},
		"a longer list adds to it":      {`{l: [a]}`, `{l: [x, z]}`, `{"l":["x","z"]}`},
		"an empty list removes nothing": {`{l: [a]}`, `{l: []}`, `{"l":["a"]}`},
		"maps in lists merge too": {
			`{l: [{a: 1, b: 2}, {a: 3}]}`, `{l: [{}, {b: 4}]}`, `{"l":[{"a":1,"b":2},{"a":3,"b":4}]}`,
		},
		"false, zero, empty and null win": {
			`{a: true, b: 1, c: x, d: x}`, `{a: false, b: 0, c: "", d: null}`, `{"a":false,"b":0,"c":"","d":null}`,
		},
		"another type replaces the parent's": {`{a: {x: 1}, b: 1}`, `{a: [1], b: {x: 1}}`, `{"a":[1],"b":{"x":1}}`},
	} {
		t.Run(name, func(t *testing.T) {
			workspaces := mustRender(t,
				under("values: "+test.parent, "variants: [{name: v, overrides: {values: "+test.override+"}}]"))
			require.Equal(t, test.want, string(workspaces[1].Spec.Values.Raw))
		})
	}
}

// randomValues draws from few keys, so that two maps often overlap.
func randomValues(random *rand.Rand, depth int) string {
	var entries []string
	for _, key := range random.Perm(4)[:random.IntN(4)] {
		value := strconv.Itoa(random.IntN(9))
		if shape := random.IntN(3); depth > 0 && shape > 0 {
			value = fmt.Sprintf([]string{"", "%s", "[%s, 0]"}[shape], randomValues(random, depth-1))
		}
		entries = append(entries, fmt.Sprintf("k%d: %s", key, value))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func TestVariantsDoNotAffectTheParentOrEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		values := "values: " + randomValues(random, 3)
		first := "- {name: a, overrides: {values: " + randomValues(random, 3) + "}}"
		second := "- {name: b, overrides: {values: " + randomValues(random, 3) + "}}"
		together := mustRender(t, under(values, "variants:", first, second))
		require.Equal(t, mustRender(t, under(values))[0], together[0])
		require.Equal(t, mustRender(t, under(values, "variants:", second))[1], together[2])
	}
}
