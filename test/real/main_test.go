//go:build real

// Package real_test compares the product with the plain tools run by hand, and runs the real AWS provider against
// moto on loopback. Case says how to add a comparison.
package real_test

import (
	"log"
	"testing"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestMain(m *testing.M) {
	mirror, err := testtools.FindAWSProviderMirror()
	if err != nil {
		log.Fatal(err)
	}
	tools, err := testtools.FindRecordingToolDir()
	if err != nil {
		log.Fatal(err)
	}
	harness.Main(m, harness.Options{MakesPackages: true, Settings: func(s *settings.Settings) {
		s.ProviderMirror, s.ToolDir, s.MaxAttempts = mirror, tools, 1
	}})
}
