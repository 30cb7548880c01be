package remotestate

import (
	"maps"
	"regexp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// maxNamedOutputs is how many a status lists for one state. More count as all.
const maxNamedOutputs = 64

// mention has the block's name and the output's, as far as they are spelt plainly.
var mention = regexp.MustCompile(`\bdata\s*\.\s*` + DataSource + `\b(?:\.([\pL\w-]+)` +
	`(?:(?:\[[^\[\]]*\]|\.\*|\.\d+)?\.outputs(?:\.([\pL\w-]+)|\["([\pL\w-]+)"\]))?)?`)

// UsedOutputs lists what a module's text takes from one of its blocks. In doubt, that is everything.
func UsedOutputs(text []byte, block string) (outputs []string) {
	for _, found := range mention.FindAllSubmatch(text, -1) {
		switch name, output := string(found[1]), string(found[2])+string(found[3]); {
		case name != "" && name != block:
		case output == "":
			return []string{api.AllOutputs}
		default:
			outputs = append(outputs, output)
		}
	}
	return outputs
}

// ByPlace is what a status keeps of the reads.
func ByPlace(reads []Read) (kept []api.StateRead) {
	used := map[string][]string{}
	for _, read := range reads {
		used[read.Place] = append(used[read.Place], read.Outputs...)
	}
	isTooLong := func(name string) bool { return len(name) > 253 }
	for _, place := range slices.Sorted(maps.Keys(used)) {
		outputs := slices.Compact(slices.Sorted(slices.Values(used[place])))
		if slices.Contains(outputs, api.AllOutputs) || len(outputs) > maxNamedOutputs ||
			slices.ContainsFunc(outputs, isTooLong) {
			outputs = []string{api.AllOutputs}
		}
		kept = append(kept, api.StateRead{Place: place, Outputs: outputs})
	}
	return kept
}
