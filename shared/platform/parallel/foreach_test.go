package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPanicReachesTheCallerAndStopsNoOtherItem(t *testing.T) {
	var done atomic.Int32
	assert.Panics(t, func() {
		_ = ForEach(t.Context(), make([]int, 20), func(*int) error {
			if done.Add(1) == 1 {
				panic("broken")
			}
			return nil
		})
	})
	assert.EqualValues(t, 20, done.Load())
}

func TestOneKeysItemsHoldUpNoOthers(t *testing.T) {
	served := make(chan struct{})
	keys := append(slices.Repeat([]string{"silent"}, 1000), "healthy")
	assert.NoError(t, ByKey(t.Context(), keys, func(key string) string { return key }, func(key string) error {
		if key == "healthy" {
			close(served)
		}
		<-served
		return nil
	}))
}

func TestEveryItemSoonComesFirst(t *testing.T) {
	for _, period := range []time.Duration{time.Minute, 5 * time.Minute} {
		first := map[int]bool{}
		for i := range 30 {
			first[Rotated([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
				time.Unix(1e9, 0).Add(time.Duration(i)*period))[0]] = true
		}
		assert.Len(t, first, 10)
	}
}
