package outbox

import (
	"fmt"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// A chat hears of something new at once. More of the same waits firstHold, and twice as long each time.
	firstHold, longestHold = time.Minute, 15 * time.Minute
	maxRecent              = 32
)

// Cause is the same for the events that one push, or one rotation, leads to in many Workspaces.
func (e Event) Cause() string {
	origin := string(e.Data.Trigger)
	if e.Data.Trigger == api.TriggerRevision {
		origin = e.Data.Commit
	}
	return shorthash.Of(fmt.Sprint(e.Topics()), origin)[:8]
}

func holdOf(status *api.NotifierStatus) time.Duration {
	return min(firstHold<<min(status.Streak, 8), longestHold)
}

// IsDue reports whether a Notifier should send now, if it has this event to send.
func IsDue(notifier *api.Notifier, e Event, now time.Time) bool {
	status := &notifier.Status
	return notifier.Spec.Type == api.NotifierWebhook || status.LastDeliveryTime == nil ||
		!slices.Contains(status.Recent, e.Cause()) || !now.Before(status.LastDeliveryTime.Add(holdOf(status)))
}

// NoteChat records a chat message. It comes before LastDeliveryTime is moved.
func NoteChat(status *api.NotifierStatus, sent []Event, now time.Time) {
	// After a quiet spell, the next of anything is news again.
	if last := status.LastDeliveryTime; last == nil || now.Sub(last.Time) > holdOf(status)+2*firstHold {
		status.Recent, status.Streak = nil, 0
	}
	known := len(status.Recent)
	for _, e := range sent {
		if !slices.Contains(status.Recent, e.Cause()) {
			status.Recent = append(status.Recent, e.Cause())
		}
	}
	if len(status.Recent) == known {
		status.Streak++
	}
	status.Recent = status.Recent[max(0, len(status.Recent)-maxRecent):]
}
