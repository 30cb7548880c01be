package discovery

import (
	"slices"
	"strconv"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// order gives each project a level after those of lower groups, and after those that it depends on. With one level,
// there is no order and all stay at zero.
func (a *atlantisFile) order(projects []*project) {
	byName := map[string]*project{}
	for _, p := range projects {
		byName[p.name] = p
		if written := a.text(p.node, "execution_order_group"); written != "" {
			var err error
			if p.group, err = strconv.Atoi(written); err != nil {
				a.say(api.SeverityError, p.node.Get("execution_order_group"), "execution_order_group must be a number")
			}
		}
	}
	byGroup := slices.SortedStableFunc(slices.Values(projects), func(a, b *project) int { return a.group - b.group })
	floor, highest := 1, 0
	for i, p := range byGroup {
		if i > 0 && p.group != byGroup[i-1].group {
			floor = highest + 1
		}
		highest = max(highest, a.level(p, floor, byName))
	}
	if highest == 1 {
		for _, p := range projects {
			p.level = 0
		}
	}
}

func (a *atlantisFile) level(p *project, floor int, byName map[string]*project) int {
	const pending = -1
	if p.level != 0 {
		return p.level
	}
	p.level = pending
	level := floor
	for _, name := range a.list(p.node, "depends_on") {
		switch earlier := byName[name.Text]; {
		case earlier == nil || name.Text == "":
			a.say(api.SeverityWarning, name, "depends_on names %q, which is no project, and is ignored", name.Text)
		case earlier.level == pending:
			a.say(api.SeverityError, name, "depends_on leads in a circle through %q: remove one entry", name.Text)
		default:
			level = max(level, a.level(earlier, floor, byName)+1)
		}
	}
	p.level = level
	return level
}
