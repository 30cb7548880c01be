package orchestration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestARevertDiscardsTheWaitingPlanAndAnUnrelatedCommitLeavesIt(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	push := func(commit string) string {
		h.Push(repo.URL, "refs/heads/main", commit)
		return commit
	}
	repo.Commit(map[string]string{"main.tf": "locals {}", "app/main.tf": "locals {}"})
	// The paths that a module at the root uses are not known, so only the whole tree can show a revert.
	root, app := gated(story.Git(h, "root", repo.URL)), gated(story.Git(h, "app", repo.URL))
	app.Spec.Source.Path, app.Spec.DiscardStalePlan = "app", true
	h.Create(root, app)
	story.AwaitEnd(h, "root", 1)
	story.AwaitEnd(h, "app", 1)

	push(repo.Commit(map[string]string{"main.tf": journal.Resource(`"mistake"`)}))
	story.AwaitGate(h, "root")
	repo.Git("revert", "--no-edit", "HEAD")
	push(repo.Git("rev-parse", "HEAD"))
	assert.Equal(t, api.ReasonNoChanges, story.AwaitEnd(h, "root", 3).Status.Reason)
	assert.Contains(t, story.Runs(h, "root")[1].Status.Message, "back to those last applied")
	h.Edit(root, func() { root.Spec.Suspend = true })

	push(repo.Commit(map[string]string{"app/main.tf": journal.Resource(`"meant"`)}))
	runID := story.AwaitGate(h, "app")
	readme := push(repo.Commit(map[string]string{"README.md": "Hello."}))
	waiting := harness.Await(h, "app", "the push", func(ws *api.Workspace) bool {
		return ws.Annotations[api.AnnotationDetectedRevision] == readme
	}).Status.AwaitingApproval
	assert.Equal(t, []any{runID, (*api.Outdated)(nil)}, []any{waiting.RunID, waiting.Outdated})
	story.Annotate(h, "app", api.AnnotationApproved, runID)
	assert.Equal(t, readme, story.AwaitEnd(h, "app", 2).Status.LastSuccess.CheckedCommit)
	assert.Equal(t, []string{"meant"}, journal.Entries())
}

func TestAWaitingDriftPlanMakesWayForACommit(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	repo, flag := gitserver.NewRepo(t), filepath.Join(t.TempDir(), "drifted")
	repo.Commit(map[string]string{
		"main.tf": fmt.Sprintf(`resource "terraform_data" "a" { count = fileexists(%q) ? 1 : 0 }`, flag),
	})
	h.Create(gated(story.Git(h, "app", repo.URL)))
	story.AwaitEnd(h, "app", 1)
	require.NoError(t, os.WriteFile(flag, nil, 0o600))
	story.AdvanceOverdue(h, "app")
	drift := story.AwaitGate(h, "app")

	merged := repo.Commit(map[string]string{"more.tf": "locals {}"})
	h.Push(repo.URL, "refs/heads/main", merged)
	story.AwaitGate(h, "app", drift)
	assert.Equal(t, merged, story.Current(h, "app").Status.AwaitingApproval.Commit)
}
