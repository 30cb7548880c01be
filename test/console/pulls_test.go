package console_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAPullRequestsPagesShowItsPlansAndWhyAReviewReleasedNothing(t *testing.T) {
	f, forge := newFixture(t), forges.NewLocal(t, "github")
	f.grant("reader", "view")
	module := func(value string) map[string]string {
		return map[string]string{"app/main.tf": "resource \"terraform_data\" \"it\" { input = \"" + value + "\" }"}
	}
	forge.Push("main", map[string]string{"app/main.tf": "locals {}"})
	project := story.Project(f.H)
	project.Name = "previewed"
	p := story.Previewing(f.H, forge, project, api.PullRequests{ApproveByReview: true})
	ws := p.Root("app")
	ws.Spec.AutoApply, ws.Spec.ProjectRef.Name = new(false), project.Name
	f.Create(ws)
	f.AwaitPhase("app", api.PhaseApplied)
	p.Listen()
	number, _ := p.Propose("feature", module("<img src=x>"), "success")

	b := f.browserOf(f.As("reader"))
	b.look("pulls", "/pulls?namespace="+f.Namespace)
	b.click("tbody a.name")
	b.await("#preview", "<img src=x>")
	page := b.eval("location.pathname")
	b.look("pull", page)
	b.assertAbsent("#preview img")
	assert.Contains(t, f.clientOf(f.As("reader")).get(b.eval("location.pathname")+"/app/log").body, "Plan: 1 to add")
	assert.Equal(t, http.StatusForbidden, f.clientOf(f.As("stranger")).get(b.eval("location.pathname")).status)

	forge.Merge(number)
	b.await("#preview", "Nobody with write access")
	b.click("#run")
	b.await("#not-released", "Nobody with write access")
	b.await("#pull-request", "pull request")

	forge.Push("main", map[string]string{"app/broken.tf": "locals { a = var.undeclared }"})
	story.Annotate(f.H, "app", api.AnnotationReconcileRequest, "again")
	b.look("failed-merge", page)
	b.await("#preview .callout.failed", "undeclared input variable")
}

func TestTheWorkspacesPageSaysWhichPullRequestItFollows(t *testing.T) {
	f := newFixture(t).seeded("")
	f.seed(sample{name: "app", reason: api.ReasonApplySucceeded, runs: 1})
	f.grant("reader", "view")
	reader := f.clientOf(f.As("reader"))
	assert.NotContains(t, reader.get(f.path("app")).body, `id="follows"`)

	const page = "https://git.example.com/acme/infra/pulls/12"
	f.restate("app", func(status *api.WorkspaceStatus) {
		status.Follows = &api.Following{URL: page, Number: 12, Base: "main", Since: metav1.Now()}
	})
	body := reader.get(f.path("app")).body
	assert.Regexp(t, `id="follows".*href="`+page+`".*pull request 12</a>, which is not merged`, body)
	assert.Contains(t, body, "Follows #12")
}
