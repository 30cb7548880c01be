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

// transition is the same for a change from outside and the planned one that puts it back. The present value is a side
// of both, so its indexes say which member is meant, wherever the plan moves that.
type transition struct{ shape, indexes, member, applied, present string }

func (l leafChange) made() transition {
	return transition{l.shape, l.is, l.member.value, l.before.spelling(), l.after.spelling()}
}

func (l leafChange) undone() transition {
	return transition{l.shape, l.was, l.member.value, l.after.spelling(), l.before.spelling()}
}

// scope keeps a member whole.
func (l leafChange) scope() string { return cmp.Or(l.member.shape, l.shape) }

// separate marks the planned leaves that only put back what was changed outside. It returns the other outside changes
// that bear on the plan. The rest is mostly what providers fill in after an apply, and the engines leave it out too.
func (o *outside) separate(planned []leafChange, change engineChange, paired pairedShapes) (others []Attribute) {
	hidden := mergeMarks(change.BeforeSensitive, change.AfterSensitive)
	found := slices.DeleteFunc(diff(place{hidden: hidden}, o.Change, paired), func(leaf leafChange) bool {
		return leaf.Member == "" && leaf.before.spelling() == leaf.after.spelling()
	})
	// A list may have equal members, and each is put back only once.
	standing := map[transition]int{}
	for _, leaf := range found {
		standing[leaf.made()]++
	}
	bearing := slices.Clone(o.relevant)
	for i, leaf := range planned {
		if undone := leaf.undone(); standing[undone] > 0 {
			planned[i].Undoes = true
			standing[undone]--
		} else if leaf.After.Kind != KindUnknown || leaf.ForcesReplacement {
			bearing = append(bearing, leaf.scope())
		}
	}
	for _, leaf := range found {
		bears := slices.ContainsFunc(bearing, func(shape string) bool {
			return shape == "" || overlap(shape, leaf.scope())
		})
		if made := leaf.made(); bears && standing[made] > 0 {
			standing[made]--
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
