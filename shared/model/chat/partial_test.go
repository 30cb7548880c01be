package chat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/events"
)

func TestAFailedApplysChangesAreToldOnceHoweverLongItsError(t *testing.T) {
	const partial = "Done before it failed: create a.b."
	for _, length := range []int{1, maxLineRunes} {
		run := events.Run{Message: strings.Repeat("x", length) + "\n" + partial, Partial: partial}
		assert.Equal(t, 1, strings.Count(string(Message("", []Event{{Topic: "failed", Run: run}})), partial))
	}
}
