package planview

import "strings"

// Superseded returns the earlier values of whatever now holds a secret, which is any text that redact changes.
// After a rotation they are secrets too, though the run was never given them and the module may not have marked them.
func (p *Plan) Superseded(redact func(string) string) []string {
	var earlier []string
	note := func(before, after Value) {
		if before.Kind != KindString || after.Kind != KindString {
			return
		}
		masked := redact(after.Text)
		if masked == after.Text || redact(before.Text) != before.Text &&
			between(before.Text, redact(before.Text)) == between(after.Text, masked) {
			return
		}
		// Engines print long strings in pieces, so take the secret without the text around it where that has stayed the
		// same.
		prefix, suffix := around(after.Text, masked)
		if secret := strings.TrimSuffix(strings.TrimPrefix(before.Text, prefix), suffix); secret != "" {
			earlier = append(earlier, secret)
		}
	}
	for _, resource := range p.Resources {
		for _, attribute := range resource.Attributes {
			note(attribute.Before, attribute.After)
		}
	}
	for _, output := range p.Outputs {
		note(output.Before, output.After)
	}
	return earlier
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
