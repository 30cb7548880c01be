package claimfile

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const maxProblems = 100

var (
	topFields = []string{
		"kind", "name", "owner", "system", "lifecycle", "version", "type", "resourceType", "description", "profile",
		"annotations", "providers",
	}
	fixedFields     = []string{"name", "source", "module"}
	overridable     = []string{"values", "context", "policy", "sync", "tfStateKey", "files", "valuesSchema"}
	terraformFields = slices.Concat(fixedFields, overridable, []string{"variants"})

	namePattern = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$`)
)

// claim renders one document, and gathers what is wrong with it.
type claim struct {
	options    Options
	repository fs.FS
	file, dir  string

	name                string
	labels, annotations map[string]string
	source              api.Source

	rendered []rendering.Rendered
	holds    []holding
	problems []rendering.Problem
	failed   bool
	bytes    int
}

type holding struct {
	identity
	at yamltree.Position
}

func (c *claim) render(root *yamltree.Node) {
	c.checkFields(root, topFields)
	c.checkMisplaced(root, topFields)
	c.checkMisplaced(root.Get("providers"), nil)
	// Any text will do, since no object is named after it.
	if c.name = c.text(root, "name"); c.name == "" {
		c.errorf(root.At, "the claim needs a name")
	} else {
		c.holds = append(c.holds, holding{identity{"claim name", c.name}, root.Get("name").At})
	}
	c.readMetadata(root)

	terraform := root.Get("providers").Get("terraform")
	if !terraform.IsMap() {
		c.errorf(root.At, "the claim needs providers.terraform, with a name and a source")
		return
	}
	c.checkFields(terraform, terraformFields)
	parent := member{logicalName: c.nameIn(terraform, "providers.terraform"), settings: terraform.Without("variants")}
	c.source = c.readSource(terraform)
	if parent.logicalName == "" {
		return
	}
	parent.at = terraform.Get("name").At
	for _, member := range append([]member{parent}, c.variantsOf(parent, terraform.Get("variants"))...) {
		c.renderMember(member)
	}
}

func (c *claim) report(severity api.Severity, at yamltree.Position, message string) {
	c.failed = c.failed || severity == api.SeverityError
	problem := rendering.Problem{Severity: severity, At: at, Message: message}
	// Variants repeat the faults that they inherit. Past the limit only a first error still matters.
	full := len(c.problems) >= maxProblems &&
		(severity == api.SeverityWarning || c.problems[len(c.problems)-1].Severity == api.SeverityError)
	if !full && !slices.Contains(c.problems, problem) {
		c.problems = append(c.problems, problem)
	}
}

func (c *claim) errorf(at yamltree.Position, format string, args ...any) {
	c.report(api.SeverityError, at, fmt.Sprintf(format, args...))
}

func (c *claim) warnf(at yamltree.Position, format string, args ...any) {
	severity := api.SeverityWarning
	if c.options.Strict {
		severity = api.SeverityError
	}
	c.report(severity, at, fmt.Sprintf(format, args...))
}

// checkFields warns of unknown fields. A misspelt one is an error: without its variants or its state key, a claim
// removes Workspaces.
func (c *claim) checkFields(n *yamltree.Node, known []string) {
	for _, key := range n.Keys() {
		if slices.Contains(known, key) {
			continue
		}
		if i := slices.IndexFunc(known, func(field string) bool {
			return n.Get(field) == nil && resembles(key, field)
		}); i >= 0 {
			c.errorf(n.Fields[key].At, "the field %q is not known: did you mean %s?", key, known[i])
		} else {
			c.warnf(n.Fields[key].At, "the field %q is not known and is ignored", key)
		}
	}
}

// checkMisplaced catches a field of providers.terraform that has lost its indentation.
func (c *claim) checkMisplaced(n *yamltree.Node, known []string) {
	for _, key := range n.Keys() {
		if slices.Contains(terraformFields, key) && !slices.Contains(known, key) {
			c.errorf(n.Fields[key].At, "%s belongs under providers.terraform: indent it", key)
		}
	}
}

// text returns a field as it was written, or nothing when it is absent.
func (c *claim) text(n *yamltree.Node, key string) string {
	field := n.Get(key)
	if field == nil {
		return ""
	}
	if !field.IsScalar() {
		c.errorf(field.At, "%s must be text", key)
	}
	return field.Text
}

// mapIn returns a field that must be a map, or nil.
func (c *claim) mapIn(n *yamltree.Node, key string) *yamltree.Node {
	field := n.Get(key)
	if field != nil && !field.IsMap() {
		c.errorf(field.At, "%s must be a map", key)
		return nil
	}
	return field
}

// entries returns the maps in a list of at most limit.
func (c *claim) entries(list *yamltree.Node, what string, limit int) []*yamltree.Node {
	switch {
	case list == nil:
		return nil
	case !list.IsList():
		c.errorf(list.At, "%s must be a list: begin each entry with a dash", what)
		return nil
	case len(list.Items) > limit:
		c.errorf(list.At, "%s has %d entries, and the limit is %d", what, len(list.Items), limit)
		return nil
	}
	var entries []*yamltree.Node
	for _, item := range list.Items {
		if item.IsMap() {
			entries = append(entries, item)
		} else {
			c.errorf(item.At, "each entry of %s must be a map", what)
		}
	}
	return entries
}

func (c *claim) nameIn(n *yamltree.Node, what string) string {
	name := c.text(n, "name")
	switch {
	case name == "":
		c.errorf(n.At, "%s needs a name", what)
	case !namePattern.MatchString(name):
		c.errorf(n.Get("name").At,
			"the name %q goes into a Workspace's name: use ASCII letters and digits, with dashes, "+
				"dots or underscores between them", name)
		return ""
	}
	return name
}
