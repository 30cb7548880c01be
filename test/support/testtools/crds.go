package testtools

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// Schema describes an object or one of its fields.
type Schema struct {
	Type, Description string
	Default           any
	Enum              []any
	Required          []string
	Properties        map[string]Schema
	Items             *Schema
}

// Schemas reads the product's CRDs, by kind.
func Schemas(t testing.TB) map[string]Schema {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(Root(t), "config", "crd", "magosproject.io_*.yaml"))
	require.NoError(t, err)
	schemas := map[string]Schema{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema Schema }
				}
			}
		}
		require.NoError(t, yaml.Unmarshal(content, &crd))
		schemas[crd.Spec.Names.Kind] = crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	}
	return schemas
}
