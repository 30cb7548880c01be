package planview

import (
	"encoding/json"
	"slices"
	"strings"
)

// Superseded returns the earlier values of whatever now holds a secret, which is any text that redact changes.
// After a rotation they are secrets too, though the run was never given them and the module may not have marked them.
func (p *Plan) Superseded(redact func(string) string) []string {
	search := successions{redact: redact}
	for _, change := range p.compared {
		search.compare(change.sides())
	}
	return search.earlier
}

// successions looks for the predecessors of secrets. It does not go by the pairs that are shown, since a member of a
// set has no other half there.
type successions struct {
	redact  func(string) string
	earlier []string
}

func (s *successions) holdsSecret(value side) (holds bool) {
	value.eachString(false, func(text string, _ bool) { holds = holds || s.redact(text) != text })
	return holds
}

func (s *successions) compare(before, after side) {
	if before.value == nil || before.sensitive == true || after.sensitive == true {
		return
	}
	switch is := after.value.(type) {
	case string:
		if was, ok := before.value.(string); ok && was != is {
			s.compareTexts(was, is)
		}
	case map[string]any:
		var removed, added []side
		for _, key := range steps(before.value, is) {
			switch was, is := before.child(key), after.child(key); {
			case was.value == nil:
				added = append(added, is)
			case is.value == nil && is.unknown != true:
				removed = append(removed, was)
			default:
				s.compare(was, is)
			}
		}
		s.compareAll(removed, added)
	case []any:
		s.compareMembers(before.members(), after.members())
	}
}

func (s *successions) compareMembers(was, is []side) {
	equal := matchEqual(was, is)
	s.compareAll(unmatched(was, is, equal))
	if len(is) >= len(was) {
		return
	}
	// A rotation may end by dropping the old secret from before the new.
	for i, same := range equal {
		if same.was == 0 || i > 0 && equal[i-1].was == same.was-1 {
			continue
		}
		if text, _ := was[same.was-1].value.(string); len(text) >= shortestCopy {
			s.compare(was[same.was-1], is[same.is])
		}
	}
}

// compareAll takes the removed values that are most like an added one for its predecessors.
func (s *successions) compareAll(removed, added []side) {
	for _, successor := range added {
		if len(removed) == 0 || !s.holdsSecret(successor) {
			continue
		}
		scores := make([]int, len(removed))
		for i, candidate := range removed {
			scores[i] = s.likeness(candidate, successor)
		}
		best := slices.Max(scores)
		for i, candidate := range removed {
			if scores[i] == best {
				s.compare(candidate, successor)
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
	switch prefix, suffix := around(is, s.redact(is)); {
	case strings.HasPrefix(was, prefix) && strings.HasSuffix(was, suffix):
		return 3
	case s.haveSameSecret(was, is):
		return 2
	default:
		return 1
	}
}

func (s *successions) haveSameSecret(was, is string) bool {
	return s.redact(was) != was && between(was, s.redact(was)) == between(is, s.redact(is))
}

func (s *successions) compareTexts(was, is string) {
	masked := s.redact(is)
	if masked == is || s.haveSameSecret(was, is) {
		return
	}
	// Of a document that only holds a secret, the other members are none.
	if before, after := document(was), document(is); before != nil && after != nil && document(masked) != nil {
		found := len(s.earlier)
		if s.compare(side{value: before}, side{value: after}); len(s.earlier) > found || keepsShape(before, after) {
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
