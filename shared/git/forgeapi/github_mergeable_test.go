package forgeapi

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyOurOwnStatusExcusesABlockedPullRequest(t *testing.T) {
	const (
		ours   = `"baseRef": {"refUpdateRule": {"requiredStatusCheckContexts": ["magos/team/apply"]}`
		ciRule = ours + `, "rules": {"nodes": [{"parameters": {"requiredStatusChecks": [{"context": "ci"}]}}]}}`
		ci     = `, "statusCheckRollup": {"contexts": {"nodes": [{"name": "ci", "conclusion": `
	)
	for answer, want := range map[string]string{
		ours + `}`: "",
		ours + `}, "reviewDecision": "REVIEW_REQUIRED"`:                 lacksApprovals,
		ours + `}, "reviewThreads": {"nodes": [{"isResolved": false}]}`: isDiscussed,
		ciRule:                         hasNotPassed("ci"),
		ciRule + ci + `null}]}}`:       hasNotPassed("ci"),
		ciRule + ci + `"SUCCESS"}]}}`:  "",
		`"reviewDecision": "APPROVED"`: "a rule of its base blocks it, or GitHub does not let this account see which",
	} {
		var pull blockedPull
		require.NoError(t, json.Unmarshal([]byte("{"+answer+"}"), &pull))
		assert.Equal(t, want, pull.obstacle(), answer)
	}
}
