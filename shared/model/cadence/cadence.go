// Package cadence says when a Workspace's drift checks fall due.
package cadence

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The images have no zone files.

	"github.com/gdgvda/cron"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Bounds of a period. Times in a status have whole seconds.
const (
	MinPeriod = time.Second
	MaxPeriod = 10 * 365 * 24 * time.Hour
)

// Cadence is a period, a cron schedule or, as the zero value, never.
type Cadence struct {
	period   time.Duration
	schedule *cron.DefaultSchedule
	text     string
}

// Every is a fixed period.
func Every(period time.Duration) Cadence {
	return Cadence{period: period, text: "every " + period.String()}
}

// ParseInterval reads an annotation's Go duration.
func ParseInterval(text string) (time.Duration, error) {
	period, err := time.ParseDuration(strings.TrimSpace(text))
	if err != nil || period < MinPeriod || period > MaxPeriod {
		return 0, fmt.Errorf("%.40q is not a duration from 1s to 10 years, such as 5m or 1h", text)
	}
	return period, nil
}

// Of reads spec.sync. The fallback is for one with neither a period nor a schedule.
func Of(sync *api.Sync, fallback Cadence) (Cadence, error) {
	switch {
	case sync == nil:
		return fallback, nil
	case sync.Enabled != nil && !*sync.Enabled:
		return Cadence{}, nil
	case sync.Schedule != "":
		return Cron(sync.Schedule, sync.Timezone)
	case sync.Period != "":
		return parsePeriod(sync.Period)
	default:
		return fallback, nil
	}
}

func parsePeriod(text string) (Cadence, error) {
	unit := map[byte]time.Duration{
		's': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour,
	}[text[len(text)-1]]
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 32)
	if err != nil || unit == 0 || count == 0 || time.Duration(count) > MaxPeriod/unit {
		return Cadence{}, fmt.Errorf("the period %.40q must be from 1s to 3650d, such as 30m or 1d", text)
	}
	return Every(time.Duration(count) * unit), nil
}

// Zone finds a time zone. With no name it is UTC.
func Zone(name string) (*time.Location, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("unknown time zone %.64q: use an IANA name, such as Europe/Madrid", name)
	}
	return location, nil
}

// Cron reads a cron schedule.
func Cron(text, zone string) (Cadence, error) {
	location, err := Zone(zone)
	if err != nil {
		return Cadence{}, err
	}
	parser, err := cron.NewDefaultParser(cron.SecondOptional | cron.StandardOptions)
	if err != nil {
		return Cadence{}, err
	}
	// The parser takes ? for * only in the days.
	schedule, err := parser.Parse("TZ=" + location.String() + " " + sundayAsZero(strings.ReplaceAll(text, "?", "*")))
	if err != nil {
		return Cadence{}, fmt.Errorf("cannot read the cron schedule %q: %w", text, err)
	}
	if schedule.Next(time.Unix(0, 0)).IsZero() {
		return Cadence{}, fmt.Errorf("the cron schedule %q names no date that exists", text)
	}
	return Cadence{schedule: schedule, text: fmt.Sprintf("%s (%s)", text, location)}, nil
}

// shorthands are those that claims use and the parser lacks.
var shorthands = map[string]string{
	"@secondly": "* * * * * *", "@minutely": "* * * * *", "@weekdays": "0 0 * * 1-5", "@weekends": "0 0 * * 0,6",
}

var rangeToSunday = regexp.MustCompile(`(?i)^(\w+)-(?:7|sun)(?:/([1-7]))?$`)

// sundayAsZero rewrites a day of the week that is 7, or a range that ends on Sunday, as crontabs allow and the
// parser does not.
func sundayAsZero(text string) string {
	fields := strings.Fields(text)
	if len(fields) < 5 {
		return cmp.Or(shorthands[strings.TrimSpace(text)], strings.TrimSpace(text))
	}
	days := strings.Split(fields[len(fields)-1], ",")
	for i, day := range days {
		if parts := rangeToSunday.FindStringSubmatch(day); parts != nil {
			days[i] = daysToSunday(parts[1], cmp.Or(parts[2], "1"))
		} else if rest, isSunday := strings.CutPrefix(day, "7"); isSunday &&
			(rest == "" || rest == "L" || rest[0] == '#') {
			days[i] = "0" + rest
		}
	}
	fields[len(fields)-1] = strings.Join(days, ",")
	return strings.Join(fields, " ")
}

func daysToSunday(from, step string) string {
	first, err := strconv.Atoi(from)
	if err != nil {
		first = slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, strings.ToLower(from))
	}
	if first == 7 || strings.EqualFold(from, "sun") {
		return "0"
	}
	days := from + "-6/" + step
	if (7-first)%int(step[0]-'0') == 0 {
		days += ",0"
	}
	return days
}

// String differs between cadences that differ.
func (c Cadence) String() string {
	if c.text == "" {
		return "never"
	}
	return c.text
}

// First is the first check after now, or the zero time when there is none.
func (c Cadence) First(now time.Time) time.Time {
	switch {
	case c.schedule != nil:
		return c.schedule.Next(now)
	case c.period > 0:
		return now.Add(c.period)
	default:
		return time.Time{}
	}
}

// Next is the check that follows one made now. Each seed has its own moment within the period, which is a multiple
// of step. So Workspaces created together soon check apart, unless their period is no longer than the step.
func (c Cadence) Next(now time.Time, seed string, step time.Duration) time.Time {
	if c.period == 0 {
		return c.First(now)
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(seed))
	period := int64(c.period / time.Second)
	earliest := now.Unix() + (period+1)/2
	offset := int64(hash.Sum64()>>1) % period
	offset -= offset % max(int64(step/time.Second), 1)
	return time.Unix(earliest+((offset-earliest)%period+period)%period, 0)
}

// Crossed reports whether a multiple of period lies within the tick that ends now. It lets a poll keep
// its interval without a stored time.
func Crossed(period, tick time.Duration, now time.Time) bool {
	return period <= tick || now.Add(-tick).Truncate(period) != now.Truncate(period)
}

// Span reads a Go duration that may begin with days, such as 2d12h.
func Span(text string) (time.Duration, error) {
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		days, rest = "0", text
	}
	count, unreadable := strconv.ParseUint(days, 10, 12)
	span, err := time.ParseDuration(cmp.Or(rest, "0"))
	if span += time.Duration(count) * 24 * time.Hour; unreadable != nil || err != nil || span <= 0 {
		return 0, fmt.Errorf("the duration %.20q must be above zero, such as 90m, 8h or 2d", text)
	}
	return span, nil
}
