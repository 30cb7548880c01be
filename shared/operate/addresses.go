package operate

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// Addresses suggests resources for an Operation: those that the recorded applies have left, and those of the latest
// plan. It reads no state, so it needs no right to Secrets.
func (o *Operator) Addresses(ctx context.Context, ws *api.Workspace) ([]string, error) {
	now := time.Now().UTC().Add(time.Hour) // The functions' clocks may be ahead of this one.
	var records []api.Record
	for months := -int(history.DefaultSpan / (30 * 24 * time.Hour)); months <= 0; months++ {
		month := history.Month(time.Date(now.Year(), now.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC))
		pages, err := history.Pages(ctx, o.Client, ws.Namespace, ws.Name, month)
		if unlessForbidden(err) != nil {
			return nil, err
		}
		for _, page := range pages {
			records = append(records, page.Records...)
		}
	}
	var planned []string
	runs, err := o.Runs(ctx, ws)
	if at := slices.IndexFunc(runs, func(run api.Run) bool { return run.Status.Summary != nil }); at >= 0 {
		planned, _ = changelist.Unpack(runs[at].Status.Planned())
	}
	return addressesAfter(records, planned), unlessForbidden(err)
}

// addressesAfter replays Records, oldest first.
func addressesAfter(records []api.Record, planned []string) []string {
	known := map[string]bool{}
	for _, record := range records {
		if record.Action != api.ActionApply && record.Action != api.ActionDestroy {
			continue
		}
		changes, _ := history.ChangesOf(record)
		for _, change := range changes {
			action, address, note := changelist.Split(change)
			known[address] = true
			switch goes := action == string(planview.ActionDelete) || action == string(planview.ActionForget); {
			case action == string(planview.ActionInvoke) || (goes && note == ""):
				delete(known, address)
			case strings.HasPrefix(note, "from ") && !strings.HasSuffix(note, changelist.Unconfirmed):
				delete(known, strings.TrimPrefix(note, "from "))
			}
		}
	}
	for _, change := range planned {
		if action, address, _ := changelist.Split(change); action != string(planview.ActionDelete) &&
			action != string(planview.ActionForget) && action != string(planview.ActionInvoke) {
			known[address] = true
		}
	}
	return slices.Sorted(maps.Keys(known))
}
