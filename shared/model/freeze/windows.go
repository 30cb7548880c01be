package freeze

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
)

// maxSteps bounds the search for the end of windows that overlap, perhaps for ever.
const maxSteps = 200

// window works in readings of the zone's clocks, kept as times in UTC. So it is open exactly while those clocks show
// a time within it, whether they skip an hour or repeat one.
type window struct {
	api.Window
	starts cadence.Cadence
	length time.Duration
	zone   *time.Location
}

func parse(given api.Window) (w window, err error) {
	w.Window = given
	if w.zone, err = cadence.Zone(given.Timezone); err != nil {
		return w, err
	}
	if w.starts, err = cadence.Cron(given.Schedule, "UTC"); err != nil {
		return w, err
	}
	w.length, err = cadence.Span(given.Duration)
	return w, err
}

func (w window) String() string {
	return fmt.Sprintf("%q for %s (%s)", w.Schedule, w.Duration, w.zone)
}

// at says whether the window is open, and the next moment at which that may change.
func (w window) at(now time.Time) (open bool, change time.Time) {
	local := now.In(w.zone)
	_, offset := local.Zone()
	reading := now.UTC().Add(time.Duration(offset) * time.Second)
	edge := w.starts.First(reading.Add(-w.length))
	if edge.IsZero() {
		return false, now.AddDate(1, 0, 0)
	}
	if open = !edge.After(reading); open {
		edge = edge.Add(w.length)
	}
	change = now.Add(edge.Sub(reading))
	if _, shift := local.ZoneBounds(); !shift.IsZero() && shift.Before(change) {
		change = shift
	}
	return open, change
}

// closure says why windows deny an apply, or is empty. Nothing can allow one before the moment that it returns.
func closure(windows []window, now time.Time) (why string, recheck time.Time) {
	var allowing []string
	var opening time.Time
	allowed := false
	for _, w := range windows {
		switch open, change := w.at(now); {
		case w.Kind == api.WindowDeny && open:
			return "they are denied from " + w.String(), change
		case w.Kind == api.WindowAllow:
			allowing, allowed = append(allowing, w.String()), allowed || open
			if opening.IsZero() || change.Before(opening) {
				opening = change
			}
		}
	}
	if allowed || allowing == nil {
		return "", now
	}
	return "they are allowed only from " + strings.Join(allowing, " or "), opening
}

// ByWindows is nil while a Project's windows allow applies. One that cannot be read denies them.
func ByWindows(project api.ProjectWindows, now time.Time) *api.Frozen {
	frozen := &api.Frozen{Scope: "Project " + project.Name, Window: true}
	var windows []window
	for index, given := range project.Windows {
		w, err := parse(given)
		if err != nil {
			frozen.Reason = fmt.Sprintf("correct windows[%d]: %v", index, err)
			return frozen
		}
		windows = append(windows, w)
	}
	why, next := closure(windows, now.Truncate(time.Second))
	if frozen.Reason = why; why == "" {
		return nil
	}
	for range maxSteps {
		if why, next = closure(windows, next); why == "" {
			frozen.Until = new(metav1.NewTime(next))
			break
		}
	}
	return frozen
}
