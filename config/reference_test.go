package config_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/magos-serverless/magos/test/support/testtools"
)

// describedElsewhere are Kubernetes' own types, and a Workspace's spec within another kind.
var describedElsewhere = []string{
	"affinity", "env", "envFrom", "imagePullSecrets", "resources", "tolerations", "volumeMounts", "volumes",
	"policySelector", "selector", "spec",
}

func rows(prefix string, object testtools.Schema) (table string) {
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
	schemas := testtools.Schemas(t)
	for _, kind := range []string{
		"Workspace", "Project", "VariableSet", "Rollout", "WorkspaceSet", "ClaimSource", "ProviderConfig",
		"Operation", "Freeze", "Notifier",
	} {
		page += "\n## " + kind + "\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n" +
			rows("", schemas[kind].Properties["spec"])
	}
	testtools.Generated(t, "docs/reference/fields.md", page)
}
