//go:build real

// Package real_test runs the real AWS provider against moto on loopback, and asks moto what the cloud holds.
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
	harness.Main(m, harness.Options{Settings: func(s *settings.Settings) {
		s.ProviderMirror, s.MaxAttempts = mirror, 1
	}})
}
