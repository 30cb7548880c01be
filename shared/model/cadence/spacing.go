package cadence

import (
	"fmt"
	"strings"
	"time"
)

const (
	// dailyMiB is what one Workspace's checks may download in a day.
	dailyMiB = 1024
	// longestSpacing bounds what a runner reported.
	longestSpacing = 30 * 24 * time.Hour
	spacedBecause  = ", to download at most 1 GiB a day"
)

// Spaced is the shortest multiple of a period at which checks that each download this much stay within a day's share.
func Spaced(period time.Duration, downloadMiB int64) Cadence {
	const perMiB = 24 * time.Hour / dailyMiB
	needed := time.Duration(min(downloadMiB, int64(longestSpacing/perMiB))) * perMiB
	if period <= 0 || needed <= period {
		return Every(period)
	}
	spaced := Every((needed + period - 1).Truncate(period))
	spaced.text += fmt.Sprintf("%s (about %d MiB each)", spacedBecause, downloadMiB)
	return spaced
}

// IsSpaced reports the description of a cadence that Spaced has lengthened.
func IsSpaced(description string) bool { return strings.Contains(description, spacedBecause) }
