package statefile

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"
)

// Schema names, by a resource's mode and type, the attributes and blocks that hold anything which its provider calls
// sensitive. All of a type that it lacks counts as sensitive.
type Schema map[string][]string

// Pulled is a state that a runner has read.
type Pulled struct {
	State  []byte
	Schema Schema
}

// SchemaOf keeps what masking needs of the providers' schemas.
func SchemaOf(providers *tfjson.ProviderSchemas) Schema {
	schema := Schema{}
	for _, provider := range providers.Schemas {
		for mode, types := range map[string]map[string]*tfjson.Schema{
			"managed": provider.ResourceSchemas, "data": provider.DataSourceSchemas,
		} {
			for name, one := range types {
				schema[mode+" "+name] = append(schema[mode+" "+name], sensitiveIn(one.Block)...)
			}
		}
	}
	return schema
}

func sensitiveIn(block *tfjson.SchemaBlock) (names []string) {
	if block == nil {
		return nil
	}
	for name, attribute := range block.Attributes {
		nested := cmp.Or(attribute.AttributeNestedType, &tfjson.SchemaNestedAttributeType{})
		if attribute.Sensitive || len(sensitiveIn(&tfjson.SchemaBlock{Attributes: nested.Attributes})) > 0 {
			names = append(names, name)
		}
	}
	for name, nested := range block.NestedBlocks {
		if len(sensitiveIn(nested.Block)) > 0 {
			names = append(names, name)
		}
	}
	return names
}
