package rootmodule_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestOnlyATypeThatIsLeftOpenIsOverridden(t *testing.T) {
	for _, test := range []struct{ declared, shape, value, want, refused string }{
		{declared: "any", shape: "Ss", value: `["a"]`, want: "set(string)"},
		{declared: "any", shape: "?", value: `["a"]`},
		{declared: "list(string)", shape: "Ss", value: `["a"]`},
		{declared: "list(any)", shape: "Ss", value: `["a"]`},
		{declared: "list", shape: "Ss", value: `["a"]`},
		{declared: "map(any)", shape: "Ss", value: `["a"]`},
		{declared: "map(any)", shape: "{Sn}", value: `{"a": [1]}`, want: "map(set(number))"},
		{declared: "any", shape: "[Lb?]", value: `[[true], null]`, want: "tuple([list(bool), any])"},
		{declared: "any", shape: "S{s}", value: `[{"a-b": "c"}]`, want: "set(object({a-b = string}))"},
		{declared: "any", shape: "{SsSs}", value: `{"1": [], "a b": []}`, want: "map(set(string))"},
		{declared: "any", shape: "{Lsn}", value: `{"1": [], "a b": 1}`, want: "any"},
		{declared: "any", shape: "{Ssn}", value: `{"1": [], "a b": 1}`, refused: "declare the variable's type"},
		{declared: "any", shape: "Ss", value: `{"a": 1}`, refused: "changed just as the run started"},
	} {
		module := open(t, api.EngineOpenTofu, files{"app/main.tf": `variable "it" { type = ` + test.declared + ` }`})
		declared, err := module.Declarations()
		require.NoError(t, err)
		values := rootmodule.Values{JSON: map[string]json.RawMessage{"it": []byte(test.value)}}
		if err = values.KeepType("it", test.shape, declared.Variables["it"]); test.refused != "" {
			assert.ErrorContains(t, err, test.refused)
			continue
		}
		require.NoError(t, err)
		require.NoError(t, module.SetValues(values, false))
		override, _ := os.ReadFile(module.Path("zz_magos_types_override.tf"))
		if test.want == "" {
			assert.Empty(t, string(override), "%+v", test)
		} else {
			assert.Contains(t, string(override), "type = "+test.want+"\n")
		}
	}
}
