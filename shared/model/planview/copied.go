package planview

import (
	"maps"
	"slices"
	"strings"
)

// A shorter sensitive string is as likely to be a name or a region, and a longer one is a file.
const (
	shortestCopy = 8
	longestCopy  = 64 << 10
)

// CopiedSecrets returns the strings that the engine marks as sensitive in one place and would print in another,
// because a provider has copied them to an attribute that has no mark.
func (p *Plan) CopiedSecrets() []string { return p.copiedSecrets }

func (p enginePlan) copiedSecrets() []string {
	sensitive := map[string]bool{}
	var unmarked strings.Builder
	note := func(text string, isSensitive bool) {
		if !isSensitive {
			unmarked.WriteString(text + "\x00")
		} else if len(text) >= shortestCopy && len(text) <= longestCopy {
			sensitive[text] = true
		}
	}
	// An output's mark covers the whole of it, ordinary values included, so only its absence says anything.
	var changes []engineChange
	for _, output := range p.OutputChanges {
		if !marked(output.BeforeSensitive) && !marked(output.AfterSensitive) {
			changes = append(changes, output)
		}
	}
	for _, resource := range p.ResourceChanges {
		changes = append(changes, resource.Change)
	}
	for _, invocation := range p.Invocations {
		changes = append(changes, invocation.asChange())
	}
	for _, change := range changes {
		side{value: change.Before, sensitive: change.BeforeSensitive}.eachString(false, note)
		side{value: change.After, sensitive: change.AfterSensitive}.eachString(false, note)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sensitive)), func(text string) bool {
		return !strings.Contains(unmarked.String(), text)
	})
}
