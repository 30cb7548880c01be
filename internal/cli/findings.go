package cli

import (
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const maxFindingInRow = 120

// findings indents a message's further lines, so that none can pass for a line of ours.
func (p *printer) findings(findings []api.Finding, cost *api.Cost) {
	for _, finding := range findings {
		text := finding.String()
		if finding.Existing {
			text = "(not added by the pull request) " + text
		}
		indent := ""
		for line := range strings.SplitSeq(text, "\n") {
			p.say(stateColours[explain.FindingsTone(finding)], "%s%s", indent, explain.Line(line))
			indent = "    "
		}
	}
	p.cost(cost)
}

func (p *printer) cost(cost *api.Cost) {
	if cost != nil {
		p.field("Cost", cost.String())
	}
}

// gravestOf ends a row of the history. The exports have a record's other findings.
func gravestOf(record api.Record) (text string) {
	if record.Cost != nil && record.Cost.ChangeCents != 0 {
		text = "; " + explain.TotalCost([]api.Cost{*record.Cost})
	}
	if len(record.Findings) > 0 {
		text += "; " + shorten.ToRunes(explain.Line(record.Findings[0].String()), maxFindingInRow, shorten.Ellipsis)
	}
	return text
}
