// Package programs_test tests the built programs from outside, and the stand-in for the kubelet. The shared cluster
// has no functions, since the tests bring their own.
package programs_test

import (
	"testing"

	"github.com/magos-serverless/magos/test/support/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{NoFunctions: true, Programs: map[string][]string{shellCommand: {"/bin/sh", "-c"}}})
}
