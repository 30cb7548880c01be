//go:build real

package real_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
)

var valueCount = flag.Int("values", 120, "how many resources with random values each engine plans")

// values makes pairs of expressions, of which the second is an edit of the first.
type values struct{ *rand.Rand }

func (v values) scalar() string {
	return []string{`"a"`, `"b"`, `"c"`, `"d e"`, "1", "2", "443", "true", "false", "null", `""`}[v.IntN(11)]
}

func (v values) any(depth int) (before, after string) {
	switch choice := v.IntN(8); {
	case depth == 0 || choice == 0:
		before = v.scalar()
		return before, []string{before, before, before, v.scalar(), v.scalar(), "terraform_data.new.id"}[v.IntN(6)]
	case choice == 1: // Its type changes.
		before, _ = v.any(depth - 1)
		after, _ = v.any(depth - 1)
		return before, after
	case choice <= 3:
		return v.object(depth)
	case choice <= 5:
		return v.list(func() (string, string) { return v.any(depth - 1) })
	default:
		rule := func() string { return fmt.Sprintf(`{ port = %d, to = ["n%d"] }`, v.IntN(6), v.IntN(2)) }
		before, after = v.list(func() (string, string) { return rule(), rule() })
		return "toset(" + before + ")", "toset(" + after + ")"
	}
}

func (v values) object(depth int) (before, after string) {
	for _, key := range []string{"k", "l", "m"} {
		was, is := v.any(depth - 1)
		if v.IntN(8) > 0 {
			before += key + " = " + was + ", "
		}
		if v.IntN(8) > 0 {
			after += key + " = " + is + ", "
		}
	}
	return "{" + before + "}", "{" + after + "}"
}

func (v values) list(member func() (string, string)) (before, after string) {
	var was, is []string
	for range v.IntN(6) {
		switch first, second := member(); v.IntN(7) {
		case 0:
			was = append(was, first)
		case 1:
			is = append(is, second)
		case 2:
			was, is = append(was, first), append(is, second)
		case 3:
			was, is = append(was, first), slices.Insert(is, 0, first)
		default:
			was, is = append(was, first), append(is, first)
		}
	}
	return "[" + strings.Join(was, ", ") + "]", "[" + strings.Join(is, ", ") + "]"
}

// leavesOf gives a value's scalars by path.
func leavesOf(path string, value any, leaves map[string]string) map[string]string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			leavesOf(path+"."+key, member, leaves)
		}
	case []any:
		for index, member := range value {
			leavesOf(fmt.Sprintf("%s[%d]", path, index), member, leaves)
		}
	case string:
		if leaves[path] = strconv.Quote(value); strings.HasPrefix(value, "MARKER") {
			leaves[path] = "(sensitive value)"
		}
	case float64, bool:
		leaves[path] = fmt.Sprint(value)
	}
	return leaves
}

type plannedValues struct {
	Before, After struct{ Input any }
	Unknown       struct{ Input any } `json:"after_unknown"`
}

// requireSameChange applies our changes to the engine's old value, and requires the engine's new one.
func requireSameChange(t *testing.T, engine plannedValues, ours planview.Resource) {
	before := leavesOf("input", engine.Before.Input, map[string]string{})
	after := leavesOf("input", engine.After.Input, map[string]string{})
	for path, isUnknown := range leavesOf("input", engine.Unknown.Input, map[string]string{}) {
		if isUnknown == "true" {
			after[path] = "(known after apply)"
		}
	}
	count := func(leaves map[string]string) map[string]int {
		counts := map[string]int{}
		for path, text := range leaves {
			counts[planview.WithoutIndexes(path)+"="+text]++
		}
		return counts
	}
	held, wanted := count(before), count(after)
	isScalar := func(v planview.Value) bool {
		return v.Kind != "" && !slices.Contains([]string{"[]", "{}", "null"}, v.Text)
	}
	var unlisted []string
	for _, a := range ours.Attributes {
		if !strings.HasPrefix(a.Path, "input") {
			continue
		}
		require.True(t, a.Before != a.After || a.After.Kind == planview.KindSensitive,
			"%s.%s is invented", ours.Address, a.Path)
		shape := planview.WithoutIndexes(a.Path)
		if strings.HasPrefix(a.Before.Text, "(collection of") {
			unlisted = append(unlisted, shape)
		} else if isScalar(a.Before) {
			held[shape+"="+a.Before.String()]--
			require.GreaterOrEqual(t, held[shape+"="+a.Before.String()], 0, "%s.%s is invented", ours.Address, a.Path)
		}
	}
	for _, a := range ours.Attributes {
		if strings.HasPrefix(a.Path, "input") && isScalar(a.After) {
			require.Equal(t, after[a.Path], a.After.String(), "%s.%s is invented", ours.Address, a.Path)
			held[planview.WithoutIndexes(a.Path)+"="+a.After.String()]++
		}
	}
	for _, leaf := range slices.Concat(slices.Collect(maps.Keys(held)), slices.Collect(maps.Keys(wanted))) {
		wentWhole := slices.ContainsFunc(unlisted, func(shape string) bool { return strings.HasPrefix(leaf, shape) })
		if !wentWhole || held[leaf] < wanted[leaf] {
			require.Equal(t, wanted[leaf], held[leaf], "%s: a change of %s is missing", ours.Address, leaf)
		}
	}
}

