package planview

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Superseded returns the earlier values of whatever now holds a secret, which is any text that redact changes.
// After a rotation they are secrets too, though the run was never given them and the module may not have marked them.
func (p *Plan) Superseded(redact func(string) string) []string {
	search := successions{redact: redact, masked: map[string]string{}}
	for _, change := range p.compared {
		before, after := change.sides()
		search.compare(lineage{}, before, after)
	}
	return slices.Compact(slices.Sorted(slices.Values(search.earlier)))
}

// successions looks for the predecessors of secrets. It does not go by the pairs that are shown, since a member of a
// set has no other half there.
type successions struct {
	redact  func(string) string
	masked  map[string]string
	earlier []string
}

// lineage is what the keys that lead to two values say of the earlier one.
type lineage struct{ isRenamed, isCredential bool }

func (l lineage) under(was, is string) lineage {
	return lineage{l.isRenamed || was != is, l.isCredential || SuggestsCredential(was)}
}

// entry is a value with its key in a map, or with the name that it gives itself as a member of a list.
type entry struct {
	side
	key string
}

func entriesOf(members []side) (entries []entry) {
	for _, member := range members {
		name, _ := at(member.value, "name").(string)
		key, _ := at(member.value, "key").(string)
		entries = append(entries, entry{member, cmp.Or(name, key)})
	}
	return entries
}

func (s *successions) mask(text string) string {
	masked, isKnown := s.masked[text]
	if !isKnown {
		masked = s.redact(text)
		s.masked[text] = masked
	}
	return masked
}

func (s *successions) lacksSecret(value entry) bool {
	holds := false
	value.eachString(false, func(text string, _ bool) { holds = holds || s.mask(text) != text })
	return !holds
}

func (s *successions) compare(from lineage, before, after side) {
	if before.value == nil || before.sensitive == true || after.sensitive == true {
		return
	}
	switch is := after.value.(type) {
	case string:
		was, isText := before.value.(string)
		// A setting that goes while a secret comes would be masked for good.
		isSetting := from.isRenamed && !from.isCredential && looksLikeSetting(was)
		if isText && was != is && !isSetting {
			s.compareTexts(from, was, is)
		}
	case map[string]any:
		var removed, added []entry
		for _, step := range steps(before.value, is) {
			key, _ := step.(string)
			switch was, is := before.child(step), after.child(step); {
			case was.value == nil:
				added = append(added, entry{is, key})
			case is.value == nil && is.unknown != true:
				removed = append(removed, entry{was, key})
			default:
				s.compare(from.under(key, key), was, is)
			}
		}
		s.compareAll(from, removed, added)
	case []any:
		s.compareMembers(from, before.members(), after.members())
	}
}

func (s *successions) compareMembers(from lineage, was, is []side) {
	was = alignSet(was, is)
	equal := matchEqual(was, is)
	removed, added := unmatched(was, is, equal)
	s.compareAll(from, entriesOf(removed), entriesOf(added))
	if len(is) >= len(was) {
		return
	}
	// A rotation may end by dropping the old secret from before the new.
	for i, same := range equal {
		if same.was == 0 || i > 0 && equal[i-1].was == same.was-1 {
			continue
		}
		if text, _ := was[same.was-1].value.(string); len(text) >= shortestCopy {
			s.compare(from, was[same.was-1], is[same.is])
		}
	}
}

// compareAll takes the removed values that are most like an added secret for its predecessors.
func (s *successions) compareAll(from lineage, removed, added []entry) {
	if len(removed) == 0 {
		return
	}
	added = slices.DeleteFunc(added, s.lacksSecret)
	pair := func(was, is entry) { s.compare(from.under(was.key, is.key), was.side, is.side) }
	if len(removed)*len(added) > maxPairings {
		// Without a search, each one is taken for a predecessor: of its namesake, or else in order.
		named := map[string]entry{}
		for _, successor := range added {
			named[successor.key] = successor
		}
		for i, candidate := range removed {
			successor, isNamed := named[candidate.key]
			if !isNamed || candidate.key == "" {
				successor = added[i%len(added)]
			}
			pair(candidate, successor)
		}
		return
	}
	for _, successor := range added {
		scores := make([]int, len(removed))
		for i, candidate := range removed {
			scores[i] = s.likeness(candidate.side, successor.side)
		}
		best := slices.Max(scores)
		for i, candidate := range removed {
			if scores[i] == best {
				pair(candidate, successor)
			}
		}
	}
}

// likeness is highest for a text that differs only in its secret, and then for one that has the same secret.
func (s *successions) likeness(candidate, successor side) int {
	is, isText := successor.value.(string)
	was, wasText := candidate.value.(string)
	if !isText || !wasText {
		return likeness(candidate, successor)
	}
	switch prefix, suffix := around(is, s.mask(is)); {
	case strings.HasPrefix(was, prefix) && strings.HasSuffix(was, suffix):
		return 3
	case s.haveSameSecret(was, is):
		return 2
	default:
		return 1
	}
}

func (s *successions) haveSameSecret(was, is string) bool {
	return s.mask(was) != was && between(was, s.mask(was)) == between(is, s.mask(is))
}

func (s *successions) compareTexts(from lineage, was, is string) {
	masked := s.mask(is)
	if masked == is || s.haveSameSecret(was, is) {
		return
	}
	// Of a document that only holds a secret, the other members are none.
	if before, after := document(was), document(is); before != nil && after != nil && document(masked) != nil {
		found := len(s.earlier)
		s.compare(from, side{value: before}, side{value: after})
		if len(s.earlier) > found || keepsShape(before, after) {
			return
		}
	}
	// Engines print long strings in pieces, so take the secret without the text around it where that has stayed the
	// same.
	prefix, suffix := around(is, masked)
	if secret := strings.TrimSuffix(strings.TrimPrefix(was, prefix), suffix); secret != "" {
		s.earlier = append(s.earlier, secret)
	}
}

// keepsShape reports a document that still has a string wherever it had one, so that none can have moved unseen.
func keepsShape(before, after any) bool {
	shapes := map[string]bool{}
	eachShape(place{}, after, func(shape string) { shapes[shape] = true })
	keeps := true
	eachShape(place{}, before, func(shape string) { keeps = keeps && shapes[shape] })
	return keeps
}

func eachShape(p place, value any, visit func(shape string)) {
	if _, isText := value.(string); isText {
		visit(p.shape)
	}
	for _, step := range steps(value) {
		eachShape(p.child(step), at(value, step), visit)
	}
}

// document decodes a JSON object or list, and is nil for any other text.
func document(text string) (value any) {
	if json.Unmarshal([]byte(text), &value) != nil || len(steps(value)) == 0 {
		return nil
	}
	return value
}

// around returns what lies before the first secret of a text and after its last.
func around(text, masked string) (prefix, suffix string) {
	limit, start, end := min(len(text), len(masked)), 0, 0
	for start < limit && text[start] == masked[start] {
		start++
	}
	for start+end < limit && text[len(text)-1-end] == masked[len(masked)-1-end] {
		end++
	}
	return text[:start], text[len(text)-end:]
}

func between(text, masked string) string {
	prefix, suffix := around(text, masked)
	return text[len(prefix) : len(text)-len(suffix)]
}
