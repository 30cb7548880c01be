package yamltree

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func encode(t *testing.T, n *Node) string {
	t.Helper()
	encoded, err := json.Marshal(n.Plain(AsWritten))
	require.NoError(t, err)
	return string(encoded)
}

// randomMap draws from few keys, so that two maps often overlap.
func randomMap(random *rand.Rand, depth int) *Node {
	result := &Node{Fields: map[string]*Node{}}
	for range random.IntN(4) {
		result.Fields[string(rune('a'+random.IntN(3)))] = randomValue(random, depth-1)
	}
	return result
}

func randomValue(random *rand.Rand, depth int) *Node {
	switch choice := random.IntN(4); {
	case depth > 0 && choice < 2:
		return randomMap(random, depth)
	case depth > 0 && choice == 2:
		list := &Node{Items: []*Node{}}
		for range random.IntN(4) {
			list.Items = append(list.Items, randomValue(random, depth-1))
		}
		return list
	default:
		return &Node{
			Scalar: []any{nil, true, false, "", "no", json.Number(strconv.Itoa(random.IntN(100)))}[random.IntN(6)],
		}
	}
}

func scalars(n *Node) map[string]any {
	found := map[string]any{}
	n.Leaves("", func(path string, leaf *Node) {
		if !leaf.IsMap() && !leaf.IsList() {
			found[path] = leaf.Scalar
		}
	})
	return found
}

// shapes gives each path's type. A parent's leaf is displaced when the override has its path, or another type on the
// way to it.
func shapes(n *Node, path string, into map[string]string) map[string]string {
	into[path] = "scalar"
	if n.IsMap() {
		into[path] = "map"
	} else if n.IsList() {
		into[path] = "list"
	}
	for key, field := range n.Fields {
		shapes(field, path+"."+key, into)
	}
	for i, item := range n.Items {
		shapes(item, path+"["+strconv.Itoa(i)+"]", into)
	}
	return into
}

func TestMergeProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	empty := &Node{Fields: map[string]*Node{}}
	for range 2000 {
		parent, override := randomMap(random, 4), randomMap(random, 4)
		parentBefore, overrideBefore := encode(t, parent), encode(t, override)
		merged := Merge(parent, override)
		both := parentBefore + " with " + overrideBefore

		require.Equal(t, parentBefore, encode(t, parent), "the parent is not altered")
		require.Equal(t, overrideBefore, encode(t, override), "the override is not altered")
		require.Equal(t, parentBefore, encode(t, Merge(parent, empty)), "an empty override changes nothing")
		require.Equal(t, parentBefore, encode(t, Merge(parent, parent)), "repeating the parent changes nothing")
		require.Equal(t, encode(t, merged), encode(t, Merge(merged, override)),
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
