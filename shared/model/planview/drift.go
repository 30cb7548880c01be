package planview

import (
	"cmp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// engineRelevance names a value that some change of the plan may follow from.
type engineRelevance struct {
	Resource string `json:"resource"`
	Path     []any  `json:"attribute"`
}

// outside is what the refresh found changed in one resource since the last apply.
type outside struct {
	engineResource
	// relevant are the shapes that other changes may follow from. An empty one is the whole resource.
	relevant []string
}

func (p enginePlan) outsideByAddress() map[string]*outside {
	all := map[string]*outside{}
	for _, resource := range p.ResourceDrift {
		if resource.Deposed == "" {
			all[resource.Address] = &outside{engineResource: resource}
		}
	}
	for _, relevance := range p.Relevant {
		if found := all[relevance.Resource]; found != nil {
			var at place
			for _, step := range relevance.Path {
				at = at.child(step)
			}
			found.relevant = append(found.relevant, at.shape)
		}
	}
	return all
}

// transition is the same for the same change of the same leaf.
type transition struct{ shape, member, before, after string }

func (l leafChange) transition() transition {
	return transition{l.shape, l.member.value, l.before.spelling(), l.after.spelling()}
}

func (t transition) reversed() transition { return transition{t.shape, t.member, t.after, t.before} }

// scope keeps a member whole.
func (l leafChange) scope() string { return cmp.Or(l.member.shape, l.shape) }

// separate marks the planned leaves that only put back what was changed outside. It returns the other outside changes
// that bear on the plan. The rest is mostly what providers fill in after an apply, and the engines leave it out too.
func (o *outside) separate(planned []leafChange, change engineChange, paired pairedShapes) (others []Attribute) {
	hidden := mergeMarks(change.BeforeSensitive, change.AfterSensitive)
	found := slices.DeleteFunc(diff(place{hidden: hidden}, o.Change, paired), func(leaf leafChange) bool {
		return leaf.Member == "" && leaf.before.spelling() == leaf.after.spelling()
	})
	isUndone := map[transition]bool{}
	for _, leaf := range found {
		isUndone[leaf.transition()] = false
	}
	bearing := slices.Clone(o.relevant)
	for i, leaf := range planned {
		undone := leaf.transition().reversed()
		if _, planned[i].Undoes = isUndone[undone]; planned[i].Undoes {
			isUndone[undone] = true
		} else if leaf.After.Kind != KindUnknown || leaf.ForcesReplacement {
			bearing = append(bearing, leaf.scope())
		}
	}
	for _, leaf := range found {
		bears := slices.ContainsFunc(bearing, func(shape string) bool {
			return shape == "" || overlap(shape, leaf.scope())
		})
		if bears && !isUndone[leaf.transition()] {
			others = append(others, leaf.Attribute)
		}
	}
	return others
}

// addDrift sets a resource's outside changes apart from its planned ones.
func (p *Plan) addDrift(o *outside, resource *Resource, leaves []leafChange, change engineChange, paired pairedShapes) {
	switch action, _ := o.Change.action(); {
	case action == ActionDelete && resource.Action == ActionCreate:
		resource.Undoes = true
		p.drifted = append(p.drifted, resource.Address+" (deleted)")
	case action == ActionUpdate && resource.Action != ActionDelete && resource.Action != ActionForget:
		others := o.separate(leaves, change, paired)
		if len(others) > 0 {
			p.Drift = append(p.Drift, Resource{Address: resource.Address, Action: ActionUpdate, Attributes: others})
		}
		if len(others) > 0 || slices.ContainsFunc(leaves, func(leaf leafChange) bool { return leaf.Undoes }) {
			p.drifted = append(p.drifted, resource.Address)
		}
	}
}

// Drifted names the first resources of a freshly parsed plan that were changed outside the engine.
func (p *Plan) Drifted() []string { return p.drifted[:min(len(p.drifted), api.MaxDrifted)] }

// redactDrift hides all of an attribute that held or holds a secret. Its other value is likely to be one too, which
// no run was given.
func redactDrift(attributes []Attribute, redact func(string) string) {
	holdsSecret := map[string]bool{}
	for _, a := range attributes {
		if redact(a.Before.Text) != a.Before.Text || redact(a.After.Text) != a.After.Text {
			holdsSecret[WithoutIndexes(a.Path)] = true
		}
	}
	for i := range attributes {
		a := &attributes[i]
		for _, value := range []*Value{&a.Before, &a.After} {
			if value.Kind != "" && holdsSecret[WithoutIndexes(a.Path)] {
				*value = Value{Kind: KindSensitive}
			}
		}
	}
}
