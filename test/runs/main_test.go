// Package runs_test covers the runner, git and the CLI. A failed run is not tried again, so whatever runs was
// started by what a test did.
package runs_test

import (
	"flag"
	"testing"
	"time"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/monorepo"
)

func TestMain(m *testing.M) {
	flag.Parse()
	harness.Main(m, harness.Options{Tick: 30 * time.Second, Settings: func(s *settings.Settings) {
		s.MaxAttempts = 1
		if *adoptedRoots > monorepo.RootsPerTeam {
			s.MaxRunners = 4
		}
	}})
}
