package simulation

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
)

// step is a transition, as two versions of a status show it. It is worked out without a look at the outbox.
type step struct {
	runID, eventType string
	// actions are those of which the history must have one.
	actions []api.Action
}

func (s step) eventID() string { return s.runID + "/" + s.eventType }

func (w *world) noteSteps(old, ws *api.Workspace) {
	commit := func(eventType string, actions ...api.Action) {
		taken := step{ws.Status.CurrentRunID, eventType, actions}
		if slices.ContainsFunc(w.steps[ws.Name], func(s step) bool { return s.eventID() == taken.eventID() }) {
			w.violate(stepsOnce, "%s came again", taken.eventID())
		}
		w.steps[ws.Name] = append(w.steps[ws.Name], taken)
	}
	before, after := old.Status.Run, ws.Status.Run
	if old.Status.CurrentRunID != ws.Status.CurrentRunID {
		commit(events.TypeRunStarted)
		return
	}
	if !before.Open() {
		return
	}
	if !old.Status.AwaitingApproval.IsAnnounced() && ws.Status.AwaitingApproval.IsAnnounced() {
		commit(events.TypeRunAwaitingApproval)
	}
	if before.Approval == nil && after.Approval != nil {
		commit(events.TypeRunApproved, api.ActionApproval)
	}
	closing := events.Closing[after.Result()]
	if after.Contested != nil {
		closing = events.TypeRunFailed
	}
	switch {
	case after.Open():
	case after.Result() == api.ResultRejected:
		commit(closing, api.ActionRejection)
	case before.Stage == api.StageApplying:
		commit(closing, api.ActionApply, api.ActionDestroy, api.ActionDenial)
	default:
		commit(closing)
	}
}

// hear is the sink. An event may come again, but never before one that was committed earlier.
func (c client) hear(_ context.Context, e event.Event) error {
	switch {
	case !c.pause(c.faults.stall / 4):
		return errDead
	case c.chance(c.faults.sinkDown):
		return errUnavailable
	}
	steps := c.steps[path.Base(e.Source())]
	at := slices.IndexFunc(steps, func(s step) bool { return s.eventID() == e.ID() })
	for _, earlier := range steps[:max(0, at)] {
		if !c.heard[earlier.eventID()] {
			c.violate(toldInOrder, "%s came before %s", e.ID(), earlier.eventID())
		}
	}
	c.logf("the sink hears %s", e.ID())
	if c.heard[e.ID()] = true; c.chance(c.faults.loseAnswer) {
		return errTimeout
	}
	return nil
}

func (w *world) undelivered() string {
	for _, ws := range w.api.All("Workspace") {
		if ws.(*api.Workspace).Status.Outbox.Pending() {
			return "the outbox of " + ws.GetName() + " is not empty"
		}
	}
	for _, queued := range w.api.All("ConfigMap") {
		if strings.HasPrefix(queued.GetName(), "magos-event-") {
			return queued.GetName() + " is still queued"
		}
	}
	return ""
}

// checkTelling is for a world at rest.
func (w *world) checkTelling() {
	records := map[string][]api.Action{}
	for _, page := range w.api.All("History") {
		for _, record := range page.(*api.History).Records {
			if slices.Contains(records[record.ID], record.Action) {
				w.violate(recordedOnce, "the %s of %s is there twice", record.Action, record.ID)
			}
			records[record.ID] = append(records[record.ID], record.Action)
		}
	}
	has := func(id string, actions ...api.Action) bool {
		return slices.ContainsFunc(records[id], func(action api.Action) bool {
			return slices.Contains(actions, action)
		})
	}
	for _, name := range slices.Sorted(maps.Keys(w.steps)) {
		for _, s := range w.steps[name] {
			if !w.heard[s.eventID()] {
				w.violate(toldInOrder, "%s never came", s.eventID())
			}
			if s.actions != nil && !has(s.runID, s.actions...) {
				w.violate(recordedOnce, "%s left no record", s.eventID())
			}
		}
	}
	for _, p := range w.plans {
		if p.applied && !w.forfeited[p.runID] && !has(p.runID, api.ActionApply, api.ActionDestroy) {
			w.violate(recordedOnce, "an engine applied run %s of %s, which left no record", p.runID, p.member.name)
		}
	}
}
