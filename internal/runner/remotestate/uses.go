package remotestate

import (
	"regexp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var (
	mention = regexp.MustCompile(`\bdata\s*\.\s*` + DataSource + `\b`)
	// afterMention has the block's name and the output's, as far as they are spelt plainly.
	afterMention = regexp.MustCompile(`^(?:\.([\pL\w-]+)` +
		`(?:(?:\[[^\[\]\n]*\]|\.\*|\.\d+)?\.outputs(?:\.([\pL\w-]+)|\["([\pL\w-]+)"\]))?)?`)
)

// UsedOutputs lists what a module's text takes from one of its blocks. In doubt, that is everything.
func UsedOutputs(text []byte, block string) (outputs []string) {
	for _, at := range mention.FindAllIndex(text, -1) {
		found := afterMention.FindSubmatch(text[at[1]:])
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
