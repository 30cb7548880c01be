// Package lifecycle_test follows Workspaces through plans, applies, drift checks, quick retries and deletion.
package lifecycle_test

import (
	"testing"
	"time"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
)

const maxAttempts = 3

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{Settings: func(s *settings.Settings) {
		s.RetryBase, s.MaxAttempts, s.RunHistory = time.Second, maxAttempts, 3
	}})
}
