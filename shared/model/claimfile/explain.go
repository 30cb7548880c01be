package claimfile

import "encoding/json"

// Origin says where one merged value came from.
type Origin struct {
	// Path is from providers.terraform, such as values.tags.team.
	Path string
	// Value is JSON.
	Value string
	// From is claim, parent, override, default or derived.
	From string
	At   Position
}

func (m member) origins(stateKey string) []Origin {
	overridden := map[string]bool{}
	from := "claim"
	if m.overrides != nil {
		from = "parent"
		m.overrides.leaves("", func(path string, _ *node) { overridden[path] = true })
	}
	var origins []Origin
	m.settings.without("name").leaves("", func(path string, leaf *node) {
		value, _ := json.Marshal(leaf.plain(asWritten)) // Nodes hold only JSON's types.
		origin := Origin{path, string(value), from, leaf.at}
		if overridden[path] {
			origin.From = "override"
		}
		origins = append(origins, origin)
	})
	if m.settings.get("policy") == nil {
		origins = append(origins, Origin{"policy", `"` + string(defaultPolicy) + `"`, "default", m.at})
	}
	if m.settings.get("tfStateKey") == nil {
		origins = append(origins, Origin{"tfStateKey", `"` + stateKey + `"`, "derived", m.at})
	}
	return origins
}
