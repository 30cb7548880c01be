package decide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// OnlyAfterTheMerge begins the line for a change that the preview did not have.
const OnlyAfterTheMerge = "Only after the merge"

// Differences compares two readable plans by resource. obstacles are why the review does not release the second.
func Differences(previewed, merged *planview.Plan, obstacles []string) []string {
	index := func(plan *planview.Plan) map[string]planview.Resource {
		byAddress := map[string]planview.Resource{}
		for _, resource := range plan.Resources {
			byAddress[resource.Address] = resource
		}
		return byAddress
	}
	var c comparison
	before, after := index(previewed), index(merged)
	for _, resource := range merged.Resources {
		switch old, was := before[resource.Address]; {
		case !was:
			c.add("%s: %s %s", OnlyAfterTheMerge, resource.Action, resource.Address)
		case old.Action != resource.Action:
			c.add("%s: %s, and the preview had %s", resource.Address, resource.Action, old.Action)
		default:
			c.compare(resource.Address, old.Attributes, resource.Attributes)
		}
	}
	for _, resource := range previewed.Resources {
		if _, is := after[resource.Address]; !is {
			c.add("Only in the preview: %s %s", resource.Action, resource.Address)
		}
	}
	asAttributes := func(outputs []planview.Output) (attributes []planview.Attribute) {
		for _, output := range outputs {
			attributes = append(attributes, output.Attribute())
		}
		return attributes
	}
	c.compare("output", asAttributes(previewed.Outputs), asAttributes(merged.Outputs))
	lines := c.lines
	if len(lines) > maxListed {
		lines = append(lines[:maxListed], fmt.Sprintf("And %d more.", len(lines)-maxListed))
	} else if len(lines) == 0 {
		lines = []string{"The difference is in a value that is masked, cut or not shown."}
	}
	hasOtherSource := slices.Contains(obstacles, filesDiffer) || slices.Contains(obstacles, inputsDiffer)
	if len(c.unsteady) > 0 && !hasOtherSource {
		lines = append(lines, "The same files and inputs gave another value to "+
			strings.Join(c.unsteady[:min(len(c.unsteady), maxUnsteady)], ", ")+". Unless a data source or another "+
			"Workspace's output has changed, it differs at every plan, as a timestamp does, and no review can release "+
			"it. "+planview.UnsteadyAdvice+" This plan needs magos approve.")
	}
	return lines
}

const maxUnsteady = 3

type comparison struct {
	lines []string
	// unsteady are the attributes that start from the same value in both plans, and get different ones.
	unsteady []string
}

func (c *comparison) add(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func (c *comparison) compare(address string, previewed, merged []planview.Attribute) {
	// A removed member and an added one may have the same path.
	sides := map[string][2]planview.Attribute{}
	for side, attributes := range [][]planview.Attribute{previewed, merged} {
		for _, attribute := range attributes {
			both := sides[attribute.Path]
			both[side].Path = attribute.Path
			both[side].Before = cmp.Or(both[side].Before, attribute.Before)
			both[side].After = cmp.Or(both[side].After, attribute.After)
			sides[attribute.Path] = both
		}
	}
	cut := func(text string) string { return planview.Cut(text, 200) }
	words := func(a planview.Attribute) string {
		if a.Path == "" {
			return "no change"
		}
		return a.Before.String() + " -> " + a.After.String()
	}
	for _, path := range slices.Sorted(maps.Keys(sides)) {
		name, was, is := cut(address)+"."+cut(path), sides[path][0], sides[path][1]
		if words(was) == words(is) {
			continue
		}
		c.add("%s: %s, and the preview had %s", name, cut(words(is)), cut(words(was)))
		if was.After.Text != "" && is.After.Text != "" && was.Before.String() == is.Before.String() {
			c.unsteady = append(c.unsteady, name)
		}
	}
}
