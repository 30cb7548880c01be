package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// everyPlace has DATA wherever a value can end up, and names that equal keys of the format.
const everyPlace = `{"format_version": "1.2", "variables": {"outputs": {"value": {"DATA": "DATA"}}},
 "resource_changes": [{"address": "module.m[\"DATA\"].aws_db.main[\"DATA\"]", "module_address": "module.m[\"DATA\"]",
  "mode": "managed", "type": "aws_db", "name": "main", "index": "DATA", "action_reason": "replace_by_request",
  "change": {"actions": ["delete", "create"], "before": null, "before_sensitive": false,
   "after": {"type": "DATA", "tags": {"DATA": "DATA"}}, "after_sensitive": {"tags": {"DATA": false}},
   "after_unknown": {"tags": {"DATA": true}}, "replace_paths": [["tags", "DATA"]], "importing": {"id": "DATA"}}}],
 "relevant_attributes": [{"resource": "aws_db.main[\"DATA\"]", "attribute": ["tags", "DATA"]}],
 "output_changes": {"identity": {"actions": ["create"], "after": {"DATA": "DATA"}, "after_unknown": {"DATA": true}}},
 "checks": [{"address": {"kind": "resource", "to_display": "aws_db.main"}, "status": "fail",
  "instances": [{"problems": [{"message": "DATA"}]}]}],
 "prior_state": {"values": {"outputs": {"name": {"value": {"DATA": "DATA"}, "type": ["object", {"DATA": "string"}]}},
  "root_module": {"resources": [{"schema_version": 100, "values": {"name": "DATA"}, "sensitive_values": {}}]}}},
 "configuration": {"root_module": {"module_calls": {"name": {"source": "DATA",
  "module": {"resources": [{"expressions": {
  "name": {"constant_value": {"DATA": "DATA"}}, "references": [{"mode": {"constant_value": "DATA"}}],
  "identity": [{"type": {"references": ["var.kinds[\"DATA\"]", "var.kinds"]}}]}}]}}}}}}`

func TestWhenEveryWordIsASecretOnlyUsersDataIsMasked(t *testing.T) {
	plan, err := OpenPlan([]byte(everyPlace))
	require.NoError(t, err)
	masked := plan.ForCheck(func(text string) string { return regexp.MustCompile(`\w+`).ReplaceAllString(text, "X") })
	assert.Equal(t, strings.ReplaceAll(string(plan.ForCheck(nil)), "DATA", "X"), string(masked))
}

func TestAnOutputsNameDoesNotUncoverIt(t *testing.T) {
	plan, err := OpenPlan([]byte(`{"output_changes": {"before": {"after": "hidden", "after_sensitive": true},
		"before_sensitive": {"after": "shown", "after_sensitive": false}}}`))
	require.NoError(t, err)
	assert.NotContains(t, string(plan.ForCheck(mask)), "hidden")
	assert.Contains(t, string(plan.ForCheck(mask)), "shown")
}
