package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

type conftestResult struct {
	Msg string
	// Metadata has the query, and the other keys of a rule that gives an object.
	Metadata map[string]any
}

// readConftest refuses a report of no rule, which is what a wrong package name gives.
func readConftest(text []byte) (results []result, _ error) {
	var files []struct {
		Namespace                      string
		Successes                      int
		Warnings, Failures, Exceptions []conftestResult
	}
	if err := json.Unmarshal(text, &files); err != nil {
		return nil, err
	}
	others := 0
	for _, file := range files {
		others += file.Successes + len(file.Exceptions)
		for _, entry := range file.Failures {
			results = append(results, entry.read(failure, file.Namespace))
		}
		for _, entry := range file.Warnings {
			results = append(results, entry.read(warning, file.Namespace))
		}
	}
	if others+len(results) == 0 {
		return nil, errors.New("no rule was evaluated, so check the rules' package and --namespace")
	}
	return results, nil
}

func (r conftestResult) read(level level, namespace string) result {
	text := func(key string) string {
		value, _ := r.Metadata[key].(string)
		return value
	}
	return result{
		level: level, message: r.Msg, resource: text("resource"),
		rule: cmp.Or(text("rule"), strings.TrimPrefix(text("query"), "data."), namespace),
	}
}
