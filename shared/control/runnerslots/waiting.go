package runnerslots

import (
	"cmp"
	"context"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Priority is the value of the queued label.
type Priority string

// Drift checks and retries are routine. All else that a person or a change asked of a Workspace is urgent.
const (
	Urgent   Priority = "urgent"
	Previews Priority = "previews"
	Routine  Priority = "routine"
)

// Priorities come the highest first.
var Priorities = []Priority{Urgent, Previews, Routine}

// Waiter is a Workspace or a preview that waits for a slot.
type Waiter struct {
	Holder
	// PullRequest is set for a preview.
	PullRequest string
	since       time.Time
}

// Waiting lists those queued at one priority, the one whose last run is oldest first.
func (p *Pool) Waiting(ctx context.Context, priority Priority) (waiting []Waiter, err error) {
	if priority == Previews {
		waiting, err = p.waitingPreviews(ctx)
	} else {
		query := kube.Query{Labels: api.LabelQueued + "=" + string(priority)}
		err = kube.EachWorkspacePage(ctx, p.Client, query, func(page []api.Workspace) error {
			for _, ws := range page {
				since := cmp.Or(ws.Status.LastReconcileTime, &ws.CreationTimestamp).Time
				waiting = append(waiting, Waiter{Holder: holderFor(&ws, 0), since: since})
			}
			return nil
		})
	}
	slices.SortStableFunc(waiting, func(a, b Waiter) int { return a.since.Compare(b.since) })
	return waiting, err
}
