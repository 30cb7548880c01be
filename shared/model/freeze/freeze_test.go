package freeze

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const layout = "2006-01-02 15:04"

func until(frozen *api.Frozen) string {
	switch {
	case frozen == nil:
		return "open"
	case frozen.Until == nil:
		return "unknown"
	default:
		return frozen.Until.UTC().Format(layout)
	}
}

func TestWindows(t *testing.T) {
	in := func(kind api.WindowKind, schedule, duration string) api.Window {
		return api.Window{Kind: kind, Schedule: schedule, Duration: duration, Timezone: "Europe/Madrid"}
	}
	allow := func(schedule, duration string) api.Window { return in(api.WindowAllow, schedule, duration) }
	deny := func(schedule, duration string) api.Window { return in(api.WindowDeny, schedule, duration) }
	// Madrid's clocks go from 02:00 to 03:00 at 01:00 UTC on 29 March 2026, and from 03:00 to 02:00 on 25 October.
	for name, test := range map[string]struct {
		windows []api.Window
		// until gives, for a moment in UTC, the end of the freeze.
		until map[string]string
	}{
		"none": {nil, map[string]string{"2026-01-05 12:00": "open"}},
		"a night": {[]api.Window{deny("0 22 * * *", "8h")}, map[string]string{
			"2026-01-05 20:59": "open", "2026-01-05 21:00": "2026-01-06 05:00", "2026-01-05 23:30": "2026-01-06 05:00",
			"2026-01-06 04:59": "2026-01-06 05:00", "2026-01-06 05:00": "open",
			"2026-03-28 21:00": "2026-03-29 04:00", "2026-03-29 04:00": "open",
			"2026-10-24 20:00": "2026-10-25 05:00", "2026-10-25 04:30": "2026-10-25 05:00",
		}},
		"a weekend": {[]api.Window{deny("0 18 * * fri", "2d15h")}, map[string]string{
			"2026-03-27 16:59": "open", "2026-03-27 17:00": "2026-03-30 07:00", "2026-03-30 07:00": "open",
		}},
		"office hours": {[]api.Window{allow("0 9 * * 1-5", "8h30m")}, map[string]string{
			"2026-03-27 08:00": "open", "2026-03-27 16:29": "open", "2026-03-27 16:30": "2026-03-30 07:00",
		}},
		"a start that is skipped": {[]api.Window{deny("30 2 * * *", "2h")}, map[string]string{
			"2026-03-29 00:59": "open", "2026-03-29 01:00": "2026-03-29 02:30",
		}},
		"an hour that comes twice": {[]api.Window{allow("0 2 * * *", "30m")}, map[string]string{
			"2026-10-25 00:10": "open", "2026-10-25 00:40": "2026-10-25 01:00", "2026-10-25 01:10": "open",
			"2026-10-25 01:30": "2026-10-26 01:00", "2026-03-28 12:00": "2026-03-30 00:00",
		}},
		"deny wins": {[]api.Window{allow("0 9 * * *", "8h"), deny("0 8 * * *", "2h")}, map[string]string{
			"2026-01-05 05:00": "2026-01-05 09:00", "2026-01-05 08:30": "2026-01-05 09:00",
		}},
		"either of two": {[]api.Window{allow("0 15 * * *", "1h"), allow("0 9 * * *", "1h")}, map[string]string{
			"2026-01-05 08:30": "open", "2026-01-05 10:00": "2026-01-05 14:00",
		}},
		"for ever":       {[]api.Window{deny("* * * * *", "1h")}, map[string]string{"2026-01-05 12:00": "unknown"}},
		"a bad schedule": {[]api.Window{deny("weekends", "1h")}, map[string]string{"2026-01-05 12:00": "unknown"}},
		"no length":      {[]api.Window{deny("0 0 * * *", "0m")}, map[string]string{"2026-01-05 12:00": "unknown"}},
	} {
		for moment, want := range test.until {
			now, err := time.Parse(layout, moment)
			require.NoError(t, err)
			assert.Equal(t, want, until(ByWindows(api.ProjectWindows{Windows: test.windows}, now)), "%s at %s", name,
				moment)
		}
	}
}

func TestWhichFreezeCounts(t *testing.T) {
	now := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	made := func(namespace, project string, hours int) api.Freeze {
		f := api.Freeze{Spec: api.FreezeSpec{Project: project, Reason: "incident", By: "oncall"}}
		if f.Namespace = namespace; hours >= 0 {
			f.Spec.Until = new(metav1.NewTime(now.Add(time.Duration(hours) * time.Hour)))
		}
		return f
	}
	of := func(freezes ...api.Freeze) *api.Frozen {
		return Of(freezes, "team", api.FreezeCheck{SystemNamespace: "system",
			Projects: []api.ProjectWindows{{Name: "p"}}}, now)
	}
	assert.Nil(t, of(made("other", "", 1), made("team", "q", 1), made("system", "p", 1), made("team", "", 0)))
	assert.Equal(t, `Applies in Project p of namespace team are frozen until 2026-01-05 14:00:00 UTC, `+
		`by oncall: "incident".`,
		of(made("team", "", 1), made("team", "p", 2)).String())
	assert.Contains(t, of(made("system", "", -1), made("team", "", 9)).String(),
		"the whole install are frozen until further notice")
}
