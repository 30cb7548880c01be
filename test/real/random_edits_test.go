//go:build real

package real_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/test/support/story"
)

var (
	editSeed  = flag.Uint64("seed", 1, "chooses the random edits of the estate")
	editCount = flag.Int("edits", 6, "how many files of the estate are edited")
	editsAWS  = flag.Bool("aws", false, "follow the edits with the AWS roots too, which takes half a minute for each")
)

// randomEdit changes a file so that it stays valid, or puts another beside it.
func randomEdit(random *rand.Rand, name, text string, number int) Commit {
	switch path.Ext(name) {
	case ".tf":
		if random.IntN(3) == 0 {
			name, text = path.Join(path.Dir(name), fmt.Sprintf("edit%d.tf", number)), ""
		}
		return edits(name, text+fmt.Sprintf("\nresource \"terraform_data\" \"edit%d\" {}\n", number))
	case ".json":
		return edits(name, strings.Replace(text, "{", fmt.Sprintf(`{"Id": "edit%d",`, number), 1))
	case ".yaml":
		return edits(name, text+fmt.Sprintf("edit%d: true\n", number))
	case ".py", ".sql", ".txt":
		if random.IntN(3) == 0 {
			name = path.Join(path.Dir(name), fmt.Sprint("edit", number, path.Ext(name)))
		}
	}
	return edits(name, text+fmt.Sprintf("# edit %d\n", number))
}

// Follow fails when a root's plan by hand has changes and the product has not made the same.
func TestARandomEditOfTheEstateRunsEachRootWhosePlanItChanges(t *testing.T) {
	t.Parallel()
	c, random := estate(t, lightRoots...), rand.New(rand.NewPCG(*editSeed, 0))
	if *editsAWS {
		c = estate(t, slices.Concat(awsRoots, lightRoots)...)
		c.OwnClouds = true
	}
	b := newBed(t, c, story.Engines[0])
	b.Start()
	names := slices.Sorted(maps.Keys(c.Files))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:min(*editCount, len(names))]
	for number, name := range names {
		t.Logf("edit %d is of %s", number, name)
		b.Follow(randomEdit(random, name, c.Files[name], number))
	}

	laterRuns := 0
	for _, root := range b.Roots() {
		laterRuns += int(story.Current(b.H, root.name()).Status.Run.Number) - 1
	}
	t.Logf("%d edits and %d roots made %d runs", len(names), len(b.Roots()), laterRuns)
	assert.Positive(t, laterRuns)
	assert.Less(t, laterRuns, len(names)*len(b.Roots())/2, "most roots skip most edits")
}
