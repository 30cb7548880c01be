package statefile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/statefile"
)

func TestShowHidesWhatIsSensitive(t *testing.T) {
	path := func(name string) string { return `[[{"type": "get_attr", "value": "` + name + `"}]]` }
	for name, test := range map[string]struct{ version, attributes, marks, want string }{
		"a marked value": {"1.11.5", `{"id": "a", "pw": "x"}`, path("pw"), `{"id": "a", "pw": "?"}`},
		"its short copy": {"1.11.5", `{"pw": 12, "out": [12, 13]}`, path("pw"), `{"pw": "?", "out": ["?", 13]}`},
		"a typed one's copy": {
			"1.11.5", `{"in": {"value": "x", "type": "string"}, "out": {"value": "x", "type": "string"}}`, path("in"),
			`{"in": "?", "out": {"value": "?", "type": "string"}}`,
		},
		"an element": {
			"1.15.5", `{"list": ["a", "b"]}`,
			`[[{"value": "list"}, {"type": "index", "value": {"value": 1, "type": "number"}}]]`, `{"list": ["a", "?"]}`,
		},
		"a known secret":  {"1.11.5", `{"url": "db://known@h", "known": 1}`, `[]`, `{"url": "db://***@h", "***": 1}`},
		"an older engine": {"1.5.7", `{"id": "a", "pw": "x"}`, `[]`, `{"id": "?", "pw": "?"}`},
	} {
		state, err := statefile.Parse(fmt.Appendf(nil, `{"terraform_version": %q, "resources": [{
			"module": "module.db", "mode": "data", "type": "t", "name": "n",
			"instances": [{"index_key": "k", "attributes": %s, "sensitive_attributes": %s}]}]}`,
			test.version, test.attributes, test.marks))
		require.NoError(t, err)
		shown := state.Show(strings.NewReplacer("known", "***").Replace)
		require.Len(t, shown, 1)
		assert.Equal(t, `module.db.data.t.n["k"]`, shown[0].Address)
		text, _ := json.Marshal(shown[0].Attributes)
		assert.JSONEq(t, strings.ReplaceAll(test.want, "?", "(sensitive value)"), string(text), name)
	}
}
