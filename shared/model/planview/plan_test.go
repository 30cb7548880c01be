package planview_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
)

func parse(t *testing.T, resources ...string) *planview.Plan {
	t.Helper()
	plan, err := planview.Parse(
		[]byte(`{"format_version":"1.2","resource_changes":[` + strings.Join(resources, ",") + `]}`))
	require.NoError(t, err)
	return plan
}

func update(change string) string {
	return `{"address":"a.b","type":"a","name":"b","mode":"managed","change":{"actions":["update"],` + change + `}}`
}

func lines(resource planview.Resource) (shown []string) {
	for _, attribute := range resource.Attributes {
		line := fmt.Sprintf("%s: %s -> %s", attribute.Path, attribute.Before, attribute.After)
		if attribute.ForcesReplacement {
			line += " !"
		}
		shown = append(shown, line)
	}
	return shown
}

func TestAttributes(t *testing.T) {
	for name, test := range map[string]struct {
		change string
		want   []string
	}{
		"only changed leaves are shown": {
			`"before":{"a":1,"m":{"x.y":"1","k":true}},"after":{"a":1,"m":{"x.y":"2","k":true}}`,
			[]string{`m["x.y"]: "1" -> "2"`},
		},
		"numbers keep their digits": {
			`"before":{"n":12345678901234567890123},"after":{"n":12345678901234567890124}`,
			[]string{`n: 12345678901234567890123 -> 12345678901234567890124`},
		},
		"a list grows": {`"before":{"l":[]},"after":{"l":["a"]}`, []string{`l[0]: null -> "a"`}},
		"a value changes its type": {
			`"before":{"v":"a"},"after":{"v":{"k":1}}`, []string{`v: "a" -> null`, `v.k: null -> 1`},
		},
		"an unknown value is named": {
			`"before":{"id":"1"},"after":{},"after_unknown":{"id":true}`, []string{`id: "1" -> (known after apply)`},
		},
		"a sensitive map hides its keys": {
			`"before":{"m":{"k1":"x"}},"after":{"m":{"k2":"y"}},"before_sensitive":{"m":true},
				"after_sensitive":{"m":true}`,
			[]string{`m: (sensitive value) -> (sensitive value)`}},
		"a mark on one side hides both": {
			`"before":{"p":"old"},"after":{"p":"new"},"after_sensitive":{"p":true}`,
			[]string{`p: (sensitive value) -> (sensitive value)`},
		},
		"an unchanged sensitive value is left out": {
			`"before":{"p":"s"},"after":{"p":"s"},"before_sensitive":{"p":true},"after_sensitive":{"p":true}`, nil,
		},
		"an unmarked copy of a secret is hidden": {
			`"before":{"input":"s","output":"s"},"after":{"input":"s"},"after_unknown":{"output":true},
				"before_sensitive":{"input":true},"after_sensitive":{"input":true}`,
			[]string{`output: (sensitive value) -> (known after apply)`}},
		"a secret inside a value that becomes unknown is hidden": {
			`"before":{"m":{"p":"s"}},"after":{},"after_unknown":{"m":true},"before_sensitive":{"m":{"p":true}}`,
			[]string{`m: (collection of 1) -> (known after apply)`}},
		"what forces a replacement comes first": {
			`"before":{"a":1,"z":[1],"zz":1},"after":{"a":2,"z":[2],"zz":2},"replace_paths":[["z",0]]`,
			[]string{`z[0]: 1 -> 2 !`, `a: 1 -> 2`, `zz: 1 -> 2`},
		},
		"control characters are escaped": {
			`"before":{},"after":{"s":"\u001b[2J\n"}`, []string{`s: null -> "\x1b[2J\n"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, test.want, lines(parse(t, update(test.change)).Resources[0]))
		})
	}
}

func TestSummaryAndOrder(t *testing.T) {
	resources := []struct {
		json string
		want api.PlanSummary
	}{
		{`{"address":"same","change":{"actions":["no-op"]}}`, api.PlanSummary{}},
		{`{"address":"read","mode":"data","change":{"actions":["read"]}}`, api.PlanSummary{}},
		{
			`{"address":"move","previous_address":"old","change":{"actions":["no-op"]}}`,
			api.PlanSummary{HasChanges: true, Move: 1},
		},
		{
			`{"address":"import","change":{"actions":["no-op"],"importing":{"id":"i"}}}`,
			api.PlanSummary{HasChanges: true, Import: 1},
		},
		{`{"address":"create","change":{"actions":["create"]}}`, api.PlanSummary{HasChanges: true, Create: 1}},
		{
			`{"address":"update","change":{"actions":["update"],"importing":{"id":"i"}}}`,
			api.PlanSummary{HasChanges: true, Update: 1, Import: 1},
		},
		{
			`{"address":"forget","change":{"actions":["forget"]}}`,
			api.PlanSummary{HasChanges: true, Forget: 1, LeavesNothing: true},
		},
		{
			`{"address":"replace","change":{"actions":["create","delete"],"replace_paths":[["zone"]]}}`,
			api.PlanSummary{HasChanges: true, Replace: 1},
		},
		{
			`{"address":"delete","action_reason":"delete_because_each_key","change":{"actions":["delete"]}}`,
			api.PlanSummary{HasChanges: true, Delete: 1, LeavesNothing: true},
		},
	}
	var all []string
	for _, resource := range resources {
		got := parse(t, resource.json).Summary()
		got.Digest = ""
		require.Equal(t, resource.want, got, resource.json)
		all = append(all, resource.json)
	}
	plan := parse(t, all...)
	var order []string
	for _, resource := range plan.Resources {
		require.EqualValues(t, resource.Address, resource.Action)
		order = append(order, resource.Address)
	}
	require.Equal(t, []string{"delete", "replace", "forget", "update", "create", "import", "move", "read"}, order)
	require.Equal(t, "its key is no longer in for_each", plan.Resources[0].Reason)
	require.Equal(t, "zone cannot be updated in place", plan.Resources[1].Reason)
}

func TestOutputs(t *testing.T) {
	plan, err := planview.Parse([]byte(`{"format_version":"1.2","output_changes":{
		"same":{"actions":["no-op"],"before":1,"after":1},
		"key":{"actions":["update"],"before":"s1","after":"s2","before_sensitive":true,"after_sensitive":true},
		"ids":{"actions":["create"],"after":["a",null],"after_unknown":[false,true]}}}`))
	require.NoError(t, err)
	require.True(t, plan.Summary().HasChanges)
	require.EqualValues(t, 2, plan.Summary().Outputs)
	hidden := planview.Value{Kind: planview.KindSensitive}
	require.Equal(t, []planview.Output{
		{
			Name: "ids[0]", Member: "ids[0]", Action: "create",
			After: planview.Value{Kind: planview.KindString, Text: "a"},
		},
		{Name: "ids[1]", Member: "ids[1]", Action: "create", After: planview.Value{Kind: planview.KindUnknown}},
		{Name: "key", Action: "update", Before: hidden, After: hidden},
	}, plan.Outputs)
}

func TestDigest(t *testing.T) {
	digest := func(change string) string {
		plan := parse(t, update(change))
		plan.Redact(strings.NewReplacer("secret1", "***", "secret2", "***").Replace)
		return plan.Summary().Digest
	}
	base := digest(`"before":{"id":"1","v":"a"},"after":{"id":"1","v":"secret1"}`)
	require.Equal(t, base, digest(`"before":{"id":"2","v":"a"},"after":{"id":"2","v":"secret1"}`),
		"what does not change does not count")
	require.Equal(t, base, digest(`"before":{"v":"a"},"after":{"v":"secret2"}`),
		"a secret cannot be guessed from the digest")
	require.NotEqual(t, base, digest(`"before":{"v":"a"},"after":{"v":"b"}`))
	require.NotEqual(t, digest(`"before":{"v":"a"},"after":{},"after_unknown":{"v":true}`),
		digest(`"before":{"v":"b"},"after":{},"after_unknown":{"v":true}`), "an update's old value counts")
}

func TestStoredFormIsBounded(t *testing.T) {
	long := strings.Repeat("x", planview.MaxTextBytes-6) + "secret-value" + strings.Repeat("y", 100)
	resources := []string{`{"address":"z","change":{"actions":["delete"],"before":{"v":"` + long + `"}}}`}
	for i := range planview.MaxResources + 9 {
		resources = append(resources,
			fmt.Sprintf(`{"address":"a[%d]","change":{"actions":["create"],"after":{"v":%q}}}`, i, long[:1000]))
	}
	plan := parse(t, resources...)
	plan.Redact(func(text string) string { return strings.ReplaceAll(text, "secret-value", "***") })
	stored, err := json.Marshal(plan)
	require.NoError(t, err)
	require.Less(t, len(stored), 3<<20)
	require.NotContains(t, string(stored), "secret")

	var loaded planview.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))
	require.Equal(t, plan.Summary(), loaded.Summary())
	require.Equal(t, 10, loaded.OmittedResources)
	require.True(t, loaded.Resources[0].Attributes[0].Before.Truncated)
	require.Equal(t, 1, loaded.Resources[planview.MaxResources-1].OmittedAttributes)
}

func TestWhatCannotBeCountedIsAnError(t *testing.T) {
	for document, reason := range map[string]string{
		`{`: "JSON", `{}`: "format_version", `{"format_version":"2.0"}`: "format_version",
		`{"format_version":"1.2","errored":true}`: "incomplete",
		`{"format_version":"1.2","resource_changes":[{"address":"a.b",
			"change":{"actions":["shred"]}}]}`: "a.b: unknown actions",
	} {
		_, err := planview.Parse([]byte(document))
		require.ErrorContains(t, err, reason)
	}
}

func TestSuperseded(t *testing.T) {
	redact := strings.NewReplacer("new-key", "***").Replace
	for name, test := range map[string]struct {
		before, after string
		want          []string
	}{
		"a rotated secret is found":                      {"old-key", "new-key", []string{"old-key"}},
		"the text around it is left readable":            {"Bearer old-key;", "Bearer new-key;", []string{"old-key"}},
		"a change beside an unchanged secret is no such": {"a=1 new-key", "a=2 new-key", nil},
		"a change with no secret is no such":             {"a", "b", nil},
	} {
		t.Run(name, func(t *testing.T) {
			plan := parse(t, update(fmt.Sprintf(`"before":{"v":%q},"after":{"v":%q}`, test.before, test.after)))
			require.Equal(t, test.want, plan.Superseded(redact))
		})
	}
}
