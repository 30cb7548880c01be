package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// PlanSection is the resources of a plan whose changes have one cause. The comment, the CLI and the console all show
// these.
type PlanSection struct {
	// Title is empty in a plan without drift, which has one section.
	Title string
	// IsPast is true for changes that have happened, and that the apply does not make.
	IsPast  bool
	Entries []PlanEntry
}

// PlanSections sets what was changed outside the engine apart from what the commit changes.
func PlanSections(plan *planview.Plan) []PlanSection {
	undoing := PlanSection{Title: "Undoes what was changed outside the engine"}
	past := PlanSection{Title: "Changed outside the engine since the last apply", IsPast: true}
	var own PlanSection
	for _, resource := range plan.Resources {
		undone, rest := split(resource)
		if undone != nil {
			undoing.Entries = append(undoing.Entries, entryOf(*undone))
		}
		if rest != nil {
			own.Entries = append(own.Entries, entryOf(*rest))
		}
	}
	for _, resource := range plan.Drift {
		past.Entries = append(past.Entries, entryOf(resource))
	}
	if len(undoing.Entries)+len(past.Entries) > 0 {
		own.Title = "Other changes"
	}
	return slices.DeleteFunc([]PlanSection{past, undoing, own},
		func(section PlanSection) bool { return len(section.Entries) == 0 })
}

// split parts a resource's change into what undoes drift and the rest. Either may be nil. A replacement is named
// where its cause is.
func split(resource planview.Resource) (undoing, rest *planview.Resource) {
	var undone, others, computed []planview.Attribute
	for _, a := range resource.Attributes {
		switch {
		case a.Undoes:
			undone = append(undone, a)
		case !a.ForcesReplacement && resource.Action == planview.ActionReplace && a.Member == "" &&
			(a.After.Kind == planview.KindUnknown || isEmpty(a)):
			computed = append(computed, a)
		default:
			others = append(others, a)
		}
	}
	switch {
	case resource.Undoes:
		return &resource, nil
	case len(undone) == 0:
		return nil, &resource
	}
	forces := func(a planview.Attribute) bool { return a.ForcesReplacement }
	driftReplaces := slices.ContainsFunc(undone, forces) && !slices.ContainsFunc(others, forces)
	hasOwnCause := len(others) > 0 || resource.OmittedAttributes > 0 || resource.MovedFrom != "" || resource.Imported ||
		resource.Action == planview.ActionReplace && !driftReplaces
	part := planview.Resource{Address: resource.Address, Action: planview.ActionUpdate}
	switch {
	case !hasOwnCause:
		return &resource, nil
	case driftReplaces:
		resource.Attributes, part.Attributes = append(undone, computed...), others
		return &resource, &part
	default:
		resource.Attributes, part.Attributes = append(others, computed...), undone
		return &part, &resource
	}
}

// WarningTitle says what a warning is.
func WarningTitle(warning planview.Warning) string {
	if warning.IsFailedCheck() {
		return "Failed check"
	}
	return "Warning: " + warning.Summary
}

// WarningPlaces names the first places of a warning, and counts the rest.
func WarningPlaces(warning planview.Warning) string {
	const named = 3
	shown := warning.Places[:min(len(warning.Places), named)]
	if more := warning.More + len(warning.Places) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", cmp.Or(strings.Join(shown, ", "), "one place"), more)
	}
	return strings.Join(shown, ", ")
}
