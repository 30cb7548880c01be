package due

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/model/names"
)

func TestRetryDelayGrowsWithJitterUpToItsLimit(t *testing.T) {
	for attempt, middle := range map[int32]time.Duration{
		1: 20 * time.Second, 2: time.Minute, 5: 27 * time.Minute, 60: time.Hour,
	} {
		delays := map[time.Duration]bool{}
		for number := range int64(50) {
			delay := retryDelay(20*time.Second, attempt, names.RunID("uid", number))
			assert.InEpsilon(t, middle, delay, 0.2501)
			delays[delay] = true
		}
		assert.Greater(t, len(delays), 25)
	}
}
