package planview_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/planview"
)

func TestAStoredPlanShowsWhereATextChanges(t *testing.T) {
	many, long := strings.Repeat("same\n", 2000), strings.Repeat("é", 5000)
	same := " same"
	for name, test := range map[string]struct {
		before, after any
		want          []string
	}{
		"a short text stays on its line": {"a", "b", nil},
		"a change after the stored part": {
			many + "old", many + "new", []string{"#1997 unchanged lines.", same, same, same, "-old", "+new"},
		},
		"a change at the end of one long line": {long + "a", long + "b", []string{
			"-…(4960 unchanged)…" + long[:80] + "a", "+…(4960 unchanged)…" + long[:80] + "b",
		}},
		"a long line that changes below a new one": {"a\n" + long + "x", "a\nnew\n" + long + "y", []string{
			" a", "-…(4960 unchanged)…" + long[:80] + "x", "+new", "+…(4960 unchanged)…" + long[:80] + "y",
		}},
		"a masked change beside another": {"secret1\na", "secret2\nb", []string{
			" ***", "-a", "+b", "#A part that is masked may differ too.",
		}},
		"JSON":                    {`{"a":1}`, `{"a":2}`, []string{" {", `-  "a": 1`, `+  "a": 2`, " }"}},
		"only JSON's spacing":     {`{"a":1}`, `{"a": 1}`, []string{`-{"a":1}`, `+{"a": 1}`}},
		"line ends":               {"a\nb", "a\r\nb", []string{"-a", "+a\r", " b"}},
		"only a colour code":      {"a\nb", "a\n\x1b[0mb", []string{" a", "-b", `+\x1b[0mb`}},
		"a new text":              {nil, "a\nb", []string{"+a", "+b"}},
		"a change that is masked": {"x secret1", "x secret2", []string{"#The difference is in a part that is masked."}},
		"JSON too deep to indent": {strings.Repeat("[", 40) + strings.Repeat("]", 40), "[]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, storedLines(t, test.before, test.after))
		})
	}

	var numbered strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&numbered, i)
	}
	for want, lines := range map[string][]string{
		"left out for size":    storedLines(t, many, numbered.String()),
		"Only the first 4 KiB": storedLines(t, nil, many),
	} {
		assert.Contains(t, lines[len(lines)-1], want)
	}
	assert.Contains(t, storedLines(t, "a\nb", "a\n"+long)[2], "(cut)")
}

func storedLines(t *testing.T, before, after any) []string {
	sides, err := json.Marshal(map[string]any{
		"before": map[string]any{"v": before}, "after": map[string]any{"v": after},
	})
	require.NoError(t, err)
	plan := parse(t, update(string(sides[1:len(sides)-1])))
	plan.Redact(strings.NewReplacer("secret1", "***", "secret2", "***").Replace)
	stored, err := json.Marshal(plan)
	require.NoError(t, err)
	var loaded planview.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))
	attribute := loaded.Resources[0].Attributes[0]
	return planview.Lines(attribute.Before, attribute.After)
}

func TestARunnersDiffCannotHoldALineWithoutAMark(t *testing.T) {
	assert.Equal(t, []string{"+a"}, planview.Lines(planview.Value{}, planview.Value{Diff: "\n```\n+a"}))
}
