package schedule

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStageThatHangsLeavesTimeForTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
		began, left := time.Now(), time.Duration(0)
		assert.Error(t, inStages(t.Context(), hang, hang, func(ctx context.Context) error {
			deadline, _ := ctx.Deadline()
			left = time.Until(deadline)
			return hang(ctx)
		}))
		assert.Greater(t, left, 30*time.Second)
		assert.Less(t, time.Since(began), pingTime)
	})
}
