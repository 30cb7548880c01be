package schedule

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const shortestProbePause = 250 * time.Millisecond

// probeFollower takes in each probe as it ends. A source could not pick out that moment, and would wake a function for
// every step of the Job and its pod.
type probeFollower struct {
	busy sync.Mutex
	// isWanted tells the request that follows of a probe which it may have just missed.
	isWanted atomic.Bool
}

// follow returns at once if another request is following, and otherwise when no probe is left or its time is up. What
// it misses is left to the tick.
func (p *probeFollower) follow(ctx context.Context, collect func(context.Context) (found bool, _ error)) {
	ctx, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	p.isWanted.Store(true)
	for p.isWanted.Load() && ctx.Err() == nil && p.busy.TryLock() {
		p.isWanted.Store(false)
		for goOn := true; goOn; {
			goOn = collectAndPause(ctx, collect)
		}
		p.busy.Unlock()
	}
}

// collectAndPause rests for longer the longer the API server took, up to a few seconds.
func collectAndPause(ctx context.Context, collect func(context.Context) (bool, error)) (goOn bool) {
	start := time.Now()
	found, err := collect(ctx)
	pause := min(max(shortestProbePause, 4*time.Since(start)), 2*time.Second)
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "could not take in every probe", "error", err)
		pause = 5 * time.Second
	}
	if !found {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
