package orchestration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAPlanThatLeavesNothingOrComesFromElsewhereAsks(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	repo.Commit(map[string]string{
		"app/main.tf": journal.Resource(`"app"`), "app/variables.tf": `variable "a" { default = 1 }`,
		"other/main.tf": `resource "terraform_data" "other" {}`,
	})
	ws := story.Git(h, "app", repo.URL)
	ws.Spec.Source.Path = "app"
	h.Create(ws)
	story.AwaitEnd(h, "app", 1)

	h.Edit(ws, func() { ws.Spec.Source.Path = "other" })
	awaitReason(h, "app", api.ReasonSourceMoved, "another repository or folder than the last apply")
	h.Edit(ws, func() { ws.Spec.Source.Path = "app" })
	story.AwaitReason(h, "app", api.ReasonNoChanges)

	h.Push(repo.URL, "refs/heads/main", repo.Remove("app/main.tf"))
	runID := awaitReason(h, "app", api.ReasonLeavesNothing, "allowEmpty").Status.AwaitingApproval.RunID
	assert.EqualValues(t, 1, story.Current(h, "app").Status.State.Resources)
	h.Edit(ws, func() { ws.Spec.AllowEmpty = true })
	status := story.AwaitReason(h, "app", api.ReasonApplySucceeded).Status
	assert.Equal(t, []any{runID, int32(0)}, []any{status.CurrentRunID, status.State.Resources})
}

func TestARenamedClaimAsksAndNamesTheKeyToSet(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	journal := story.NewJournal(h)
	f := follow(h, map[string]string{"claims/main.tf": journal.Resource(`"db"`), "claims/db.yaml": claimFile("old")})
	old := f.workspaces()["old"]
	story.AwaitEnd(h, old.Name, 1)

	repo, remedy := f.repo, "tfStateKey: "+old.Spec.StateKey
	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"claims/db.yaml": claimFile("new")}))
	awaitReason(h, old.Name, api.ReasonPossibleRename, remedy+" on new")
	awaitReason(h, "new-"+claimfile.DerivedKey("new"), api.ReasonPossibleRename, remedy+" on new")

	f.push(repo.Commit(map[string]string{"claims/db.yaml": claimFile("new", remedy)}))
	assert.Equal(t, api.ReasonNoChanges, story.AwaitEnd(h, "new-"+old.Spec.StateKey, 1).Status.Reason)
	f.requireStanding("new")
	assert.Equal(t, []string{"db"}, journal.Entries())
}

func TestAnOptionalSourceCountsAsGoneOnlyOnceItHasStayedAway(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	size := story.FromSecret("size", "tuning", "size")
	size.ValueFrom.SecretKeyRef.Optional = true
	secret := story.Secret(h, "tuning", "size", "large")
	h.Create(secret, story.Set(h, "tuning", size), story.Project(h, "tuning"),
		story.Inline(h, "app", `variable "size" { default = "small" }`+journal.Resource("var.size")))
	story.AwaitEnd(h, "app", 1)

	story.Delete(h, secret)
	awaitReason(h, "app", api.ReasonAwaitingSource, "key size of Secret tuning")
	h.Create(story.Secret(h, "tuning", "size", "large"))
	assert.Equal(t, api.ReasonNoChanges, story.AwaitEnd(h, "app", 2).Status.Reason)

	h.Edit(secret, func() { secret.Data = map[string][]byte{"other": nil} })
	awaitReason(h, "app", api.ReasonAwaitingSource, "key size of Secret tuning")
	assert.Equal(t, []string{"large"}, journal.Applied())
	story.AdvanceOverdue(h, "app")
	story.AwaitEnd(h, "app", 3)
	assert.Equal(t, []string{"large", "small"}, journal.Applied())
}
