package planview_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// shown parses an update of a.b of which the engine printed these lines.
func shown(t *testing.T, change, text string) *planview.Plan {
	t.Helper()
	plan, err := planview.ParseShown([]byte(`{"format_version":"1.2","resource_changes":[{"address":"a.b","type":"a",
		"name":"b","mode":"managed","change":{"actions":["update"],`+change+`}}]}`),
		"  ~ resource \"a\" \"b\" {\n"+text+"\n    }\n")
	require.NoError(t, err)
	return plan
}

func TestMembers(t *testing.T) {
	for name, test := range map[string]struct {
		change, text string
		want         []string
	}{
		"an insertion changes nothing that follows": {
			`"before":{"l":["a","b"]},"after":{"l":["x","a","b"]}`, "", []string{`l[0]: null -> "x"`},
		},
		"a move is a change": {
			`"before":{"l":["a","b","c"]},"after":{"l":["b","c","a"]}`, "",
			[]string{`l[0]: "a" -> null`, `l[2]: null -> "a"`},
		},
		"the members of a set are shown whole": {
			`"before":{"s":[{"p":443,"c":"10"},{"p":80}]},"after":{"s":[{"p":443,"c":"0"},{"p":80}]}`,
			"      ~ s = [\n          - {\n            },\n          + {",
			[]string{`s[0].c: "10" -> null`, `s[0].p: 443 -> null`, `s[0].c: null -> "0"`, `s[0].p: null -> 443`},
		},
		"the blocks that the engine pairs are paired by likeness": {
			`"before":{"b":[{"n":"x","v":1}]},"after":{"b":[{"n":"new"},{"n":"x","v":2}]}`, "      ~ b {",
			[]string{`b[0].n: null -> "new"`, `b[1].v: 1 -> 2`},
		},
		"a set inside a paired block is not paired": {
			`"before":{"b":[{"s":["x"]}]},"after":{"b":[{"s":["y"]}]}`,
			"      ~ b {\n          ~ s = [\n              - \"x\",\n              + \"y\",",
			[]string{`b[0].s[0]: "x" -> null`, `b[0].s[0]: null -> "y"`},
		},
		"strings that the engine pairs under a quoted key": {
			`"before":{"m":{"k y":["x"]}},"after":{"m":{"k y":["y"]}}`,
			"      ~ m = {\n          ~ \"k y\" = [\n              ~ \"x\" -> \"y\",",
			[]string{`m["k y"][0]: "x" -> "y"`},
		},
		"null for empty makes no other member": {
			`"before":{"s":[{"p":1,"d":""}]},"after":{"s":[{"p":1,"d":null}]}`, "", []string{`s[0].d: "" -> null`},
		},
		"nor does it when it sorts the set anew": {
			`"before":{"s":[{"d":"","p":1},{"d":"x","p":2}]},
				"after":{"s":[{"d":"new","p":3},{"d":"x","p":2},{"d":null,"p":1}]}`, "",
			[]string{`s[0].d: null -> "new"`, `s[0].p: null -> 3`, `s[2].d: "" -> null`},
		},
		"or a set within the member": {
			`"before":{"s":[{"in":[{"d":""},{"d":"x"}]}]},"after":{"s":[{"in":[{"d":"x"},{"d":null}]}]}`, "",
			[]string{`s[0].in[1].d: "" -> null`},
		},
		"a move in a list is a change, though its member is respelled": {
			`"before":{"l":[{"a":1,"d":""},{"a":2},{"a":3}]},"after":{"l":[{"a":2},{"a":3},{"a":1,"d":null}]}`, "",
			[]string{`l[0].a: 1 -> null`, `l[0].d: "" -> null`, `l[2].a: null -> 1`},
		},
		"and so is a move within a member": {
			`"before":{"s":[{"l":[{"a":1},{"a":2},{"a":3}]}]},"after":{"s":[{"l":[{"a":2},{"a":3},{"a":1}]}]}`, "",
			[]string{`s[0].l[0].a: 1 -> null`, `s[0].l[2].a: null -> 1`},
		},
		"an empty block is a change": {
			`"before":{"allow":[]},"after":{"allow":[{"x":null}]}`, "", []string{`allow[0]: null -> {}`},
		},
		"a null member is a change": {`"before":{"l":[]},"after":{"l":[null]}`, "", []string{`l[0]: null -> null`}},
		"an unknown member equals none": {
			`"before":{"l":[null]},"after":{"l":[null,null]},"after_unknown":{"l":[true,false]}`, "",
			[]string{`l[0]: null -> (known after apply)`},
		},
		"a member's mark hides its predecessor at another index": {
			`"before":{"l":[{"v":"old"},{"v":"k"}]},"after":{"l":[{"v":"k"},{"v":"new"}]},
				"after_sensitive":{"l":[{},{"v":true}]}`, "",
			[]string{`l[0].v: (sensitive value) -> null`, `l[1].v: null -> (sensitive value)`},
		},
		"a member that moves and loses its mark stays hidden": {
			`"before":{"l":["s"]},"after":{"l":["a","s"]},"before_sensitive":{"l":[true]}`, "",
			[]string{`l[0]: null -> "a"`, `l[1]: (sensitive value) -> (sensitive value)`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, test.want, lines(shown(t, test.change, test.text).Resources[0]))
		})
	}
}

