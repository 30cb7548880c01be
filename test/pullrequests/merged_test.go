package pullrequests_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const appliedByReview = "Applied, by `forge:reviewer`"

func TestAFailedApplyStaysOnShowUntilItIsMended(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, api.PullRequests{
			ApproveByReview: true, Secrets: []api.SecretReplacement{replacing("db", "db")},
		}, files{"app/main.tf": "variable \"password\" {}\n"})
		p.Create(story.Secret(p.H, "db", "key", "password-marker"),
			story.Set(p.H, "all", story.FromSecret("password", "db", "key")))
		ws := p.Root("app")
		ws.Spec.VariableSetRef = story.Refs("all")
		create(p, ws)
		cure := filepath.Join(t.TempDir(), "cure")
		number, _ := p.Propose("feature", files{"app/more.tf": resource("1") + fmt.Sprintf(`
resource "terraform_data" "second" {
  depends_on = [terraform_data.it]
  provisioner "local-exec" { command = "echo refused ${var.password}; test -e %s" }
}`, cure)}, "success")
		forge.Approve(number, forges.Reviewer)
		merged := forge.Merge(number)

		failure := []string{
			"local-exec provisioner error", "Done before it failed: create terraform_data.it.",
			"Begun and not finished: create terraform_data.second.",
		}
		p.AwaitStatus(number, merged, "failure")
		news := p.AwaitNews(number, 1)
		story.Annotate(p.H, "app", api.AnnotationReconcileRequest, "again")
		comment := p.AwaitComment(number, append(failure, "Failed, and now waits for approval")...).Body
		for _, shown := range []string{news, comment, magos(p, "previews", fmt.Sprint(number), "app")} {
			for _, part := range failure {
				assert.Contains(t, shown, part)
			}
			assert.NotContains(t, shown, "marker")
		}
		assert.Equal(t, "failure", forge.Status(merged))

		require.NoError(t, os.WriteFile(cure, nil, 0o600))
		approve(p, "app")
		p.AwaitNothingLeft()
		assert.Contains(t, p.AwaitNews(number, 2), "is mended")
		assert.Equal(t, "success", forge.Status(merged))
		p.AwaitComment(number, append(failure, "Applied after a failure")...)
	})
}

func TestAReviewedMergeTakesAWaitingPlansPlaceAndSaysWhatElseHoldsIt(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, api.PullRequests{ApproveByReview: true}, files{"app/main.tf": empty})
	ws := p.Root("app")
	create(p, ws)
	forge.Push("main", files{"app/main.tf": resource(`"pushed"`)})
	story.AwaitSent(p.H, events.TypeRunAwaitingApproval, 1)
	number, _ := p.Propose("feature", files{"app/main.tf": resource(`"reviewed"`)}, "success")
	forge.Approve(number, forges.Reviewer)
	p.AwaitStatus(number, forge.Merge(number), "success")
	p.AwaitComment(number, appliedByReview)

	p.Edit(ws, func() { ws.Spec.Suspend = true })
	number, _ = p.Propose("later", files{"app/main.tf": resource(`"later"`)}, "success")
	p.AwaitComment(number, "1 not previewed")
	merged := forge.Merge(number)
	const why = "Nothing starts until it is resumed"
	p.AwaitComment(number, "| Held |", why)
	assert.Contains(t, magos(p, "why", "app"), why)
	p.AwaitState(merged, "pending")
}

func TestOnlyAPlanThatNoReviewReleasesIsSaidToWait(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, api.PullRequests{ApproveByReview: true}, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	number, _ := p.Propose("reviewed", files{"app/main.tf": resource("1")}, "success")
	forge.Approve(number, forges.Reviewer)
	forge.Merge(number)
	story.AwaitSent(p.H, events.TypeRunApplied, 1)
	require.Empty(t, p.Sent(events.TypeRunAwaitingApproval))

	number, _ = p.Propose("unreviewed", files{"app/main.tf": resource("2")}, "success")
	forge.Merge(number)
	story.AwaitSent(p.H, events.TypeRunAwaitingApproval, 1)
}

func TestTheRotationOfAVariableThatIsNotDeclaredChangesNothing(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	const declaration = "variable \"password\" {}\n"
	p := begin(t, forge, api.PullRequests{
		ApproveByReview: true, Secrets: []api.SecretReplacement{replacing("db", "db"), replacing("spare", "spare")},
	}, files{"app/main.tf": declaration})
	db, spare := story.Secret(p.H, "db", "key", "first-password"), story.Secret(p.H, "spare", "key", "first-spare")
	p.Create(db, spare)
	p.Edit(db, func() { db.Data["other"] = []byte("first-other") })
	p.Create(story.Set(p.H, "all", story.FromSecret("password", "db", "key"), story.FromSecret("other", "db", "other"),
		story.FromSecret("spare", "spare", "key")))
	ws := p.Root("app")
	ws.Spec.VariableSetRef = story.Refs("all")
	create(p, ws)
	number, _ := p.Propose("feature", files{"app/main.tf": declaration + resource("1")}, "success")
	forge.Approve(number, forges.Reviewer)
	awaitAnotherPreview := func(rotate func()) {
		before := p.Previews()[0]
		rotate()
		harness.Await(p.H, before.Name, "another plan",
			func(now *api.Preview) bool { return now.Status.RunID != before.Status.RunID && now.Status.Found != nil })
		p.AwaitRest()
	}
	awaitAnotherPreview(func() { p.Edit(spare, func() { spare.Data["key"] = []byte("second-spare") }) })
	awaitAnotherPreview(func() { p.Edit(db, func() { db.Data["other"] = []byte("second-other") }) })
	forge.Merge(number)
	p.AwaitComment(number, appliedByReview)

	p.Edit(ws, func() { ws.Spec.Suspend = true })
	p.Edit(spare, func() { spare.Data["key"] = []byte("third-spare") })
	assert.Contains(t, magos(p, "secrets", "spare", "-o", "json"), `"verdict": "current"`)
}
