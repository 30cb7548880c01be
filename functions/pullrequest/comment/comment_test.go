package comment_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
)

const limit = 65_000

func planOf(resources int, text string) *planview.Plan {
	plan := &planview.Plan{Warnings: []planview.Warning{{Summary: text, Detail: text, Places: []string{text}}}}
	for i := range resources {
		plan.Resources = append(plan.Resources, planview.Resource{
			Address: fmt.Sprint("x.", text, i), Action: planview.ActionCreate, Reason: text,
			Attributes: []planview.Attribute{
				{Path: text, After: planview.Value{Kind: planview.KindLiteral, Text: text}},
			},
		})
	}
	return plan
}

func write(t *testing.T, r comment.Report, plan *planview.Plan) (body string, reads int) {
	body, err := comment.Write(r, limit, func(*api.Artifact) (*planview.Plan, error) {
		reads++
		return plan, nil
	})
	require.NoError(t, err)
	assert.LessOrEqual(t, len(body), limit)
	assert.True(t, utf8.ValidString(body))
	assert.Equal(t, strings.Count(body, "<details"), strings.Count(body, "\n</details>"))
	return body, reads
}

func row(name, digest string) comment.Row {
	return comment.Row{
		Workspace: name, Result: "1 to create", Plan: &api.Artifact{},
		Summary: api.PlanSummary{HasChanges: true, Create: 1, Digest: digest},
	}
}

func TestUsersTextStaysInsideCode(t *testing.T) {
	code := regexp.MustCompile("(?s)\n```diff\n.*?\n```\n|`[^`\n|]*`")
	for _, text := range []string{
		"@everyone", "\n/close", "\r/merge", "```\n@everyone", "\n```\n@everyone\n", "` @everyone `", "a | @everyone",
		"\u2028/close", "\n</details>@everyone", "\n\n    @everyone", "\x00@everyone\xff",
	} {
		r := comment.Report{Base: text, Problems: []string{text}, Merged: true, Rows: []comment.Row{row("app", "")}}
		r.Rows[0].Remarks, r.Rows[0].Approver = []string{text}, text
		body, _ := write(t, r, planOf(1, text))
		assert.NotRegexp(t, "@everyone|/close|/merge|`", code.ReplaceAllString(body, "\n"), "%q", text)
		assert.NotRegexp(t, `(^|[\r\n\x{2028}])\s*/`, body)
	}
}

func TestIdenticalPlansAreGroupedAndDestructiveOnesComeFirst(t *testing.T) {
	var r comment.Report
	for i := range 200 {
		r.Rows = append(r.Rows, row(fmt.Sprint("env-", i), "same"))
	}
	r.Rows[150].Summary = api.PlanSummary{HasChanges: true, Delete: 1, Digest: "other"}
	body, reads := write(t, r, planOf(1, "a"))
	assert.Equal(t, 2, reads)
	assert.Regexp(t, "(?s)\\| `env-150` \\| \\*\\*.*`env-9` and 189 more", body)
}

func TestALongReportIsCutCleanlyAndSaysSo(t *testing.T) {
	var r comment.Report
	for i := range 1000 {
		r.Rows = append(r.Rows, row(fmt.Sprint(strings.Repeat("n", 60), i), fmt.Sprint(i)))
	}
	body, reads := write(t, r, planOf(500, strings.Repeat("é", 1500)))
	assert.Less(t, reads, 100)
	for _, note := range []string{
		"more Workspaces left out", "more lines left out", "The other plans are left out", "… (cut)",
	} {
		assert.Contains(t, body, note)
	}
	assert.Zero(t, strings.Count(body, "\n```")%2)
}

func TestALongPlanLosesAttributesBeforeItLosesAResource(t *testing.T) {
	plan := planOf(200, "a")
	for i := range plan.Resources {
		plan.Resources[i].Attributes[0].After.Text = strings.Repeat("v", 900)
	}
	plan.Resources[199].Action = planview.ActionUpdate
	body, _ := write(t, comment.Report{Rows: []comment.Row{row("app", "")}}, plan)
	assert.Equal(t, 199, strings.Count(body, "+ create x.a"))
	assert.Regexp(t, `(?s)Some attributes are left out.*update x.a199 \(a\)\n\+ +a = v`, body)
}