func TestSupersededMembers(t *testing.T) {
	redact := strings.NewReplacer("new-key", "***").Replace
	for name, test := range map[string]struct {
		before, after string
		want          []string
	}{
		"a rotation reorders a set": {
			`[{"n":"log","v":"debug"},{"n":"pw","v":"old-key"}]`, `[{"n":"pw","v":"new-key"},{"n":"log","v":"info"}]`,
			[]string{"old-key"},
		},
		"an argument among others": {`["-v=1","-p=old-key"]`, `["-p=new-key","-v=2"]`, []string{"old-key"}},
		"an insertion is no such":  {`["a-long-word","new-key"]`, `["x","a-long-word","new-key"]`, nil},
		"the old key is dropped":   {`["an-old-key","new-key"]`, `["new-key"]`, []string{"an-old-key"}},
		"its key is renamed too":   {`{"PW":"old-key"}`, `{"PASS":"new-key"}`, []string{"old-key"}},
		"settings go as a secret comes": {
			`{"STAGE":"production","LOG":"DEBUG","QUEUE":"orders-eu-1","API":"https://api.example.com/v1","N":"300"}`,
			`{"DB_PASSWORD":"new-key"}`, nil,
		},
		"so do named members": {
			`[{"name":"STAGE","value":"production"}]`, `[{"name":"DB_PASSWORD","value":"new-key"}]`, nil,
		},
		"a word under a credential's key": {`{"PW":"letmein"}`, `{"DB":"new-key"}`, []string{"letmein"}},
		"or below one": {
			`{"tokens":{"al":"letmein"}}`, `{"tokens":{"bo":"new-key"}}`, []string{"letmein"},
		},
		"or under the same name": {
			`[{"name":"DB","value":"letmein"}]`, `[{"name":"DB","value":"new-key"}]`, []string{"letmein"},
		},
		"what looks generated, under any key": {`{"DB":"9fQxZk81"}`, `{"PG":"new-key"}`, []string{"9fQxZk81"}},
		"only the secret of a document": {
			`"{\"dir\":\"builds\",\"n\":\"1\",\"pw\":\"old-key\"}"`,
			`"{\"dir\":\"builds\",\"n\":\"2\",\"pw\":\"new-key\"}"`, []string{"old-key"},
		},
		"a document gains one": {`"{\"dir\":\"builds\"}"`, `"{\"a\":\"new-key\",\"dir\":\"builds\"}"`, nil},
		"a document is rearranged": {
			`"{\"pw\":\"old-key\"}"`, `"{\"db\":{\"pw\":\"new-key\"}}"`, []string{`{"pw":"old-key"}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := shown(t, fmt.Sprintf(`"before":{"v":%s},"after":{"v":%s}`, test.before, test.after), "")
			require.Equal(t, test.want, plan.Superseded(redact))
		})
	}
}

func TestManySuccessorsAreEachMaskedOnce(t *testing.T) {
	before, after := map[string]string{"STAGE": "production"}, map[string]string{}
	var want []string
	for i := range 2000 {
		want = append(want, fmt.Sprintf("9fQx%dZk", i))
		before[fmt.Sprint("A", i)], after[fmt.Sprint("B", i)] = want[i], fmt.Sprint("new-key", i)
	}
	change, err := json.Marshal(map[string]any{"before": before, "after": after})
	require.NoError(t, err)
	passes := 0
	found := shown(t, string(change[1:len(change)-1]), "").Superseded(func(text string) string {
		if passes++; passes > len(before)+len(after) {
			t.Fatal("a text is masked again")
		}
		return strings.ReplaceAll(text, "new-key", "***")
	})
	assert.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(found)))
}

func TestDrift(t *testing.T) {
	rules := func(first, second string) string {
		return fmt.Sprintf(`{"r":[{"n":0,"do":%q},{"n":1,"do":%q}]}`, first, second)
	}
	for name, test := range map[string]struct {
		applied, found, planned, marks, relevant string
		undone, past                             []string
	}{
		"an undone edit is apart from the commit's": {
			applied: `{"a":1,"b":1}`, found: `{"a":2,"b":1}`, planned: `{"a":1,"b":3}`, undone: []string{"a"},
		},
		"an edit that the commit overwrites": {
			applied: `{"a":1}`, found: `{"a":2}`, planned: `{"a":3}`, past: []string{"a: 1 -> 2"},
		},
		"a member added by hand, and one like it that the commit removes": {
			applied: `{"s":[{"p":80,"t":"tcp"}]}`, found: `{"s":[{"p":22,"t":"tcp"},{"p":80,"t":"tcp"}]}`,
			planned: `{"s":[]}`, undone: []string{"s[0].p", "s[0].t"},
		},
		"the commit makes the same edit to another member": {
			applied: rules("allow", "block"), found: rules("block", "block"), planned: rules("allow", "allow"),
			undone: []string{"r[0].do"},
		},
		"and keeps the one made by hand": {
			applied: rules("allow", "block"), found: rules("block", "block"), planned: rules("block", "allow"),
			past: []string{`r[0].do: "allow" -> "block"`},
		},
		"an undone edit of a member that an insertion moves": {
			applied: rules("allow", "block"), found: rules("block", "block"),
			planned: `{"r":[{"n":9},{"n":0,"do":"allow"},{"n":1,"do":"allow"}]}`, undone: []string{"r[1].do"},
		},
		"one member that was removed by hand is put back once": {
			applied: `{"l":["a"]}`, found: `{"l":[]}`, planned: `{"l":["a","a"]}`, undone: []string{"l[0]"},
		},
		"what the plan leaves alone is left out": {
			applied: `{"etag":"x","tags":null,"b":1}`, found: `{"etag":"y","tags":{},"b":1}`,
			planned: `{"etag":"y","tags":{"k":"v"},"b":2}`,
		},
		"unless another change may follow from it": {
			applied: `{"ip":"x","b":1}`, found: `{"ip":"y","b":1}`, planned: `{"ip":"y","b":2}`,
			relevant: `{"resource":"a.b","attribute":["ip"]}`, past: []string{`ip: "x" -> "y"`},
		},
		"the plan's marks hide it": {
			applied: `{"p":"x"}`, found: `{"p":"y"}`, planned: `{"p":"z"}`, marks: `,"after_sensitive":{"p":true}`,
			past: []string{"p: (sensitive value) -> (sensitive value)"},
		},
		"what took a secret's place is hidden": {
			applied: `{"p":"known-secret"}`, found: `{"p":"y"}`, planned: `{"p":"y","b":1}`,
			relevant: `{"resource":"a.b"}`, past: []string{"p: (sensitive value) -> (sensitive value)"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := planview.ParseShown(fmt.Appendf(nil,
				`{"format_version":"1.2","resource_drift":[%s],"resource_changes":[%s],"relevant_attributes":[%s]}`,
				update(`"before":`+test.applied+`,"after":`+test.found),
				update(`"before":`+test.found+`,"after":`+test.planned+test.marks), test.relevant),
				"  ~ resource \"a\" \"b\" {\n      ~ r {\n")
			require.NoError(t, err)
			plan.Redact(strings.NewReplacer("known-secret", "***").Replace)
			var undone []string
			for _, attribute := range plan.Resources[0].Attributes {
				if attribute.Undoes {
					undone = append(undone, attribute.Path)
				}
			}
			assert.Equal(t, test.undone, undone)
			assert.Equal(t, test.past, lines(append(plan.Drift, planview.Resource{})[0]))
			assert.EqualValues(t, min(1, len(test.undone)+len(test.past)), plan.Totals.Drifted)
		})
	}
}

func TestWarningsAreFoldedMaskedAndBounded(t *testing.T) {
	warning := func(name string) string {
		return "Warning: Deprecated\n\n  with a." + name + ",\n  on main.tf line 3, in resource \"a\":\n" +
			"   3: x = 1\n\nDo not use\nknown secret.\n\n"
	}
	text := warning("b") + warning("c") + "(and one more similar warning elsewhere)\n\n" +
		"Warning: Check block assertion failed\n\n  on c.tf line 2, in check \"up\":\n" +
		"   2: c\n    │ v is 1\n\nIt is down.\n\n─────\n\nSaved the plan to: p\n"
	plan, err := planview.ParseShown([]byte(`{"format_version":"1.0"}`), text)
	require.NoError(t, err)
	plan.Redact(strings.NewReplacer("known secret", "***").Replace)
	assert.Equal(t, []planview.Warning{
		{Summary: "Check block assertion failed", Detail: "It is down.", Places: []string{`check "up" (c.tf line 2)`}},
		{Summary: "Deprecated", Detail: "Do not use ***.", More: 1,
			Places: []string{"a.b (main.tf line 3)", "a.c (main.tf line 3)"}},
	}, plan.Warnings)
	assert.Equal(t, "1 failed check, 1 warning", plan.Totals.Remarks())

	text = "Warnings:\n\n- First\n  on main.tf line 1 (and 5 more)\n"
	for i := range planview.MaxWarnings {
		text += fmt.Sprintln("- Number", i)
	}
	plan, err = planview.ParseShown([]byte(`{"format_version":"1.0"}`), text)
	require.NoError(t, err)
	stored, err := json.Marshal(plan)
	require.NoError(t, err)
	assert.Contains(t, string(stored), `{"summary":"First","places":["main.tf line 1"],"more":5}`)
	assert.Contains(t, string(stored), `"omittedWarnings":1`)
}

func TestAValueThatHoldsThePlansTimeIsNamed(t *testing.T) {
	for value, isNamed := range map[string]bool{
		"2026-03-01T12:00:00Z": true, "build-20260301120007": true, "1772366410123456789": true, "1772366400": true,
		"2026-03-01T11:59:59Z": false, "2026-03-02T12:00:00Z": false, "2026-03-01": false, "123456789012": false,
	} {
		plan, err := planview.Parse([]byte(`{"format_version":"1.2","timestamp":"2026-03-01T12:00:00Z",
			"resource_changes":[` + update(`"before":{},"after":{"v":"`+value+`"}`) + `]}`))
		require.NoError(t, err)
		assert.Equal(t, isNamed, len(plan.Warnings) == 1 && plan.Warnings[0].Places[0] == "a.b.v", value)
	}
}
