package advance

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

const (
	// convergenceLimit is how many drift checks in a row may apply changes before they are slowed.
	convergenceLimit = 3
	maxSlowDown      = 24 * time.Hour
	defaultPoll      = 30 * time.Second
)

func driftCadence(ws *api.Workspace, settings settings.Settings) (_ cadence.Cadence, warning string) {
	if text, set := ws.Annotations[api.AnnotationReconcileInterval]; set {
		period, err := cadence.ParseInterval(text)
		if err == nil {
			return cadence.Every(period), ""
		}
		warning = fmt.Sprintf("Ignoring %s: %s.", api.AnnotationReconcileInterval, err)
	}
	own, err := cadence.Of(ws.Spec.Sync, settings.DriftInterval)
	if err != nil {
		return cadence.Every(settings.DriftInterval), fmt.Sprintf("Ignoring the timing in spec.sync: %s.", err)
	}
	return own, warning
}

// PollInterval is how often a Workspace's ref is polled, or zero when it has not opted in.
func PollInterval(ws *api.Workspace) (_ time.Duration, warning string) {
	text, set := ws.Annotations[api.AnnotationGitPollInterval]
	if !set {
		return 0, ""
	}
	period, err := cadence.ParseInterval(text)
	if err != nil {
		return defaultPoll, fmt.Sprintf("Polling every %s, because of %s: %s.", defaultPoll,
			api.AnnotationGitPollInterval, err)
	}
	return period, ""
}

func (d *decider) cadence() cadence.Cadence {
	own, _ := driftCadence(d.ws, d.settings)
	return own
}

func (d *decider) setDrift(at time.Time) {
	d.status.NextReconcileTime = nil
	if !at.IsZero() {
		d.status.NextReconcileTime = new(metav1.NewTime(at.Truncate(time.Second)))
	}
}

// followSchedule sets the first drift check, and moves it at once when the cadence changes.
func (d *decider) followSchedule() {
	if own := d.cadence(); own.String() != d.status.Schedule {
		d.status.Schedule = own.String()
		d.setDrift(own.First(d.now))
	}
}

func (f *facts) reached(at *metav1.Time) bool { return at != nil && !f.now.Before(at.Time) }

func (s situation) driftDue() bool { return s.reached(s.current.NextReconcileTime) }

func (d *decider) postponeDrift() { d.setDrift(d.cadence().Next(d.now, string(d.ws.UID))) }

// slowDrift doubles the wait for each check past the limit.
func (d *decider) slowDrift(repeats int32) {
	first := d.cadence().First(d.now)
	if first.IsZero() {
		return
	}
	wait := first.Sub(d.now)
	for range repeats - convergenceLimit + 1 {
		wait = max(wait, min(2*wait, maxSlowDown))
	}
	// Asking for the first check after a later moment keeps a cron schedule's own times.
	d.setDrift(d.cadence().First(d.now.Add(wait - first.Sub(d.now))))
}
