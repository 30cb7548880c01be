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
	var values []MarkedValue
	add := func(change engineChange) {
		values = append(values, MarkedValue{change.Before, change.BeforeSensitive},
			MarkedValue{change.After, change.AfterSensitive})
		if change.Importing != nil {
			values = append(values, MarkedValue{Value: change.Importing.ID})
		}
	}
	for _, resource := range slices.Concat(p.ResourceChanges, p.ResourceDrift) {
		add(resource.Change)
	}
	for _, invocation := range p.Invocations {
		add(invocation.asChange())
	}
	// An output's mark covers the whole of it, ordinary values included, so only its absence says anything.
	for _, output := range p.OutputChanges {
		if !marked(output.BeforeSensitive) && !marked(output.AfterSensitive) {
			add(output)
		}
	}
	return CopiedSecretsIn(values)
}

// MarkedValue is decoded JSON with the engine's marks: a tree of the same shape, in which true means sensitive.
type MarkedValue struct{ Value, Marks any }

// CopiedSecretsIn is CopiedSecrets for any values.
func CopiedSecretsIn(values []MarkedValue) []string {
	sensitive := map[string]bool{}
	var unmarked strings.Builder
	for _, value := range values {
		side{value: value.Value, sensitive: value.Marks}.eachString(false, func(text string, isSensitive bool) {
			if !isSensitive {
				unmarked.WriteString(text + "\x00")
			} else if len(text) >= shortestCopy && len(text) <= longestCopy {
				sensitive[text] = true
			}
		})
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sensitive)), func(text string) bool {
		return !strings.Contains(unmarked.String(), text)
	})
}
