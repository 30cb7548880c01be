package advance

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
)

const (
	// convergenceLimit is how many drift checks in a row may apply changes before they are slowed.
	convergenceLimit = 3
	maxSlowDown      = 24 * time.Hour
	defaultPoll      = 30 * time.Second
)

// downloadsThatSpace is how many plans in a row must have downloaded where packages are made. After the first, a
// package is on its way.
const downloadsThatSpace = 2

// installCadence is for a Workspace that names none.
func (s situation) installCadence() cadence.Cadence {
	awaitsPackages := s.settings.MakesPackages() && s.current.DownloadsInARow < downloadsThatSpace
	if !s.settings.DriftIntervalIsDefault || awaitsPackages {
		return cadence.Every(s.settings.DriftInterval)
	}
	return cadence.Spaced(s.settings.DriftInterval, s.current.Footprint.DownloadMiB())
}

// noteFootprint takes in a runner's report.
func (d *decider) noteFootprint(reported api.Footprint) {
	d.status.Footprint = d.status.Footprint.After(reported)
	switch {
	case d.status.Run.Stage != api.StagePlanning || reported.MemoryMiB == 0:
	case reported.DownloadMiB() == 0:
		d.status.DownloadsInARow = 0
	default:
		d.status.DownloadsInARow = min(d.status.DownloadsInARow+1, downloadsThatSpace)
	}
	d.followSchedule()
}

func (s situation) driftCadence() (_ cadence.Cadence, warning string) {
	ws := s.ws
	if text, set := ws.Annotations[api.AnnotationReconcileInterval]; set {
		period, err := cadence.ParseInterval(text)
		if err == nil {
			return cadence.Every(period), ""
		}
		warning = fmt.Sprintf("Ignoring %s: %s.", api.AnnotationReconcileInterval, err)
	}
	own, err := cadence.Of(s.sync(), s.installCadence())
	switch {
	case err != nil && s.current.Inherited.Sync != nil:
		return s.installCadence(), fmt.Sprintf("Ignoring the timing in spec.sync or its defaults: %s.", err)
	case err != nil:
		return s.installCadence(), fmt.Sprintf("Ignoring the timing in spec.sync: %s.", err)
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
	own, _ := d.driftCadence()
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

// postponeDrift has checks fall due together where a cap keeps that from being a stampede. The functions then sleep
// between them.
func (d *decider) postponeDrift() {
	step := time.Second
	if d.settings.MaxRunners > 0 {
		step = d.settings.DriftInterval
	}
	d.setDrift(d.cadence().Next(d.now, string(d.ws.UID), step))
}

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

// noteCheck takes in a finished plan, once. That of an Operation or a destroy does not show what the module asks for.
func (d *decider) noteCheck() {
	last := d.status.LastCheck
	if d.status.Run.Work() != api.RunReconcile || (last != nil && last.RunID == d.status.CurrentRunID) {
		return
	}
	d.status.LastCheck = &api.DriftCheck{RunID: d.status.CurrentRunID, Time: metav1.NewTime(d.now)}
	if summary := *d.run.Status.Summary; summary.HasChanges {
		summary.Digest, d.status.LastCheck.Unapplied = "", &summary
	}
}

// noteAppliedCheck keeps the time of the plan, since an apply looks at nothing but what it changes.
func (d *decider) noteAppliedCheck() {
	if last := d.status.LastCheck; last != nil && last.RunID == d.status.CurrentRunID {
		last.Unapplied = nil
	}
}
