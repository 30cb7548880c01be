package cadence

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var monday = time.Date(2026, 2, 2, 12, 0, 0, 0, time.UTC)

func TestFirstCheck(t *testing.T) {
	for want, sync := range map[string]*api.Sync{
		"2026-02-02T12:03:00Z": nil,
		"2026-02-04T12:00:00Z": {Period: "2d"},
		"2026-02-02T12:00:30Z": {Schedule: "30 * * * * *"},
		"2026-02-28T02:00:00Z": {Schedule: "0 3 L * *", Timezone: "Europe/Madrid"},
		"2026-02-13T09:00:00Z": {Schedule: "0 9 * * 5#2"},
		"2026-02-27T09:00:00Z": {Schedule: "0 9 * * 5L"},
		"2026-02-08T00:00:00Z": {Schedule: "0 0 * * 7"},
		"2026-02-07T00:00:00Z": {Schedule: "0 0 * * 6-7"},
		"0001-01-01T00:00:00Z": {Enabled: new(false), Period: "1h"},
	} {
		own, err := Of(sync, Every(3*time.Minute))
		if assert.NoError(t, err, want) {
			assert.Equal(t, want, own.First(monday).UTC().Format(time.RFC3339))
		}
	}
}

func TestAQuestionMarkIsAStarInAnyField(t *testing.T) {
	for _, text := range []string{
		"? * * * *", "5 ? * * *", "0 9 ? * 5", "0 9 13 ? *", "0 9 13 * ?", "? 30 9 * * *", "?/15 ?/2 ? ?/3 ?",
	} {
		asked, err := Cron(text, "")
		require.NoError(t, err)
		starred, err := Cron(strings.ReplaceAll(text, "?", "*"), "")
		require.NoError(t, err)
		for at, checks := monday, 0; checks < 100; at, checks = starred.First(at), checks+1 {
			require.Equal(t, starred.First(at), asked.First(at), text)
		}
	}
}

func TestUnusableTimingIsExplained(t *testing.T) {
	for message, sync := range map[string]api.Sync{
		`"0s" must be from 1s`:       {Period: "0s"},
		`"9999999d" must be from 1s`: {Period: "9999999d"},
		`unknown time zone "Mars"`:   {Schedule: "@daily", Timezone: "Mars"},
		"cannot read the cron":       {Schedule: "every day"},
		"names no date that exists":  {Schedule: "0 0 30 2 *"},
	} {
		_, err := Of(&sync, Every(time.Minute))
		assert.ErrorContains(t, err, message)
	}
}

func TestChecksOfWorkspacesMadeTogetherSpreadOverThePeriod(t *testing.T) {
	own, perMinute := Every(10*time.Minute), map[int]int{}
	for seed := range 500 {
		next := own.Next(monday, strconv.Itoa(seed), time.Second)
		require.WithinRange(t, next, monday.Add(5*time.Minute), monday.Add(15*time.Minute))
		require.Equal(t, 10*time.Minute, own.Next(next.Add(7*time.Second), strconv.Itoa(seed), time.Second).Sub(next),
			"a late start does not shift later checks")
		perMinute[next.Minute()]++
	}
	for _, count := range perMinute {
		assert.Less(t, count, 80)
	}
}

func TestAPollFallsInOneTickOfEachPeriod(t *testing.T) {
	polls := 0
	for tick := range 60 {
		if Crossed(5*time.Minute, time.Minute, monday.Add(time.Duration(tick)*time.Minute+300*time.Millisecond)) {
			polls++
		}
	}
	assert.Equal(t, 12, polls)
}

func TestChecksFallDueTogetherWithinAStep(t *testing.T) {
	const step = 3 * time.Minute
	now, hourly := time.Unix(1_800_000_000, 0), map[time.Time]bool{}
	for _, seed := range []string{"a", "b", "c", "d", "e"} {
		assert.Equal(t, now.Add(step), Every(step).Next(now.Add(20*time.Second), seed, step))
		next := Every(time.Hour).Next(now, seed, step)
		assert.Zero(t, next.Sub(now)%step)
		hourly[next] = true
	}
	assert.Greater(t, len(hourly), 1)
}
