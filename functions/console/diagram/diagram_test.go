package diagram

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProducersStandLeftOfTheirConsumers(t *testing.T) {
	parts := Lay([]Edge{{From: "b", To: "c"}, {From: "x", To: "y"}, {From: "a", To: "c"}, {From: "a", To: "b"}})
	require.Len(t, parts, 2)
	x := map[string]int{}
	for _, box := range parts[0].Boxes {
		x[box.Name] = box.X
	}
	assert.Less(t, x["a"], x["b"])
	assert.Less(t, x["b"], x["c"])
}

func TestAnyGraphIsDrawnWholeWithNoBoxOnAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		edges, lines := make([]Edge, random.IntN(20)), 0
		for i := range edges {
			// Cycles and loops come up often.
			edges[i] = Edge{strconv.Itoa(random.IntN(12)), strconv.Itoa(random.IntN(12)), i%3 == 0}
		}
		for _, part := range Lay(edges) {
			lines += len(part.Lines)
			for i, box := range part.Boxes {
				require.True(t, box.Y >= 0 && box.X+boxWidth <= part.Width && box.Y+boxHeight <= part.Height,
					"%v", edges)
				for _, other := range part.Boxes[:i] {
					require.True(t, box.X != other.X || max(box.Y-other.Y, other.Y-box.Y) > boxHeight, "%v", edges)
				}
			}
		}
		require.Equal(t, len(edges), lines)
	}
}
