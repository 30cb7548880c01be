package claimfile

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

func (c *claim) checkSchema(m member, values *node) {
	written := m.settings.get("valuesSchema")
	if written == nil {
		return
	}
	schema, err := c.compileSchema(written)
	if err != nil {
		c.errorf(written.at, "valuesSchema cannot be used: %s", strings.Join(strings.Fields(err.Error()), " "))
		return
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(values.plain(asWritten)))
	if !failed {
		return
	}
	for _, breach := range breaches(failure, values) {
		where := strings.Join(append([]string{"values"}, breach.InstanceLocation...), ".")
		c.errorf(values.find(breach.InstanceLocation).at, "%s of %s does not fit valuesSchema: %s", where,
			m.logicalName, breach.ErrorKind.LocalizedString(english))
	}
}

// compileSchema takes a schema written in place, or a file: from the repository's root when its path begins with a
// slash.
func (c *claim) compileSchema(written *node) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(schemaLoader{c})
	location := url.URL{Scheme: "file", Path: path.Join("/", c.dir, "valuesSchema")}
	if written.isMap() {
		if err := compiler.AddResource(location.String(), written.plain(asWritten)); err != nil {
			return nil, err
		}
		return compiler.Compile(location.String())
	}
	name := strings.TrimPrefix(written.text, "file:")
	if name == "" || strings.Contains(written.text, "://") && !strings.HasPrefix(name, "///") {
		return nil, errors.New(
			"give a file in the repository, such as file:/schemas/x.json, or write the schema in place")
	}
	if location.Path = path.Clean(name); !path.IsAbs(name) {
		location.Path = "/" + path.Join(c.dir, name)
	}
	if strings.HasPrefix(location.Path, "/../") {
		return nil, errors.New("it is outside the repository")
	}
	return compiler.Compile(location.String())
}

// schemaLoader reads schemas and their $refs from the repository, and from nowhere else.
type schemaLoader struct{ claim *claim }

func (l schemaLoader) Load(location string) (any, error) {
	address, err := url.Parse(location)
	if err != nil || address.Scheme != "file" {
		return nil, errors.New("only files in the repository are read")
	}
	name := strings.TrimPrefix(address.Path, "/")
	data, err := l.claim.readInRepository(name)
	if err != nil {
		return nil, err
	}
	documents, problem := parseDocuments(name, data)
	if problem != nil {
		return nil, problem
	}
	if len(documents) != 1 {
		return nil, fmt.Errorf("it holds %d documents and must hold one", len(documents))
	}
	schema, problem := (&expander{file: name}).expand(documents[0], documents[0].Line, 0)
	if problem != nil {
		return nil, problem
	}
	return schema.plain(asWritten), nil
}

// breaches lists the failures that stand whatever the references turn out to be.
func breaches(failure *jsonschema.ValidationError, values *node) []*jsonschema.ValidationError {
	if references, _ := referencesIn(values.find(failure.InstanceLocation)); len(references) > 0 {
		if _, forbidden := failure.ErrorKind.(*kind.FalseSchema); !forbidden {
			return nil
		}
	}
	if len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	var all []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		standing := breaches(cause, values)
		switch failure.ErrorKind.(type) {
		case *kind.AnyOf, *kind.OneOf, *kind.Contains:
			if len(standing) == 0 {
				return nil
			}
		}
		all = append(all, standing...)
	}
	return all
}

// find follows keys and indexes as far as they lead.
func (n *node) find(steps []string) *node {
	for _, step := range steps {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.items) {
			n = n.items[index]
		} else if field := n.fields[step]; field != nil {
			n = field
		}
	}
	return n
}
