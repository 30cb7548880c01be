package backend

import (
	"crypto/rand"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlannedStateSize(t *testing.T) {
	const unit = 100 << 10
	data := make([]byte, unit)
	_, _ = rand.Read(data)
	values := strings.NewReplacer("NOISE", `"`+base64.StdEncoding.EncodeToString(data)+`"`,
		"TEXT", `"`+strings.Repeat("a", unit)+`"`)
	changes := func(change string) string { return `{"resource_changes": [` + change + `]}` }
	for _, test := range []struct {
		plan      string
		encrypted bool
		units     float64
	}{
		{changes(`{"change": {"before": NOISE, "after": {"a": NOISE}}}`), false, 1},
		{changes(`{"change": {"before": NOISE, "after": null}}`), false, 0},
		{changes(`{"change": {"after": {"a": TEXT}}}`), false, 0},
		{changes(`{"change": {"after": {"a": TEXT}}}`), true, 1},
		{changes(`{"type": "terraform_data", "change": {"after": {"input": NOISE}}}`), false, 2},
		{changes(`{"type": "terraform_data", "change": {"after": {"input": NOISE, "output": NOISE}}}`), false, 2},
		{`{"output_changes": {"o": {"after": NOISE}}, "prior_state": {"values": {"root_module": {"child_modules": [
			{"resources": [{"mode": "data", "values": NOISE}, {"mode": "managed", "values": NOISE}]}]}}}}`, false, 2},
	} {
		size, err := PlannedStateSize([]byte(values.Replace(test.plan)), test.encrypted)
		require.NoError(t, err)
		assert.InDelta(t, test.units, float64(size)/unit, 0.05, test.plan)
	}
}
