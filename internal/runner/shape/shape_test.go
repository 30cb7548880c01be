package shape

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func TestAValueGetsItsTypeBack(t *testing.T) {
	for _, test := range []struct{ kind, value, shape, back string }{
		{kind: `"string"`, value: `"[a"`},
		{kind: `["tuple",["number","bool"]]`, value: `[1,true]`, shape: "?"},
		{kind: `["set","string"]`, value: `["a","b"]`, shape: "Ss"},
		{kind: `["set","string"]`, value: `[]`, shape: "Ss"},
		{kind: `["map",["list","number"]]`, value: `{"a":[1],"b":null,"c":[]}`, shape: "MLn"},
		{kind: `["tuple",[["set","bool"],["tuple",[]],"dynamic"]]`, value: `[[true],[],null]`, shape: "[Sb[]?]"},
		{
			kind:  `["list",["object",{"a":["object",{"secret key":["set","string"]}],"b":"string"}]]`,
			value: `[{"a":null,"b":null},{"b":"x","a":{"secret key":["y"]}}]`, shape: "L{{Ss}s}",
		},
		{kind: `["set",["object",{"a":"string"}]]`, value: `[]`, shape: "S{s}", back: `["set","dynamic"]`},
	} {
		require.Equal(t, test.shape, Of([]byte(test.kind)))
		typed, err := Read(test.shape, []byte(test.value))
		require.NoError(t, err, test.kind)
		back, err := ctyjson.MarshalType(typed.Type())
		require.NoError(t, err)
		if test.back == "" {
			test.back = test.kind
		}
		assert.JSONEq(t, test.back, string(back))
	}
}

func TestAShapeThatDoesNotFitIsAnError(t *testing.T) {
	for shape, value := range map[string]string{
		"Ss": `[1]`, "Ms": `["a"]`, "{Ss}": `{"a":[],"b":[]}`, "{Sss}": `{"a":[]}`, "[Ss]": `[[],[]]`, "S": `[]`,
		"[Ss": `[[]]`, "Ls]": `[]`, "Lx": `[[]]`, "L?": `[1,"a",[]]`,
	} {
		_, err := Read(shape, []byte(value))
		assert.ErrorIs(t, err, ErrMismatch, shape)
	}
}