// requireNoMemberBothWays is for the lists of the top level, where one that the engine calls a set has no order.
func requireNoMemberBothWays(t *testing.T, entry explain.PlanEntry) {
	seen := map[string]bool{}
	for _, row := range entry.Rows {
		if strings.HasPrefix(row.Path, "input.set[") && row.Fields != nil {
			var fields []string
			for _, field := range row.Fields {
				fields = append(fields, field.Values())
			}
			require.False(t, seen[fmt.Sprint(fields)], "%s removes and adds %s", entry.Address, fields)
			seen[fmt.Sprint(fields)] = true
		}
	}
}

// secrets makes a list of members that have a marked value.
func (v values) secrets() (before, after string) {
	return v.list(func() (string, string) {
		member := func() string {
			return fmt.Sprintf(`{ n = %d, pw = sensitive("MARKER-%d") }`, v.IntN(3), v.IntN(3))
		}
		return member(), member()
	})
}

// requireEveryLeafInARow requires that folding drops no value that is not empty, and makes none up.
func requireEveryLeafInARow(t *testing.T, entry explain.PlanEntry) {
	says := regexp.MustCompile(`"[^"]+"|\(.*?\)|\d+|true|false`)
	var stored, shown []string
	note := func(list *[]string, path string, a planview.Attribute) {
		for _, value := range []planview.Value{a.Before, a.After} {
			for _, text := range says.FindAllString(strings.ReplaceAll(value.String(), `""`, ""), -1) {
				*list = append(*list, strings.TrimRight(planview.WithoutIndexes(path), "[]")+"="+text)
			}
		}
	}
	for _, a := range entry.Attributes {
		if !slices.Contains(entry.Unknown, a.Path) {
			note(&stored, a.Path, a)
		}
	}
	for _, row := range entry.Rows {
		note(&shown, row.Path, row.Attribute)
		for _, field := range row.Fields {
			note(&shown, strings.Replace(row.Path+"."+field.Path, ".[", "[", 1), field.Attribute)
		}
	}
	require.ElementsMatch(t, stored, shown, entry.Address)
}

var (
	changedKey = regexp.MustCompile(`(?m)^ {10}[-+~] (\w+) += `)
	keyOfInput = regexp.MustCompile(`^input\.(\w+)`)
)

func TestRandomPlansLoseNoChangeAndInventNone(t *testing.T) {
	t.Parallel()
	v := values{rand.New(rand.NewPCG(*editSeed, 1))}
	modules := [2]string{1: "resource \"terraform_data\" \"new\" {}\n"}
	for number := range *valueCount {
		first, second := v.any(3)
		third, fourth := v.any(2)
		rule := func() string { return fmt.Sprintf("{ port = %d, on = %d }", v.IntN(9), v.IntN(2)) }
		fifth, sixth := v.list(func() (string, string) { return rule(), rule() })
		seventh, eighth := v.secrets()
		for half, input := range [][]any{
			{number, first, third, fifth, seventh}, {number, second, fourth, sixth, eighth},
		} {
			modules[half] += fmt.Sprintf("resource \"terraform_data\" \"r%d\" {\n"+
				"  input = { deep = %s, flat = %s, set = toset(%s), marked = %s }\n}\n", input...)
		}
	}
	for _, engine := range story.Engines {
		t.Run(string(engine.Engine), func(t *testing.T) {
			t.Parallel()
			repo := gitserver.NewRepo(t)
			repo.Commit(Files{"main.tf": modules[0]})
			clone := byhand.NewClone(t, repo.URL, "main", t.TempDir())
			clone.Root("", engine).Plan().Apply()
			repo.Commit(Files{"main.tf": modules[1]})
			clone.Pull("main")
			plan := clone.Root("", engine).Plan()
			text := plan.Text()
			ours, err := planview.ParseShown(plan.JSON, text)
			require.NoError(t, err)
			var theirs struct {
				Resources []struct {
					Address string
					Change  plannedValues
				} `json:"resource_changes"`
			}
			require.NoError(t, json.Unmarshal(plan.JSON, &theirs))

			for _, resource := range theirs.Resources {
				at := slices.IndexFunc(ours.Resources,
					func(r planview.Resource) bool { return r.Address == resource.Address })
				own := planview.Resource{Address: resource.Address}
				if at >= 0 {
					own = ours.Resources[at]
				}
				requireSameChange(t, resource.Change, own)
			}
			entries := explain.PlanSections(ours)[0].Entries
			assert.Len(t, entries, strings.Count(text, "\n  # terraform_data."))
			assert.Greater(t, len(entries), *valueCount/2)
			for _, entry := range entries {
				requireNoMemberBothWays(t, entry)
				requireEveryLeafInARow(t, entry)
				require.NotContains(t, fmt.Sprint(entry), "MARKER")
				_, section, _ := strings.Cut(text, "  # "+entry.Address+" will be")
				section, _, _ = strings.Cut(section, " output = ")
				printed, shown := map[string]bool{}, map[string]bool{}
				for _, found := range changedKey.FindAllStringSubmatch(section, -1) {
					printed[found[1]] = true
				}
				for _, row := range entry.Rows {
					if found := keyOfInput.FindStringSubmatch(row.Path); found != nil {
						shown[found[1]] = true
					}
				}
				if entry.Action == planview.ActionUpdate {
					assert.Equal(t, printed, shown, "%s in the engine's text, and in ours:%s", entry.Address, section)
				}
			}
		})
	}
}
