// Package noretry_test covers the runner, git and the CLI. A failed run is not tried again, so whatever runs was
// started by what a test did.
package noretry_test

import (
	"testing"
	"time"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{Tick: 30 * time.Second, Settings: func(s *settings.Settings) {
		s.MaxAttempts = 1
	}})
}
