package planview

import (
	"slices"
	"strings"
)

// OutsideChanges are all that a freshly parsed and redacted plan knows to have been changed outside the engine,
// whether it undoes that or not. Each attribute leads from the last apply's value to the present one.
func (p *Plan) OutsideChanges() (changes []Resource) {
	notUndone := map[string][]Attribute{}
	for _, resource := range p.Drift {
		notUndone[resource.Address] = resource.Attributes
	}
	for _, resource := range p.Resources {
		if resource.Undoes {
			changes = append(changes, Resource{Address: resource.Address, Action: ActionDelete})
			continue
		}
		var made []Attribute
		for _, a := range resource.Attributes {
			if a.Undoes {
				made = append(made, Attribute{Path: a.Path, Before: a.After, After: a.Before, Member: a.Member})
			}
		}
		redactDrift(made, func(text string) string { return strings.ReplaceAll(text, Mask, "") })
		if made = append(made, notUndone[resource.Address]...); len(made) > 0 && !resource.Deposed {
			changes = append(changes, Resource{Address: resource.Address, Action: ActionUpdate, Attributes: made})
			delete(notUndone, resource.Address)
		}
	}
	for address, made := range notUndone {
		changes = append(changes, Resource{Address: address, Action: ActionUpdate, Attributes: made})
	}
	slices.SortStableFunc(changes, func(a, b Resource) int { return strings.Compare(a.Address, b.Address) })
	return changes
}

// StillUndoes returns the part of an earlier outside change that this change to the same resource puts back. Once
// anything has written the refreshed state, the engine no longer calls it drift, though nobody has repaired it.
func (r Resource) StillUndoes(earlier Resource) (standing Resource, stands bool) {
	if earlier.Action == ActionDelete {
		return earlier, r.Action == ActionCreate
	}
	if r.Action != ActionUpdate && r.Action != ActionReplace {
		return standing, false
	}
	same := func(whole, stored Value) bool {
		return stored.Kind == KindSensitive || whole.Kind == stored.Kind &&
			(whole.Text == stored.Text || stored.Truncated && strings.HasPrefix(whole.Text, stored.Text))
	}
	standing = earlier
	standing.Attributes = slices.DeleteFunc(slices.Clone(earlier.Attributes), func(made Attribute) bool {
		return !slices.ContainsFunc(r.Attributes, func(planned Attribute) bool {
			return same(planned.Before, made.After) && same(planned.After, made.Before) &&
				WithoutIndexes(planned.Path) == WithoutIndexes(made.Path)
		})
	})
	return standing, len(standing.Attributes) > 0 || len(earlier.Attributes) == 0
}

// Bound cuts resources as a stored plan's are, with this many bytes for all their attributes.
func Bound(resources []Resource, room int) []Resource { return boundResources(resources, &room) }
