// Package orchestration_test covers approvals, policies, variables, Rollouts and claims. No ping comes and no retry
// falls due, so each move is made by the event that should make it.
package orchestration_test

import (
	"testing"
	"time"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{Tick: time.Hour, Settings: func(s *settings.Settings) { s.RetryBase = time.Hour }})
}
