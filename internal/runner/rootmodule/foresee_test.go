package rootmodule_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestABackendsSettingsAreKnownBeforeInit(t *testing.T) {
	block := func(text string) string { return "terraform {\n" + text + "\n}\n" }
	azure := block("backend \"azurerm\" {\n container_name = \"states\"\n key = \"own\"\n}")
	for name, test := range map[string]struct {
		content     files
		backend     rootmodule.Backend
		given       []string
		want, asked string
	}{
		"a block": {content: files{"app/main.tf": azure}, want: `{"container_name": "states", "key": "own"}`},
		"flags, and then the runner's files": {
			content: files{"app/main.tf": azure, "a.hcl": `key = "flag"`, "b.hcl": `key = "last"`},
			given:   []string{"container_name=a=b", "../a.hcl"}, backend: rootmodule.Backend{SettingsFile: "../b.hcl"},
			want: `{"container_name": "a=b", "key": "last"}`,
		},
		"an override in JSON replaces the block": {
			content: files{
				"app/main.tf": azure, "app/override.tf.json": `{"terraform": {"backend": {"azurerm": {"key": "new"}}}}`,
			},
			want: `{"key": "new"}`,
		},
		"a nested block": {
			content: files{"app/main.tf": block("cloud {\n workspaces {\n tags = [\"b\", \"a\"]\n}\n}")},
			want:    `{"workspaces": {"tags": ["a", "b"]}}`,
		},
		"the engine evaluates the place, and no credential": {
			content: files{"app/main.tf": block("backend \"azurerm\" {\n key = var.key\n sas_token = var.token\n}")},
			backend: rootmodule.Backend{Type: "azurerm"}, want: `{"key": "evaluated"}`, asked: "{\nkey = var.key\n}",
		},
	} {
		module := open(t, api.EngineOpenTofu, test.content)
		settings, err := module.ForeseeSettings(test.backend, test.given, func(string) ([]byte, error) {
			assert.Contains(t, read(t, module, "zz_magos_place.tf"), test.asked, name)
			return []byte(`{"key": "evaluated"}`), nil
		})
		require.NoError(t, err, name)
		found, err := json.Marshal(settings)
		require.NoError(t, err)
		assert.JSONEq(t, test.want, string(found), name)
		assert.NoFileExists(t, module.Path("zz_magos_place.tf"))
	}
}
