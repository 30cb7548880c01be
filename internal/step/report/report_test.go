package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/step"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const planJSON = `{
 "variables": {"password": {"value": "pw"}, "region": {"value": "north"}, "value": {"value": {"type": "hunter2"}}},
 "resource_changes": [{"address": "aws_db.main[0]", "type": "hunter2", "change": {"actions": ["create"], "before": null,
  "before_sensitive": false,
  "after": {"password": "from-the-provider", "copy": "from-the-provider", "unset": null, "url": "x://hunter2@y",
   "list": [1, 12345678901234567890], "tags": {"hunter2": "a"}},
  "after_sensitive": {"password": true, "unset": true, "list": [true]}}}],
 "output_changes": {"o": {"after": {"name": "an-ordinary-name"}, "after_sensitive": true}},
 "prior_state": {"values": {"outputs": {"o": {"value": "old-output", "sensitive": true}}, "root_module": {"resources": [
  {"values": {"name": "an-ordinary-name", "key": "old-key"}, "sensitive_values": {"key": true}}]}}},
 "configuration": {"root_module": {"variables": {"password": {"default": "dflt", "sensitive": true}}}}}`

var mask = strings.NewReplacer("hunter2", "[redacted]").Replace

func TestACheckSeesNoSensitiveValue(t *testing.T) {
	plan, err := OpenPlan([]byte(planJSON))
	require.NoError(t, err)
	masked := strings.Join(strings.Fields(string(plan.ForCheck(mask))), " ")
	assert.NotRegexp(t, `"pw"|dflt|from-the-provider|old-output|old-key`, masked)
	assert.Equal(t, 1, strings.Count(masked, "hunter2"), "only a resource's type keeps a secret's text")
	for _, kept := range []string{
		`"north"`, `"unset": null`, `[ "(sensitive value)", 12345678901234567890 ]`, `"x://[redacted]@y"`,
		`"name": "an-ordinary-name"`, `"type": "hunter2"`,
	} {
		assert.Contains(t, masked, kept)
	}
	assert.Contains(t, string(plan.ForCheck(nil)), "from-the-provider")
	assert.Subset(t, plan.Sensitive(), []string{"pw", "from-the-provider", "old-output"})
}

func sarif(driver string, results ...string) string {
	return fmt.Sprintf(`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": %q, "rules": [
		{"id": "R", "defaultConfiguration": {"level": "error"}}]}}, "results": [%s]}]}`,
		driver, strings.Join(results, ","))
}

func at(level, uri string, line int, more string) string {
	return fmt.Sprintf(`{"ruleId": "R", "level": %q, "message": {"text": "bad hunter2"}, %s "locations": [
		{"physicalLocation": {"artifactLocation": {"uri": %q}, "region": {"startLine": %d}}}]}`, level, more, uri, line)
}

func TestWhatAReportMeans(t *testing.T) {
	plan, err := OpenPlan([]byte(planJSON))
	require.NoError(t, err)
	subject := &Subject{PlanJSON: plan.ForCheck(mask), Module: "./app", Source: fstest.MapFS{
		"app/db.tf": {Data: []byte("\nresource \"aws_db\" \"main\" {\n  count = 1\n}\n")},
	}}
	before, _, _ := bytes.Cut(subject.PlanJSON, []byte(`"url"`))
	const skipped = `"suppressions": [{"kind": "inSource"}],`
	const inFile, unreadable = "R on aws_db.main in app/db.tf:3: bad [redacted]", "Error check c: It gave a report that"
	bad, failed := at("error", "../source/app/db.tf", 3, ""), step.Outcome{ExitCode: 1}

	for name, test := range map[string]struct {
		check   api.Step
		outcome step.Outcome
		report  string
		own     bool
		want    []string
	}{
		"success alone": {},
		"an exit status": {
			outcome: step.Outcome{ExitCode: 1, Output: []byte("no hunter2\n")},
			want:    []string{"Deny check c: no [redacted]"},
		},
		"a crash blocks where a finding would only ask": {
			check: api.Step{Enforcement: api.ActionAudit}, outcome: step.Outcome{Fault: "crashed"},
			want: []string{"Error check c: It crashed."},
		},
		"but not where it would only advise": {
			check: api.Step{Enforcement: api.ActionAdvisory}, outcome: step.Outcome{Fault: "crashed"},
			want: []string{"Advisory check c: It crashed."},
		},
		"errors count whatever the exit status, and warnings advise": {
			check:  api.Step{Report: api.ReportSARIF, Enforcement: api.ActionAudit},
			report: sarif("t", bad, at("warning", "db.tf", 3, ""), at("error", "x", 0, `"kind": "pass",`)),
			want:   []string{"Audit check c: " + inFile, "Advisory check c: " + inFile},
		},
		"a tool that fails on warnings means them": {
			check: api.Step{Report: api.ReportSARIF}, outcome: failed,
			report: sarif("t", at("warning", "file:///run/source/app/db.tf", 3, ""), at("note", "gone.tf", 0, "")),
			want:   []string{"Deny check c: " + inFile, "Advisory check c: R in gone.tf: bad [redacted]"},
		},
		"a line of the plan leads to the resource and its file": {
			check:  api.Step{Report: api.ReportSARIF},
			report: sarif("t", at("", "plan.json", bytes.Count(before, []byte("\n")), "")),
			want:   []string{"Deny check c: R on aws_db.main[0] in app/db.tf:2: bad [redacted]"},
		},
		"the source cannot waive a Project's check": {
			check: api.Step{Report: api.ReportSARIF}, report: sarif("t", at("warning", "db.tf", 3, skipped)),
			want: []string{"Deny check c: " + inFile + " (A comment in the source cannot"},
		},
		"unless that allows it": {
			check:  api.Step{Report: api.ReportSARIF, Allow: []api.Allowance{api.AllowSuppressions}},
			report: sarif("t", at("warning", "db.tf", 3, skipped)),
		},
		"or it is the Workspace's own": {
			check: api.Step{Report: api.ReportSARIF}, own: true, report: sarif("t", at("error", "db.tf", 3, skipped)),
		},
		"tflint's own errors": {
			check: api.Step{Report: api.ReportSARIF, Enforcement: api.ActionAudit}, outcome: failed,
			report: sarif("tflint-errors", bad), want: []string{"Error check c: R"},
		},
		"a failure without a finding": {
			check: api.Step{Report: api.ReportSARIF}, outcome: failed, report: sarif("t"),
			want: []string{"Error check c: It ended with exit status 1, and reported no finding."},
		},
		"no report":        {check: api.Step{Report: api.ReportSARIF}, want: []string{unreadable}},
		"other JSON":       {check: api.Step{Report: api.ReportSARIF}, report: "{}", want: []string{unreadable}},
		"no rule was run":  {check: api.Step{Report: api.ReportConftest}, report: "[{}]", want: []string{unreadable}},
		"every rule holds": {check: api.Step{Report: api.ReportConftest}, report: `[{"successes": 2}]`},
		"Conftest": {
			check: api.Step{Report: api.ReportConftest}, outcome: failed,
			report: `[{"namespace": "main", "warnings": [{"msg": "hm"}],
				"failures": [{"msg": "aws_db.main[0] is open.", "metadata": {"query": "data.main.deny_open"}}]}]`,
			want: []string{
				"Deny check c: main.deny_open on aws_db.main[0] in app/db.tf:2: aws_db", "Advisory check c: main: hm",
			},
		},
		"Markdown": {
			check: api.Step{Report: api.ReportMarkdown}, report: "# Hi", want: []string{"Advisory check c: # Hi"},
		},
		"Markdown that fails": {
			check: api.Step{Report: api.ReportMarkdown}, outcome: failed, report: "# No",
			want: []string{"Deny check c: # No"},
		},
	} {
		check := api.RunStep{Step: test.check, Project: map[bool]string{false: "platform"}[test.own]}
		check.Name, check.When, test.outcome.Report = "c", api.AfterPlan, []byte(test.report)
		findings := Read(check, test.outcome, subject, mask).Findings
		require.Len(t, findings, len(test.want), "%s: %v", name, findings)
		for i, want := range test.want {
			assert.Contains(t, findings[i].String(), want, name)
		}
	}
}

func TestWhatInfracostsReportMeans(t *testing.T) {
	for amounts, want := range map[string]string{
		`"diffTotalMonthlyCost": "12.506", "totalMonthlyCost": "112.5",
		 "summary": {"totalUnsupportedResources": 2}`: "+12.51 EUR a month, to 112.50 EUR (resources without",
		`"pastTotalMonthlyCost": "3", "totalMonthlyCost": "0"`:       "-3.00 EUR a month, to 0.00 EUR",
		`"diffTotalMonthlyCost": null`:                               "Advisory check c: Its report does not say",
		`"diffTotalMonthlyCost": "NaN"`:                              "Error check c",
		`"diffTotalMonthlyCost": "1e30"`:                             "Error check c",
		`"projects": [{"metadata": {"errors": [{"message": "x"}]}}]`: "Error check c: It could not price the plan: x",
	} {
		verdict := Read(api.RunStep{Step: api.Step{Name: "c", Report: api.ReportInfracost}},
			step.Outcome{Report: []byte(`{"version": "0.2", "currency": "EUR", ` + amounts + "}")}, &Subject{}, mask)
		assert.Contains(t, fmt.Sprint(verdict.Cost, verdict.Findings), want)
		assert.NotEqual(t, verdict.Cost == nil, verdict.Findings == nil, amounts)
	}
}

func TestTheGravestAndTheAddedFindingsAreListed(t *testing.T) {
	finding := func(action api.PolicyAction, rule string, line int32) api.Finding {
		return api.Finding{Policy: "c", Source: api.FromCheck, Action: action, Rule: rule, Line: line}
	}
	known := slices.Repeat([]api.Finding{finding(api.ActionAdvisory, "old", 1)}, 60)
	findings := append(slices.Repeat([]api.Finding{finding(api.ActionAdvisory, "old", 7)}, 61),
		finding(api.ActionDeny, "new", 1))
	MarkExisting(findings, Keys(known))
	listed := Listed(findings)
	require.Len(t, listed, api.MaxFindings+1)
	assert.Equal(t, []any{"new", false, false, true},
		[]any{listed[0].Rule, listed[0].Existing, listed[1].Existing, listed[2].Existing})
	assert.Equal(t, "And 12 more, which the run's log lists.", listed[api.MaxFindings].Message)
}
