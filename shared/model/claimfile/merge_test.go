package claimfile

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func encode(t *testing.T, n *node) string {
	t.Helper()
	encoded, err := json.Marshal(n.plain(asWritten))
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

// randomMap draws from few keys, so that two maps often overlap.
func randomMap(random *rand.Rand, depth int) *node {
	result := &node{fields: map[string]*node{}}
	for range random.IntN(4) {
		result.fields[string(rune('a'+random.IntN(3)))] = randomValue(random, depth-1)
	}
	return result
}

func randomValue(random *rand.Rand, depth int) *node {
	switch choice := random.IntN(4); {
	case depth > 0 && choice < 2:
		return randomMap(random, depth)
	case depth > 0 && choice == 2:
		list := &node{items: []*node{}}
		for range random.IntN(4) {
			list.items = append(list.items, randomValue(random, depth-1))
		}
		return list
	default:
		return &node{
			scalar: []any{nil, true, false, "", "no", json.Number(strconv.Itoa(random.IntN(100)))}[random.IntN(6)],
		}
	}
}

func scalars(n *node) map[string]any {
	found := map[string]any{}
	n.leaves("", func(path string, leaf *node) {
		if !leaf.isMap() && !leaf.isList() {
			found[path] = leaf.scalar
		}
	})
	return found
}

// shapes gives each path's type. A parent's leaf is displaced when the override has its path, or another type on the
// way to it.
func shapes(n *node, path string, into map[string]string) map[string]string {
	into[path] = "scalar"
	if n.isMap() {
		into[path] = "map"
	} else if n.isList() {
		into[path] = "list"
	}
	for key, field := range n.fields {
		shapes(field, path+"."+key, into)
	}
	for i, item := range n.items {
		shapes(item, path+"["+strconv.Itoa(i)+"]", into)
	}
	return into
}

func TestMergeProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	empty := &node{fields: map[string]*node{}}
	for range 2000 {
		parent, override := randomMap(random, 4), randomMap(random, 4)
		parentBefore, overrideBefore := encode(t, parent), encode(t, override)
		merged := merge(parent, override)
		both := parentBefore + " with " + overrideBefore

		require.Equal(t, parentBefore, encode(t, parent), "the parent is not altered")
		require.Equal(t, overrideBefore, encode(t, override), "the override is not altered")
		require.Equal(t, parentBefore, encode(t, merge(parent, empty)), "an empty override changes nothing")
		require.Equal(t, parentBefore, encode(t, merge(parent, parent)), "repeating the parent changes nothing")
		require.Equal(t, encode(t, merged), encode(t, merge(merged, override)),
			"merging twice is merging once: %s", both)

		want := scalars(override)
		parentShapes, overrideShapes := shapes(parent, "", map[string]string{}),
			shapes(override, "", map[string]string{})
		for path, value := range scalars(parent) {
			full, displaced := "."+path, false
			for end := range len(full) + 1 {
				shape, overridden := overrideShapes[full[:end]]
				displaced = displaced || overridden && (end == len(full) || shape != parentShapes[full[:end]])
			}
			if !displaced {
				want[path] = value
			}
		}
		require.Equal(t, want, scalars(merged), "the override's leaves, the parent's others, and no more: %s", both)
	}
}

func TestVariantsDoNotAffectTheParentOrEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		values := "values: " + encode(t, randomMap(random, 3))
		first := "- {name: a, overrides: {values: " + encode(t, randomMap(random, 3)) + "}}"
		second := "- {name: b, overrides: {values: " + encode(t, randomMap(random, 3)) + "}}"
		together := mustRender(t, under(values, "variants:", first, second))
		require.Equal(t, mustRender(t, under(values))[0], together[0])
		require.Equal(t, mustRender(t, under(values, "variants:", second))[1], together[2])
	}
}
