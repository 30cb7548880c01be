package claimfile

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

func (c *claim) readValues(m member) *runtime.RawExtension {
	values := c.mapIn(m.settings, "values")
	if values == nil {
		values = &yamltree.Node{At: m.at, Fields: map[string]*yamltree.Node{}}
	}
	values.Leaves("values", c.checkValue)
	c.checkSchema(m, values)
	if len(values.Fields) == 0 {
		return nil
	}
	encoded, err := json.Marshal(values.Plain(func(leaf *yamltree.Node) any {
		if number, ok := leaf.Scalar.(json.Number); ok && c.options.QuoteLongNumbers && yamltree.Rounded(number) {
			return number.String()
		}
		if text, isText := leaf.Scalar.(string); isText {
			return valueref.FromAnyCase(text)
		}
		return leaf.Scalar
	}))
	if err != nil {
		c.errorf(values.At, "values cannot be written as JSON: %v", err)
		return nil
	}
	return &runtime.RawExtension{Raw: encoded}
}

func (c *claim) checkValue(path string, leaf *yamltree.Node) {
	number, isNumber := leaf.Scalar.(json.Number)
	switch {
	case isNumber && yamltree.LeadingZero.MatchString(leaf.Text):
		c.warnf(leaf.At, "%s: %s is read as the number %s: quote it to keep its zeros", path, leaf.Text, number)
	case isNumber && yamltree.Rounded(number) && !c.options.QuoteLongNumbers:
		c.warnf(leaf.At,
			"%s has more digits than Kubernetes stores in a number: quote it if you apply this output yourself", path)
	}
	if _, err := referencesIn(leaf); err != nil {
		c.errorf(leaf.At, "%s: %v", path, err)
	}
}

func referencesIn(leaf *yamltree.Node) ([]valueref.Reference, error) {
	if leaf == nil || !strings.Contains(leaf.Text, "${{") {
		return nil, nil
	}
	encoded, _ := json.Marshal(map[string]string{"value": valueref.FromAnyCase(leaf.Text)}) // Strings always encode.
	return valueref.Find(encoded)
}
