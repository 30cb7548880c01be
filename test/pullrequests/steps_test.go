package pullrequests_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
)

// todoCheck advises of each line that says TODO, in SARIF.
const todoCheck = `cd "$MAGOS_MODULE"
results=$(grep -n TODO main.tf | sed -E 's/([0-9]+):.*TODO (.*)/{"ruleId": "\2", "message": {"text": "left to do"}, \
"locations": [{"physicalLocation": {"artifactLocation": {"uri": "main.tf"}, "region": {"startLine": \1}}}]}/' |
  paste -sd' ' | sed 's/} {/},{/g')
echo "{\"version\": \"2.1.0\", \"runs\": [{\"results\": [$results]}]}"`

// fakeInfracost prices each resource of a plan at 60.25 a month, in a report of format 0.2.
const fakeInfracost = `#!/bin/sh
test "$INFRACOST_API_KEY" = for-previews -o "$MAGOS_JOB" = plan || exit 1
count=$(grep -c '^ *"create"$' "$3")
echo '{"version": "0.2", "currency": "USD", "diffTotalMonthlyCost": "'$((count * 6025))'e-2"}'`

func TestFindingsAndCostFromThePreviewToTheHistory(t *testing.T) {
	t.Parallel()
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{
		ApproveByReview: true, Secrets: []api.SecretReplacement{replacing("infracost", "for-previews")},
	}, files{"app/main.tf": "# TODO old\n" + empty, "db/main.tf": empty})
	bin, applied := t.TempDir(), filepath.Join(t.TempDir(), "applied")
	require.NoError(t, os.WriteFile(filepath.Join(bin, "infracost"), []byte(fakeInfracost), 0o700))
	todo, infracost := story.Shell("todo", api.AfterPlan, todoCheck), story.Recipe(p.H, "infracost")
	todo.Report = api.ReportSARIF
	infracost.Env = []corev1.EnvVar{{Name: "PATH", Value: bin + ":" + os.Getenv("PATH")}}
	p.Create(story.Secret(p.H, "infracost", "INFRACOST_API_KEY", "the-real-key"),
		story.Secret(p.H, "for-previews", "INFRACOST_API_KEY", "for-previews"))
	story.EditProject(p.H, story.ProjectName, func(spec *api.ProjectSpec) {
		spec.Cost = &api.CostRules{ApproveAbove: 100}
		spec.Steps = []api.Step{
			todo, infracost, story.Shell("tell", api.AfterApply, `echo "$MAGOS_WORKSPACE by $TOKEN" >> `+applied),
			story.Shell("token", api.BeforeInit, `echo "TOKEN=token-of-$MAGOS_JOB" > "$MAGOS_ENV"`),
		}
	})
	create(p, p.Root("app"), p.Root("db"))

	number, _ := p.Propose("grow", files{
		"app/main.tf": "\n# TODO old\n" + strings.Replace(resource(`"one"`), "{", "{ # TODO new", 1),
		"db/main.tf":  `resource "terraform_data" "many" { count = 2 }`,
	}, "success")
	const added = "Advisory check todo: new on terraform_data.it in app/main.tf:3: left to do"
	const tooMuch = "Audit cost limit of Project platform: The monthly cost changes by +120.50 USD, which is above 100."
	comment := p.AwaitComment(number, "1 to create; +60.25 USD a month", "In all: +180.75 USD a month", tooMuch)
	assert.Regexp(t, added+"\n# Not added by this pull request:\n# Advisory check todo: old in app/main.tf:2",
		comment.Body)
	assert.Contains(t, magos(p, "previews", fmt.Sprint(number), "app"), added)

	t.Log("a review releases the plan that has only advice, and not the one that costs too much")
	p.Forge.Approve(number, forges.Reviewer)
	p.Forge.Merge(number)
	p.AwaitComment(number, "Applied, by `forge:reviewer`", "Waits for approval")
	told, err := os.ReadFile(applied)
	require.NoError(t, err)
	assert.Equal(t, "app by token-of-apply\n", string(told))
	assert.Regexp(t, `(?s)Finding.*cost limit.*Cost.*\+120.50 USD a month`, magos(p, "why", "db"))
	assert.Contains(t, magos(p, "plan", "db"), tooMuch)
	p.Eventually("the record of the apply", func() bool { return len(story.History(p.H, "app")) == 2 })
	assert.Regexp(t, added+`(?s:.*)60.25 USD a month`, magos(p, "history", "app", "-o", "csv"))
}
