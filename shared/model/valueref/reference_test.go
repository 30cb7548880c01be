package valueref

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func document(text string) []byte {
	encoded, _ := json.Marshal(map[string]string{"v": text})
	return encoded
}

func TestFind(t *testing.T) {
	for _, test := range []struct {
		name, values string
		want         []Reference
	}{
		{"no values hold no reference", ``, nil},
		{
			"an output is found without spaces", `{"v":"${{tfworkspace:net:outputs.vpc_id}}"}`,
			[]Reference{{KindOutput, "net", "vpc_id"}},
		},
		{
			"a Workspace's name may hold dots", `{"v":"${{ tfworkspace:a.b:outputs.id }}"}`,
			[]Reference{{KindOutput, "a.b", "id"}},
		},
		{
			"a Secret's name ends at the first dot", `{"v":"${{ secret:web.tls.crt }}"}`,
			[]Reference{{KindSecret, "web", "tls.crt"}},
		},
		{"nested ones come sorted and once each",
			`{"a":[{"b":"${{ secret:z.k }} ${{ secret:y.k }}"}],"c":"${{ secret:z.k }}"}`,
			[]Reference{{KindSecret, "y", "k"}, {KindSecret, "z", "k"}}},
		{"keys are text", `{"${{ secret:a.b }}":1}`, nil},
		{"other templates are text", `{"v":"${{ secrets.TOKEN }} ${var.x}"}`, nil},
		{"an escaped one is text, even if malformed", `{"v":"$${{ secret:a.b }} $${{ secret: }}"}`, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			found, err := Find([]byte(test.values))
			require.NoError(t, err)
			assert.Equal(t, test.want, found)
		})
	}
}

func TestAMalformedReferenceIsRefusedWithTheRightForms(t *testing.T) {
	for _, text := range []string{
		"${{ secret:a }}", "${{ secret:_a.b }}", "${{ secret:a.b", "${{ secret:a.b }", "${{ secret:a b.c }}",
		"${{ secret:../a.b }}",
		"${{ tfworkspace:net:id }}", "${{ tfworkspace:net:outputs. }}", "${{ secret:${{ secret:a.b }}.c }}",
		"${{ secret:a." + strings.Repeat("k", 254) + " }}",
	} {
		_, err := Find(document(text))
		assert.ErrorContains(t, err, "${{ secret:NAME.KEY }}", text)
	}
}

func TestLimits(t *testing.T) {
	var text strings.Builder
	for i := range MaxReferences {
		fmt.Fprintf(&text, "${{ secret:s.k%d }}${{ secret:s.k0 }}", i)
	}
	found, err := Find(document(text.String()))
	require.NoError(t, err)
	assert.Len(t, found, MaxReferences)

	_, err = Find(document(text.String() + "${{ secret:one.more }}"))
	assert.ErrorContains(t, err, "more than 256")
	_, err = Find([]byte(strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001)))
	assert.ErrorContains(t, err, "max depth")
}

func TestSubstitute(t *testing.T) {
	known := map[string]string{
		"text": `"a \"b\"\n"`, "list": `[1,"x"]`, "null": `null`, "sly": `"${{ secret:s.text }}"`,
	}
	lookup := func(ref Reference) (json.RawMessage, error) { return json.RawMessage(known[ref.Key]), nil }
	for _, test := range []struct{ name, values, want string }{
		{"a whole string takes the value's type", `{"v":"${{ secret:s.list }}"}`, `{"v":[1,"x"]}`},
		{"a string goes into a longer one as it is", `{"v":"-${{ secret:s.text }}-"}`, `{"v":"-a \"b\"\n-"}`},
		{
			"other values go into a longer one as JSON", `{"v":"${{ secret:s.list }}${{ secret:s.null }}"}`,
			`{"v":"[1,\"x\"]null"}`,
		},
		{
			"what is inserted is not searched", `["${{ secret:s.sly }}","-${{ secret:s.sly }}"]`,
			`["${{ secret:s.text }}","-${{ secret:s.text }}"]`,
		},
		{"an escape loses one dollar", `["$${{ secret:s.text }}","$$5"]`, `["${{ secret:s.text }}","$$5"]`},
		{"numbers keep every digit", `[12345678901234567890,1.10]`, `[12345678901234567890,1.10]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Substitute([]byte(test.values), lookup)
			require.NoError(t, err)
			assert.Equal(t, test.want, string(got))
		})
	}
}

func TestSubstitutePassesOnAFailedLookUp(t *testing.T) {
	missing := errors.New("missing")
	_, err := Substitute(document("${{ secret:a.b }}"),
		func(Reference) (json.RawMessage, error) { return nil, missing })
	assert.ErrorIs(t, err, missing)
}

// The functions use Find to choose what a pod may read, and the runner then uses Substitute. The two must agree.
func FuzzSubstitute(f *testing.F) {
	for _, text := range []string{
		"${{ secret:a.b }}", "x${{tfworkspace:n:outputs.k}}$${{ secret:a.b }}", "${{ secret:a", "$$${{ secret:{",
	} {
		f.Add(text)
		f.Add(string(document(text)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, values := range [][]byte{[]byte(text), document(text)} {
			found, err := Find(values)
			if err != nil || len(values) == 0 {
				continue
			}
			asked := map[Reference]bool{}
			result, err := Substitute(values, func(ref Reference) (json.RawMessage, error) {
				asked[ref] = true
				return json.RawMessage(`"${{ secret:never.asked"`), nil
			})
			require.NoError(t, err)
			require.True(t, json.Valid(result))
			require.Len(t, asked, len(found))
			for _, ref := range found {
				require.True(t, asked[ref])
				again, err := Find(document("${{ " + ref.String() + " }}"))
				require.NoError(t, err)
				require.Equal(t, []Reference{ref}, again)
			}
		}
	})
}

func FuzzEscape(f *testing.F) {
	for _, text := range []string{
		"${{ secret:a.b }}", "x${{tfworkspace:n:outputs.k}}$${{ secret:a.b }}", "${{ secret:a", "$$${{ secret:{",
		"${{ secret:${{ secret:a.b }}.c }}", "${{ secrets.TOKEN }} $$5",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Substitute(document(Escape(text)),
			func(ref Reference) (json.RawMessage, error) { return nil, fmt.Errorf("%s was looked up", ref) })
		require.NoError(t, err)
		require.JSONEq(t, string(document(text)), string(got))
	})
}
