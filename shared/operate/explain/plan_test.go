package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func rowsInWords(rows []explain.PlanRow) (words []string) {
	for _, row := range rows {
		values := row.Values()
		if row.Fields != nil {
			values = "{" + strings.Join(rowsInWords(row.Fields), " ") + "}"
		}
		words = append(words, explain.Sign(row.Action)+row.Path+"="+values)
	}
	return words
}

func TestPlanSections(t *testing.T) {
	const undoes = "Undoes what was changed outside the engine"
	for name, test := range map[string]struct {
		change, drift string
		want          []string
	}{
		"a new resource's unknown and empty attributes are folded": {
			change: `"actions":["create"],"after":{"l":["a","b"],"e":[],"tags":{"k":""},"tags_all":{"k":""}},
				"after_unknown":{"arn":true,"id":true}`,
			want: []string{`create [+l=["a", "b"] +tags.k=""] [arn id]`},
		},
		"but not those of a member": {
			change: `"actions":["create"],"after":{"in":[{"from":[null],"port":22}],"l":["a",null]},
				"after_unknown":{"id":true,"in":[{"from":[true]}],"l":[false,true]}`,
			want: []string{
				`create [+in[0]={+from=[(known after apply)] +port=22} +l=["a", (known after apply)]] [id]`,
			},
		},
		"a member stays whole beside a replacement that drift causes": {
			drift: `"actions":["update"],"before":{"v":1},"after":{"v":2}`,
			change: `"actions":["delete","create"],"before":{"v":2},"after":{"v":1,"in":[{"port":22}]},
				"after_unknown":{"in":[{"from":true}]},"replace_paths":[["v"]]`,
			want: []string{
				undoes, `replace [~v=2 -> 1] []`,
				"Other changes", `update [+in[0]={+from=(known after apply) +port=22}] []`,
			},
		},
		"an update keeps them": {
			change: `"actions":["update"],"before":{"v":"a"},"after":{"e":""},"after_unknown":{"v":true}`,
			want:   []string{`update [+e="" ~v="a" -> (known after apply)] []`},
		},
		"an unknown value that forces a replacement is shown": {
			change: `"actions":["delete","create"],"before":{"id":"1","v":"a"},"after":{},
				"after_unknown":{"id":true,"v":true},"replace_paths":[["v"]]`,
			want: []string{`replace [~v="a" -> (known after apply)] [id]`},
		},
		"a member is one row": {
			change: `"actions":["update"],"before":{"s":[{"p":1,"c":["x"],"e":[]},2]},
				"after":{"s":[2,{"on":[{"e":[]}]}]}`,
			want: []string{`update [-s[0]={-c=["x"] -p=1} +s[1].on[0].e=[]] []`},
		},
		"a replacement that drift causes is named with it": {
			drift: `"actions":["update"],"before":{"v":1},"after":{"v":2}`,
			change: `"actions":["delete","create"],"before":{"v":2,"w":1},"after":{"v":1,"w":2},
				"replace_paths":[["v"]]`,
			want: []string{undoes, `replace [~v=2 -> 1] []`, "Other changes", `update [~w=1 -> 2] []`},
		},
		"a resource that was deleted by hand": {
			drift: `"actions":["delete"],"before":{"v":1}`, change: `"actions":["create"],"after":{"v":1}`,
			want: []string{undoes, `create [+v=1] []`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := planview.Parse(fmt.Appendf(nil, `{"format_version":"1.2","resource_drift":[
				{"address":"a.b","change":{%s}}],"resource_changes":[{"address":"a.b","change":{%s}}]}`,
				test.drift, test.change))
			require.NoError(t, err)
			var got []string
			for _, section := range explain.PlanSections(plan) {
				if section.Title != "" {
					got = append(got, section.Title)
				}
				for _, entry := range section.Entries {
					got = append(got, fmt.Sprint(entry.Action, " ", rowsInWords(entry.Rows), " ", entry.Unknown))
				}
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestInstancesRepeatNothingButWhatIsHidden(t *testing.T) {
	instance := func(address, name string) string {
		return fmt.Sprintf(`{"address":%q,"change":{"actions":["create"],"after":{"a":1,"b":2,"name":%q,"pw":"x"},
			"after_sensitive":{"pw":true}}}`, address, name)
	}
	plan, err := planview.Parse([]byte(`{"format_version":"1.2","resource_changes":[` + instance(`a.b["x"]`, "first") +
		"," + instance(`a.b["y"]`, "second") + "," + instance("a.c[0]", "third") + "]}"))
	require.NoError(t, err)
	entries := explain.FoldInstances(explain.PlanSections(plan)[0].Entries)
	assert.Equal(t, []string{`+name="second"`, "+pw=(sensitive value)"}, rowsInWords(entries[1].Rows))
	assert.Equal(t, []string{"", `a.b["x"]`, ""}, []string{entries[0].Like, entries[1].Like, entries[2].Like})
}
