package yamltree

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxNumberLength = 1000

// The core schema of YAML 1.2. The library's own resolver mixes in 1.1, and rounds long numbers.
var (
	nullText    = regexp.MustCompile(`^(null|Null|NULL|~|)$`)
	boolText    = regexp.MustCompile(`^(true|True|TRUE|false|False|FALSE)$`)
	radixText   = regexp.MustCompile(`^(0o[0-7]+|0x[0-9a-fA-F]+)$`)
	decimalText = regexp.MustCompile(`^([-+]?)(?:\.([0-9]+)|([0-9]+)(?:\.([0-9]*))?)([eE][-+]?[0-9]+)?$`)
	notFinite   = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	LeadingZero = regexp.MustCompile(`^[-+]?0[0-9]`)
)

func resolveScalar(source *yaml.Node) (any, error) {
	if source.Style&yaml.TaggedStyle == 0 {
		if source.Style != 0 {
			return source.Value, nil
		}
		return resolvePlain(source.Value)
	}
	if source.Tag == "!!str" {
		return source.Value, nil
	}
	value, err := resolvePlain(source.Value)
	fits := false
	switch value := value.(type) {
	case nil:
		fits = source.Tag == "!!null"
	case bool:
		fits = source.Tag == "!!bool"
	case json.Number:
		fits = source.Tag == "!!float" || source.Tag == "!!int" && !strings.ContainsAny(value.String(), ".eE")
	}
	if err == nil && !fits {
		err = fmt.Errorf("the tag %s is not supported on this value: remove it, or put the value in quotes", source.Tag)
	}
	return value, err
}

func resolvePlain(text string) (any, error) {
	switch {
	case nullText.MatchString(text):
		return nil, nil
	case boolText.MatchString(text):
		return strings.EqualFold(text, "true"), nil
	case notFinite.MatchString(text):
		return nil, fmt.Errorf("%s is not a number that an engine can take: quote it to make it text", text)
	}
	parts := decimalText.FindStringSubmatch(text)
	switch {
	case parts == nil && !radixText.MatchString(text):
		return text, nil
	case len(text) > maxNumberLength:
		return nil, fmt.Errorf("a number has more than %d digits: quote it to make it text", maxNumberLength)
	case parts == nil:
		number, _ := new(big.Int).SetString(text, 0)
		return json.Number(number.String()), nil
	}
	number := strings.TrimPrefix(parts[1], "+") + cmp.Or(strings.TrimLeft(parts[3], "0"), "0")
	if fraction := parts[2] + parts[4]; fraction != "" {
		number += "." + fraction
	}
	if exponent, err := strconv.Atoi(strings.TrimLeft(cmp.Or(parts[5], "0"), "eE")); err != nil ||
		exponent > maxNumberLength || exponent < -maxNumberLength {
		return nil, fmt.Errorf("%s is read as a number with an exponent beyond %d: quote it to make it text", text,
			maxNumberLength)
	}
	return json.Number(number + parts[5]), nil
}

// Rounded reports whether the API server would change the number. It keeps each as an int64 or a float64.
func Rounded(number json.Number) bool {
	if _, err := number.Int64(); err == nil {
		return false
	}
	float, err := number.Float64()
	if err != nil {
		return true
	}
	exact, _ := new(big.Rat).SetString(number.String())
	kept, _ := new(big.Rat).SetString(strconv.FormatFloat(float, 'g', -1, 64))
	return exact.Cmp(kept) != 0
}
