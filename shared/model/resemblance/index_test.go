package resemblance

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheIndexMissesNoLikeRoot(t *testing.T) {
	random, index := rand.New(rand.NewPCG(1, 2)), Index{}
	var all []Likeness
	for number := range 300 {
		var parts []string
		for range random.IntN(9) {
			parts = append(parts, fmt.Sprint(random.IntN(12)))
		}
		all = append(all, Of(fmt.Sprint(random.IntN(200)), parts))
		index.Add(number, all[number])
	}
	for _, sought := range all {
		var like []int
		for number, other := range all {
			if sought.Score(other) > 0 {
				like = append(like, number)
			}
		}
		assert.Subset(t, index.Candidates(sought), like)
	}
}

func TestTheIndexLeavesOutRootsThatShareOnlyACommonPart(t *testing.T) {
	root := func(name int) Likeness {
		return Of(fmt.Sprint(name), []string{"common", fmt.Sprint("a", name), fmt.Sprint("b", name)})
	}
	index := Index{}
	for number := range 1000 {
		index.Add(number, root(number))
	}
	assert.Empty(t, index.Candidates(root(-1)))
	assert.Equal(t, []int{7}, index.Candidates(root(7)))
}
