package fingerprint

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Commit 73a7a14 wrote the file, which must never be edited. Its first line sets every field of every type, its
// second has every object with nothing in it, and the others lie between.
func TestFingerprintsOfFormat1StayAsTheyAre(t *testing.T) {
	content, err := os.ReadFile("testdata/format1.jsonl")
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	require.Len(t, lines, 8)
	for number, line := range lines {
		var stored struct {
			Workspace   api.WorkspaceSpec
			Provider    api.ProviderConfigSpec
			Output      api.Output
			Fingerprint string
		}
		require.NoError(t, json.Unmarshal([]byte(line), &stored))
		got := shorthash.Of(Encode(stored.Workspace), Encode(stored.Provider), Encode(stored.Output))
		assert.Equal(t, stored.Fingerprint, got, "line %d", number+1)
	}
}

// laterFile is api.File as a later release might declare it: in another order, with other tags and new fields.
type laterFile struct {
	Owner       *laterOwner `json:"owner"`
	Content     string      `json:"content"`
	Keep        *bool       `json:"keep"`
	Destination string      `json:"destination,omitempty"`
	Tags        []string    `json:"tags"`
	Paused      bool        `json:"paused"`
}

type laterOwner struct {
	User  string `json:"user"`
	Group string `json:"group"`
}

func TestOnlyWhatIsSetAndCountsChangesTheText(t *testing.T) {
	layouts[reflect.TypeFor[laterFile]()] = layouts[reflect.TypeFor[api.File]()] + " -paused"
	for name, test := range map[string]struct {
		later laterFile
		want  string
	}{
		"order, tags and unset fields do not": {
			laterFile{Content: "x", Destination: "a", Tags: []string{}},
			Encode(api.File{Destination: "a", Content: "x"}),
		},
		"nor does emptiness":           {laterFile{}, Encode(api.File{})},
		"nor a field that only gates":  {laterFile{Paused: true}, Encode(api.File{})},
		"a new field does when set":    {laterFile{Tags: []string{"t"}}, `{"destination":"","tags":["t"]}`},
		"even when it is set to false": {laterFile{Keep: new(false)}, `{"destination":"","keep":false}`},
		"a new type goes by name": {
			laterFile{Owner: &laterOwner{User: "u", Group: "g"}},
			`{"destination":"","owner":{"group":"g","user":"u"}}`,
		},
	} {
		assert.Equal(t, test.want, Encode(test.later), name)
	}
}
