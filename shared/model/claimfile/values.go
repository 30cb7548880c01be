package claimfile

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/shared/model/valueref"
)

func (c *claim) readValues(m member) *runtime.RawExtension {
	values := c.mapIn(m.settings, "values")
	if values == nil {
		values = &node{at: m.at, fields: map[string]*node{}}
	}
	values.leaves("values", c.checkValue)
	c.checkSchema(m, values)
	if len(values.fields) == 0 {
		return nil
	}
	encoded, err := json.Marshal(values.plain(func(leaf *node) any {
		if number, ok := leaf.scalar.(json.Number); ok && c.options.QuoteLongNumbers && rounded(number) {
			return number.String()
		}
		return leaf.scalar
	}))
	if err != nil {
		c.errorf(values.at, "values cannot be written as JSON: %v", err)
		return nil
	}
	return &runtime.RawExtension{Raw: encoded}
}

func (c *claim) checkValue(path string, leaf *node) {
	number, isNumber := leaf.scalar.(json.Number)
	switch {
	case isNumber && leadingZero.MatchString(leaf.text):
		c.warnf(leaf.at, "%s: %s is read as the number %s: quote it to keep its zeros", path, leaf.text, number)
	case isNumber && rounded(number) && !c.options.QuoteLongNumbers:
		c.warnf(leaf.at,
			"%s has more digits than Kubernetes stores in a number: quote it if you apply this output yourself", path)
	}
	if _, err := referencesIn(leaf); err != nil {
		c.errorf(leaf.at, "%s: %v", path, err)
	}
}

func referencesIn(leaf *node) ([]valueref.Reference, error) {
	if leaf == nil || !strings.Contains(leaf.text, "${{") {
		return nil, nil
	}
	encoded, _ := json.Marshal(map[string]string{"value": leaf.text}) // Strings always encode.
	return valueref.Find(encoded)
}
