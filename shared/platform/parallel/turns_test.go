package parallel

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// whileOneWorks has three callers arrive during a first turn, and returns what they get. Turns are numbered from 1.
func whileOneWorks(t *testing.T, fails func(turn int) bool) (results []int) {
	var queue Queue[int]
	var callers sync.WaitGroup
	began, finish, got := make(chan struct{}), make(chan struct{}), make(chan int, 3)
	turn := 0
	callers.Go(func() {
		_, _ = queue.Take("key", func() (int, error) { turn++; close(began); <-finish; return turn, nil })
	})
	<-began
	for range cap(got) {
		callers.Go(func() {
			result, _ := queue.Take("key", func() (int, error) {
				if turn++; fails(turn) {
					return -turn, errors.New("failed")
				}
				return turn, nil
			})
			got <- result
		})
	}
	require.Eventually(t, func() bool {
		queue.mutex.Lock()
		defer queue.mutex.Unlock()
		return queue.byKey["key"].callers == 1+cap(got)
	}, time.Minute, time.Millisecond)

	other, _ := queue.Take("other", func() (int, error) { return 99, nil })
	require.Equal(t, 99, other, "another key need not wait")
	close(finish)
	callers.Wait()
	require.Empty(t, queue.byKey)
	return []int{<-got, <-got, <-got}
}

func TestCallersShareATurnThatBeganAfterTheyArrived(t *testing.T) {
	require.Equal(t, []int{2, 2, 2}, whileOneWorks(t, func(int) bool { return false }))
}

func TestAFailedTurnIsNotShared(t *testing.T) {
	require.ElementsMatch(t, []int{-2, 3, 3}, whileOneWorks(t, func(turn int) bool { return turn == 2 }))
}
