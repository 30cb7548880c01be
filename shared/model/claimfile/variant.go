package claimfile

import "slices"

// conventionalVariantName is the length that a variant's name should keep to.
const conventionalVariantName = 10

// member is a parent or one of its variants, with its settings merged.
type member struct {
	logicalName string
	at          Position
	settings    *node

	// These are set for a variant.
	variantName, parentName string
	overrides               *node
}

func (c *claim) variantsOf(parent member, list *node) []member {
	var variants []member
	for _, entry := range c.entries(list, "variants", MaxVariants) {
		name := c.nameIn(entry, "a variant")
		if len(name) > conventionalVariantName {
			c.warnf(entry.get("name").at, "the variant name %q is longer than %d characters", name,
				conventionalVariantName)
		}
		overrides := c.readOverrides(entry)
		if name == "" || overrides == nil {
			continue
		}
		variants = append(variants, member{
			logicalName: parent.logicalName + "-" + name, at: entry.get("name").at,
			settings:    merge(inherited(parent.settings, overrides), overrides),
			variantName: name, parentName: parent.logicalName, overrides: overrides,
		})
	}
	return variants
}

// readOverrides returns the fields that may be overridden, or nil when there is no map of them.
func (c *claim) readOverrides(entry *node) *node {
	for _, key := range entry.without("name", "overrides").keys() {
		switch at := entry.fields[key].at; {
		case c.refuseParentsField(key, at):
		case slices.Contains(overridable, key):
			c.errorf(at, "%s belongs under the variant's overrides: indent it", key)
		default:
			c.warnf(at, "the field %q of a variant is not known and is ignored", key)
		}
	}
	if entry.get("overrides") == nil {
		c.errorf(entry.at, "a variant needs overrides: write overrides: {} for an exact copy")
	}
	written := c.mapIn(entry, "overrides")
	if written == nil {
		return nil
	}
	overrides := &node{at: written.at, fields: map[string]*node{}}
	for _, key := range written.keys() {
		switch field := written.fields[key]; {
		case c.refuseParentsField(key, field.at):
		case !slices.Contains(overridable, key):
			c.warnf(field.at, "the override %q is not known and is ignored", key)
		case !field.isNull():
			overrides.fields[key] = field
		}
	}
	return overrides
}

// refuseParentsField reports an error, and true, for a field that only a parent may have.
func (c *claim) refuseParentsField(key string, at Position) bool {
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
func inherited(parent, overrides *node) *node {
	base := parent.without("tfStateKey")
	if sync := base.get("sync"); sync.isMap() {
		if overrides.get("sync").get("schedule") != nil {
			sync = sync.without("period")
		}
		if overrides.get("sync").get("period") != nil {
			sync = sync.without("schedule", "schedule_timezone")
		}
		base.fields["sync"] = sync
	}
	return base
}
