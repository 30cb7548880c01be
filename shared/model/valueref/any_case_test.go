package valueref

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeywordsInAnyCase(t *testing.T) {
	for text, want := range map[string]string{
		"${{ TFWorkspace:Net:outputs.ID }}":             "${{ tfworkspace:Net:outputs.ID }}",
		"${{tfworkspace : Outputs.b : OUTPUTS.x}}":      "${{tfworkspace : Outputs.b : outputs.x}}",
		"A-${{ Secret:Outputs.Key }}-${{ROTATION:a.B}}": "A-${{ secret:Outputs.Key }}-${{rotation:a.B}}",
		"${{ Secret:broken":                             "${{ secret:broken",
		"$${{ Secret:a.b }}":                            "${{ Secret:a.b }}",
	} {
		assert.Equal(t, want, FromAnyCase(text))
	}
	for _, text := range []string{
		"${{  tfworkspace:Net:outputs.ID}}", "$${{ secret:a.b }}", "$${{ tfworkspace:a:Outputs.b }}",
		"${{ Secrets.TOKEN }}", "TFWorkspace:b:Outputs.x",
	} {
		assert.Equal(t, text, FromAnyCase(text))
	}
}

// A claim's values are in its Workspace's fingerprint, so those that were read rightly must not change.
func FuzzFromAnyCase(f *testing.F) {
	for _, text := range []string{"${{ Secret:a.b }}", "$$${{ TFWorkspace:${{ SECRET:", "${{ \u017fecret:a.b }}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		FromAnyCase(text)
		require.Equal(t, strings.ToLower(text), FromAnyCase(strings.ToLower(text)))
	})
}
