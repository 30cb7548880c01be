package redact

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/magos-serverless/magos/shared/model/planview"
)

var (
	descriptiveKey = regexp.MustCompile(
		`(?i)^(type|kind|engine|driver|protocol|scheme|region|zone|runtime|version|format|sslmode|universe_domain)$`)
	// buildKey is for paths, and for the steps that say how a package is made of them.
	buildKey = regexp.MustCompile(`(?i:(^|[_-])(dir|directory|folder|path|file|filename)s?)$|` +
		`[a-z](Dir|Directory|Folder|Path|File|Filename)s?$|^(build_plan|steps|handler)$`)
)

// keyTest judges a member of a document by the keys that lead to it, of which there is at least one.
type keyTest func(keys []string) bool

// describes is for a document from a Secret, of which anything else may be a weak password.
func describes(keys []string) bool { return len(keys) == 1 && descriptiveKey.MatchString(keys[0]) }

// describesOrLocates is for a document that only the engine marks.
func describesOrLocates(keys []string) bool {
	own := keys[len(keys)-1]
	return (descriptiveKey.MatchString(own) || buildKey.MatchString(own)) &&
		!slices.ContainsFunc(keys, planview.SuggestsCredential)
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
			ordinary[value] = (soFar || !seen) && len(keys) > 0 && isHarmless(keys) && planview.LooksOrdinary(value)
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
