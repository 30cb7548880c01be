package history

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestNoCellIsAFormula(t *testing.T) {
	for subject, cell := range map[string]string{
		"=1+1": "'=1+1", " +1": "' +1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "a;=1": "a;'=1",
		"a\n=1": "a\n'=1", "＝1": "'＝1", `say "a-b", c`: `say "a-b", c`, "\x1b[2J": " [2J",
	} {
		var text strings.Builder
		require.NoError(t, Entries{{Record: api.Record{Subject: subject}}}.WriteCSV(&text))
		rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
		require.NoError(t, err)
		assert.Contains(t, rows[1], cell)
	}
}

func TestTheEndsOfASearch(t *testing.T) {
	now := time.Date(2030, 3, 10, 12, 0, 0, 0, time.UTC)
	for ends, wanted := range map[[2]string]string{
		{"30d", "12h"}:                    "2030-02-08 12:00:00 2030-03-10 00:00:00",
		{" 2030-01-31", "2030-01-31"}:     "2030-01-31 00:00:00 2030-01-31 23:59:59",
		{"2030-03-01T09:00:00+02:00", ""}: "2030-03-01 07:00:00 2030-03-10 13:00:00",
		{"yesterday", ""}:                 "cannot read the time",
		{"1d", "2d"}:                      "must begin before it ends",
	} {
		var s Search
		if err := s.Between(ends[0], ends[1], now); err != nil {
			assert.ErrorContains(t, err, wanted)
		} else {
			assert.Equal(t, wanted, s.Since.UTC().Format(time.DateTime)+" "+s.Until.UTC().Format(time.DateTime))
		}
	}
}

func TestAPagesNameIsStored(t *testing.T) {
	assert.Equal(t, "app.203003.1", pageName("app", Month(time.Date(2030, 3, 10, 0, 0, 0, 0, time.UTC)), 1))
	assert.Equal(t, "203003.1.freezes", pageName(OfFreezes, "203003", 1))
}
