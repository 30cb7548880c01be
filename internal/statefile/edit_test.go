package statefile

import (
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/planview"
)

func stateWith(t *testing.T, schema Schema, resources ...string) *State {
	var all []string
	for _, resource := range resources {
		name, attributes, _ := strings.Cut(resource, " ")
		all = append(all, fmt.Sprintf(
			`{"mode": "managed", "type": "db", "name": %q, "instances": [{"attributes": %s}]}`,
			name, attributes))
	}
	state, err := Version4(fmt.Appendf(nil,
		`{"version": 4, "terraform_version": "1.11.4", "lineage": "l", "resources": [%s]}`,
		strings.Join(all, ",")))
	require.NoError(t, err)
	state.Schema = schema
	return state
}

func TestAnEditReadsAsAPlanWithoutWhatASchemaCallsSensitive(t *testing.T) {
	known := SchemaOf(&tfjson.ProviderSchemas{Schemas: map[string]*tfjson.ProviderSchema{"p": {
		ResourceSchemas: map[string]*tfjson.Schema{"db": {Block: &tfjson.SchemaBlock{
			NestedBlocks: map[string]*tfjson.SchemaBlockType{"login": {Block: &tfjson.SchemaBlock{
				Attributes: map[string]*tfjson.SchemaAttribute{"password": {Sensitive: true}},
			}}},
		}}},
	}}})
	for _, schema := range []Schema{known, {}} {
		before := stateWith(t, schema, `kept {"size": "small", "login": [{"password": "old-marker"}]}`, `old {"id": 1}`,
			`gone {"id": 2}`)
		after := stateWith(t, schema, `kept {"size": "large", "login": [{"password": "new-marker"}]}`, `new {"id": 1}`,
			`come {"id": 3}`)
		planJSON, err := AsPlan(before, after)
		require.NoError(t, err)
		plan, err := planview.Parse(planJSON)
		require.NoError(t, err)
		changes := plan.Changes()
		assert.Equal(t, []string{"forget db.gone", "update db.kept", "import db.come", "move db.new from db.old"},
			changes)
		shown := fmt.Sprint(plan.Resources, after.Show(func(text string) string { return text }))
		assert.NotContains(t, shown, "marker")
		assert.Equal(t, len(schema) > 0, strings.Contains(shown, "large"))
	}
}
