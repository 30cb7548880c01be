package config_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/test/testtools"
)

type schema struct {
	Type, Description string
	Default           any
	Enum              []any
	Required          []string
	Properties        map[string]schema
	Items             *schema
}

// describedElsewhere are Kubernetes' own types, and a Workspace's spec within another kind.
var describedElsewhere = []string{
	"affinity", "env", "envFrom", "imagePullSecrets", "resources", "tolerations", "volumeMounts", "volumes",
	"policySelector", "selector", "spec",
}

func rows(prefix string, object schema) (table string) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field, note := object.Properties[name], ""
		if field.Default != nil {
			note = fmt.Sprintf("`%v`", field.Default)
		} else if slices.Contains(object.Required, name) {
			note = "required"
		}
		path, meaning := prefix+name, strings.Join(strings.Fields(field.Description), " ")
		if field.Items != nil {
			path, field = path+"[]", *field.Items
		}
		if field.Enum != nil {
			meaning += fmt.Sprintf(" One of %q.", field.Enum)
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", path, field.Type, note, testtools.TableCell(meaning))
		if !slices.Contains(describedElsewhere, name) {
			table += rows(path+".", field)
		}
	}
	return table
}

func TestTheFieldReferenceIsCurrent(t *testing.T) {
	page := "# Fields\n\n<!-- Written by `make generate`. -->\n\nThe `spec` of each kind that you write. " +
		"`kubectl explain` also has the statuses, and Kubernetes' own types.\n"
	for _, resource := range []string{
		"workspaces", "projects", "variablesets", "rollouts", "workspacesets", "claimsources", "providerconfigs",
		"operations", "freezes", "notifiers",
	} {
		content, err := os.ReadFile("crd/magosproject.io_" + resource + ".yaml")
		require.NoError(t, err)
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema schema }
				}
			}
		}
		require.NoError(t, yaml.Unmarshal(content, &crd))
		page += "\n## " + crd.Spec.Names.Kind + "\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n" +
			rows("", crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
	}
	testtools.Generated(t, "docs/reference/fields.md", page)
}
