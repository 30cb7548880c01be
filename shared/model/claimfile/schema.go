package claimfile

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/magos-serverless/magos/shared/model/yamltree"
)

var english = message.NewPrinter(language.English)

func (c *claim) checkSchema(m member, values *yamltree.Node) {
	written := m.settings.Get("valuesSchema")
	if written == nil {
		return
	}
	schema, err := c.compileSchema(written)
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok && errors.Is(load.Err, fs.ErrNotExist) {
		c.warnf(written.At, "values are not checked, because %s is not in the repository", load.URL)
		return
	}
	if err != nil {
		c.errorf(written.At, "valuesSchema cannot be used: %s", strings.Join(strings.Fields(err.Error()), " "))
		return
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(values.Plain(yamltree.AsWritten)))
	if !failed {
		return
	}
	for _, breach := range breaches(failure, values) {
		where := strings.Join(append([]string{"values"}, breach.InstanceLocation...), ".")
		c.errorf(values.Find(breach.InstanceLocation).At, "%s of %s does not fit valuesSchema: %s", where,
			m.logicalName, breach.ErrorKind.LocalizedString(english))
	}
}

// compileSchema takes a schema written in place, or a file: from the repository's root when its path begins with a
// slash.
func (c *claim) compileSchema(written *yamltree.Node) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(schemaLoader{c})
	location := url.URL{Scheme: "file", Path: path.Join("/", c.dir, "valuesSchema")}
	if written.IsMap() {
		if err := compiler.AddResource(location.String(), written.Plain(yamltree.AsWritten)); err != nil {
			return nil, err
		}
		return compiler.Compile(location.String())
	}
	name := strings.TrimPrefix(written.Text, "file:")
	if name == "" || strings.Contains(written.Text, "://") && !strings.HasPrefix(name, "///") {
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
	schema, problem := yamltree.ParseOne(name, data)
	if problem != nil {
		return nil, problem
	}
	return schema.Plain(yamltree.AsWritten), nil
}

// breaches lists the failures that stand whatever the references turn out to be.
func breaches(failure *jsonschema.ValidationError, values *yamltree.Node) []*jsonschema.ValidationError {
	if references, _ := referencesIn(values.Find(failure.InstanceLocation)); len(references) > 0 {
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
