package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/magos-serverless/magos/shared/git/address"
)

// firstAnswerPatience is how long timed work waits for a host that has not answered it yet.
const firstAnswerPatience = 10 * time.Second

// hosts remembers which have answered during one round of timed work.
type hosts struct {
	mutex sync.Mutex
	// answers is false for a host that has been given up on.
	answers map[string]bool
}

type hostsKey struct{}

// GivingUpOnSilence returns a context under which a host that stays silent costs one short wait, however many
// repositories it has.
func GivingUpOnSilence(ctx context.Context) context.Context {
	return context.WithValue(ctx, hostsKey{}, &hosts{answers: map[string]bool{}})
}

func hostsOf(ctx context.Context) *hosts {
	known, _ := ctx.Value(hostsKey{}).(*hosts)
	return known
}

func (h *hosts) state(host string) (answers, known bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	answers, known = h.answers[host]
	return answers, known
}

func (h *hosts) note(host string, answered bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.answers[host] = h.answers[host] || answered
}

func (h *hosts) ask(ctx context.Context, u address.URL, connect func(context.Context) error) error {
	if h == nil || u.IsLocal() {
		return connect(ctx)
	}
	host := u.HostPort()
	silent := fmt.Errorf("%w: %s gave no answer within %s", ErrUnreachable, host, firstAnswerPatience)
	if answers, known := h.state(host); known && !answers {
		return silent
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(firstAnswerPatience, func() {
		h.note(host, false)
		if answers, _ := h.state(host); !answers {
			cancel(silent)
		}
	}).Stop()
	err := connect(ctx)
	if err != nil && errors.Is(context.Cause(ctx), silent) {
		return silent
	}
	if ctx.Err() == nil {
		h.note(host, true)
	}
	return err
}
