// Package report prepares a plan for checks, and turns what they say into findings.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/magos-serverless/magos/internal/step"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

// Limits on a finding's texts, in bytes.
const (
	maxMessage  = 1000
	maxMarkdown = 4000
	maxField    = 300
)

// level is how grave a tool takes a result to be.
type level int

const (
	note level = iota
	warning
	failure
	// toolFault is the tool's word that it could not do its work.
	toolFault
)

// result is one entry of a report.
type result struct {
	level                         level
	rule, resource, file, message string
	line                          int32
}

// Verdict is what one check has said.
type Verdict struct {
	Findings []api.Finding
	Cost     *api.Cost
}

// Read never fails: a check that gave no answer that can be read has a finding that says so. Every text of the
// outcome passes through mask.
func Read(check api.RunStep, outcome step.Outcome, subject *Subject, mask func(string) string) (verdict Verdict) {
	results, cost, err := parse(check, outcome, mask)
	fault := func(cause string) {
		message := "It " + cause + "."
		if output := lastLines(outcome.Output, mask); output != "" {
			message += "\n" + output
		}
		results, cost = []result{{level: toolFault, message: message}}, nil
	}
	switch hasFailed := outcome.ExitCode != 0; {
	case outcome.Fault != "":
		fault(outcome.Fault)
	case err != nil && hasFailed:
		fault(fmt.Sprintf("%s, and its report cannot be read as %s: %v", outcome.Failure(), check.Report, err))
	case err != nil:
		fault(fmt.Sprintf("gave a report that cannot be read as %s: %v", check.Report, err))
	case hasFailed && (len(results) == 0 || check.Report == api.ReportInfracost):
		fault(outcome.Failure() + ", and reported no finding")
	}

	// A tool that fails on warnings, as tflint does, means them.
	enforced := failure
	if outcome.ExitCode != 0 {
		enforced = min(failure, gravest(results))
	}
	limit := maxMessage
	if check.Report == api.ReportMarkdown {
		limit = maxMarkdown
	}
	shown := func(text string, limit int) string {
		return shorten.ToBytes(strings.TrimSpace(mask(text)), limit, shorten.Ellipsis)
	}
	for _, found := range results {
		if found.level != toolFault {
			found = subject.locate(found)
		}
		verdict.Findings = append(verdict.Findings, api.Finding{
			Policy: check.Name, Source: api.FromCheck, Action: actionOf(check.Step, found.level, enforced),
			Rule: shown(found.rule, maxField), Resource: shown(found.resource, maxField),
			File: shown(found.file, maxField), Line: found.line, Message: shown(found.message, limit),
		})
	}
	if verdict.Cost = cost; cost != nil {
		cost.Check, cost.Project = check.Name, check.Project
	}
	return verdict
}

func parse(check api.RunStep, outcome step.Outcome, mask func(string) string) (_ []result, _ *api.Cost, err error) {
	var results []result
	switch check.Report {
	case api.ReportSARIF:
		results, err = readSARIF(outcome.Report, !check.IsProjectsCheck() || check.Allows(api.AllowSuppressions))
	case api.ReportConftest:
		results, err = readConftest(outcome.Report)
	case api.ReportInfracost:
		return readInfracost(outcome.Report)
	case api.ReportMarkdown:
		if text := strings.TrimSpace(string(outcome.Report)); text != "" {
			results = []result{{level: note, message: text}}
		}
	default:
		if outcome.ExitCode != 0 {
			message := cmp.Or(lastLines(outcome.Output, mask), "It "+outcome.Failure()+".")
			results = []result{{level: failure, message: message}}
		}
	}
	return results, nil, err
}

func gravest(results []result) (highest level) {
	for _, found := range results {
		highest = max(highest, found.level)
	}
	return highest
}

func actionOf(check api.Step, found, enforced level) api.PolicyAction {
	switch {
	case found < enforced || check.Enforcement == api.ActionAdvisory:
		return api.ActionAdvisory
	case found == toolFault:
		return api.ActionError
	default:
		return cmp.Or(check.Enforcement, api.ActionDeny)
	}
}

// lastLines masks before it cuts, or half a secret could survive.
func lastLines(output []byte, mask func(string) string) string {
	const room = maxMessage * 2 / 3
	text := strings.TrimSpace(mask(string(output)))
	if len(text) <= room {
		return text
	}
	text = text[len(text)-room:]
	if _, lines, hasMore := strings.Cut(text, "\n"); hasMore {
		text = lines
	}
	return shorten.Ellipsis + text
}
