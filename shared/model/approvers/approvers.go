// Package approvers counts the people who have approved a plan, by a Project's rules.
package approvers

import (
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Required is how many named people the rules ask for. With zero, they leave the plan to the Workspace's own settings.
func Required(rules *api.Approvals, summary api.PlanSummary, isOperation bool) int {
	switch {
	case rules == nil:
		return 0
	case rules.When != api.WhenDestructive || summary.Needs() == api.PolicyFullControl:
		return max(1, int(rules.Count))
	case isOperation && rules.ExcludeRequester:
		return 1
	default:
		return 0
	}
}

// Count says how many people the names are, leaving out one who is excluded. Names that are linked through any
// others are one person.
func Count(rules *api.Approvals, names []string, excluded string) (people int) {
	var counted []string
	known := append([]string{excluded}, names...)
	for _, person := range rules.People {
		known = append(known, person.Names...)
	}
	var take func(name string)
	take = func(name string) {
		counted = append(counted, name)
		for _, other := range known {
			if !slices.Contains(counted, other) && same(rules, name, other) {
				take(other)
			}
		}
	}
	take(excluded)
	for _, name := range names {
		if !slices.Contains(counted, name) {
			take(name)
			people++
		}
	}
	return people
}

func same(rules *api.Approvals, a, b string) bool {
	return strings.EqualFold(a, b) || isAccountOf(a, b) || isAccountOf(b, a) ||
		slices.ContainsFunc(rules.People, func(person api.Person) bool {
			return slices.Contains(person.Names, a) && slices.Contains(person.Names, b)
		})
}

// isAccountOf takes forge:name for the user name, name@host or prefix:name. A wrong guess only asks for one more
// person.
func isAccountOf(account, user string) bool {
	name, onForge := strings.CutPrefix(account, api.ForgePrefix)
	user, _, _ = strings.Cut(user[strings.LastIndexAny(user, ":#")+1:], "@")
	return onForge && strings.EqualFold(name, user)
}
