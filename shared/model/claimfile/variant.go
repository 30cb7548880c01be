package claimfile

import (
	"slices"

	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// conventionalVariantName is the length that a variant's name should keep to.
const conventionalVariantName = 10

// member is a parent or one of its variants, with its settings merged.
type member struct {
	logicalName string
	at          yamltree.Position
	settings    *yamltree.Node

	// These are set for a variant.
	variantName, parentName string
	overrides               *yamltree.Node
}

func (c *claim) variantsOf(parent member, list *yamltree.Node) []member {
	var variants []member
	for _, entry := range c.entries(list, "variants", MaxVariants) {
		name := c.nameIn(entry, "a variant")
		if len(name) > conventionalVariantName {
			c.warnf(entry.Get("name").At, "the variant name %q is longer than %d characters", name,
				conventionalVariantName)
		}
		overrides := c.readOverrides(entry)
		if name == "" || overrides == nil {
			continue
		}
		variants = append(variants, member{
			logicalName: parent.logicalName + "-" + name, at: entry.Get("name").At,
			settings:    yamltree.Merge(inherited(parent.settings, overrides), overrides),
			variantName: name, parentName: parent.logicalName, overrides: overrides,
		})
	}
	return variants
}

// readOverrides returns the fields that may be overridden, or nil when there is no map of them.
func (c *claim) readOverrides(entry *yamltree.Node) *yamltree.Node {
	for _, key := range entry.Without("name", "overrides").Keys() {
		switch at := entry.Fields[key].At; {
		case c.refuseParentsField(key, at):
		case slices.Contains(overridable, key):
			c.errorf(at, "%s belongs under the variant's overrides: indent it", key)
		default:
			c.warnf(at, "the field %q of a variant is not known and is ignored", key)
		}
	}
	if entry.Get("overrides") == nil {
		c.errorf(entry.At, "a variant needs overrides: write overrides: {} for an exact copy")
	}
	written := c.mapIn(entry, "overrides")
	if written == nil {
		return nil
	}
	overrides := &yamltree.Node{At: written.At, Fields: map[string]*yamltree.Node{}}
	for _, key := range written.Keys() {
		switch field := written.Fields[key]; {
		case c.refuseParentsField(key, field.At):
		case !slices.Contains(overridable, key):
			c.warnf(field.At, "the override %q is not known and is ignored", key)
		case !field.IsNull():
			overrides.Fields[key] = field
		}
	}
	return overrides
}

// refuseParentsField reports an error, and true, for a field that only a parent may have.
func (c *claim) refuseParentsField(key string, at yamltree.Position) bool {
	switch {
	case key == "variants":
		c.errorf(at, "a variant cannot have variants: declare them on the parent")
	case slices.Contains(fixedFields, key):
		c.errorf(at, "a variant cannot override %s: write a claim of its own instead", key)
	default:
		return false
	}
	return true
}

// inherited is what a variant takes from its parent: never the state key, nor the form of schedule that the variant
// replaces.
func inherited(parent, overrides *yamltree.Node) *yamltree.Node {
	base := parent.Without("tfStateKey")
	if sync := base.Get("sync"); sync.IsMap() {
		if overrides.Get("sync").Get("schedule") != nil {
			sync = sync.Without("period")
		}
		if overrides.Get("sync").Get("period") != nil {
			sync = sync.Without("schedule", "schedule_timezone")
		}
		base.Fields["sync"] = sync
	}
	return base
}
