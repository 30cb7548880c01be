package redact

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// ordinaryText is what no generator of secrets makes.
	ordinaryText = regexp.MustCompile(`^(` + strings.Join([]string{
		`[A-Za-z][a-z]{0,11}(_[a-z]{1,12})?`,                // a word, as in zip or service_account
		`[a-z]*\d+(\.(\d+|x))+`,                             // a version, as in python3.12
		`[a-z]{2}(-[a-z]+){1,2}-\d[a-z]?`,                   // a region or a zone
		`[a-z]+(\.[a-z]+)+`,                                 // a domain, or the name of a file
		`[\w./-]*/[\w.-]+\.[a-z]{1,4}|(\.{0,2}/[a-z_.-]+)+`, // a path
		`[a-z_-]+(/[a-z_.-]+)+`,                             // a relative folder
	}, "|") + `)$`)
	credentialKey = regexp.MustCompile(
		`(?i)pass|pw|secret|token|key|cred|auth|private|cert|sign|salt|seed|pin\b|phrase|hook|user|login|value`)
	descriptiveKey = regexp.MustCompile(
		`(?i)^(type|kind|engine|driver|protocol|scheme|region|zone|runtime|version|format|sslmode|universe_domain)$`)
)

// keyTest judges a member of a document by the keys that lead to it, of which there is at least one.
type keyTest func(keys []string) bool

// describes is for a document from a Secret, of which anything else may be a weak password.
func describes(keys []string) bool { return len(keys) == 1 && descriptiveKey.MatchString(keys[0]) }

func namesNoCredential(keys []string) bool {
	return !slices.ContainsFunc(keys, credentialKey.MatchString)
}

// ordinaryMembers are the strings of a JSON document that are no secret by their look, and by their keys wherever
// they stand. Masking one would spoil every other text that has it.
func ordinaryMembers(document string, isHarmless keyTest) map[string]bool {
	var root any
	if json.Unmarshal([]byte(document), &root) != nil {
		return nil
	}
	ordinary := map[string]bool{}
	var walk func(value any, keys []string)
	walk = func(value any, keys []string) {
		switch value := value.(type) {
		case string:
			soFar, seen := ordinary[value]
			ordinary[value] = (soFar || !seen) && len(keys) > 0 && isHarmless(keys) && ordinaryText.MatchString(value)
		case []any:
			for _, member := range value {
				walk(member, keys)
			}
		case map[string]any:
			for key, member := range value {
				walk(member, append(keys, key))
			}
		}
	}
	walk(root, nil)
	maps.DeleteFunc(ordinary, func(_ string, is bool) bool { return !is })
	return ordinary
}
