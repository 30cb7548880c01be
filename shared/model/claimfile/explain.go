package claimfile

import (
	"encoding/json"

	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

func (m member) origins(stateKey string) []rendering.Origin {
	overridden := map[string]bool{}
	from := "claim"
	if m.overrides != nil {
		from = "parent"
		m.overrides.Leaves("", func(path string, _ *yamltree.Node) { overridden[path] = true })
	}
	var origins []rendering.Origin
	m.settings.Without("name").Leaves("", func(path string, leaf *yamltree.Node) {
		value, _ := json.Marshal(leaf.Plain(yamltree.AsWritten)) // Nodes hold only JSON's types.
		origin := rendering.Origin{Path: path, Value: string(value), From: from, At: leaf.At}
		if overridden[path] {
			origin.From = "override"
		}
		origins = append(origins, origin)
	})
	if m.settings.Get("policy") == nil {
		origins = append(origins,
			rendering.Origin{Path: "policy", Value: `"` + string(defaultPolicy) + `"`, From: "default", At: m.at})
	}
	if m.settings.Get("tfStateKey") == nil {
		origins = append(origins,
			rendering.Origin{Path: "tfStateKey", Value: `"` + stateKey + `"`, From: "derived", At: m.at})
	}
	return origins
}
