package pullrequests_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

var early = api.PullRequests{ApplyBeforeMerge: true}

func output(name, expression string) string {
	return fmt.Sprintf("output %q {\n  value = %s\n}\n", name, expression)
}

// rerun asks for a run, as a rotation or a changed output would, and waits for its end.
func rerun(p story.Pulls, name string) *api.Workspace {
	number := story.Current(p.H, name).Status.Run.Number + 1
	story.Annotate(p.H, name, api.AnnotationReconcileRequest, fmt.Sprint(number))
	return story.AwaitEnd(p.H, name, number)
}

func awaitBase(p story.Pulls, name, commit string) *api.Workspace {
	return harness.Await(p.H, name, "the base to be applied", func(ws *api.Workspace) bool {
		return ws.Status.Follows == nil && ws.Status.ObservedRevision == commit && !ws.Status.Run.Open()
	})
}

func TestAPullRequestIsAppliedMendedAndMergedWhileAnotherWaits(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, early, files{"app/main.tf": empty})
		create(p, p.Root("app"))
		journal, base := story.NewJournal(p.H), story.Current(p.H, "app").Status.ObservedRevision
		const failing = "resource \"terraform_data\" \"it\" {\n" +
			"  provisioner \"local-exec\" { command = \"false\" }\n}\n"

		t.Log("an apply fails, and the Workspace follows the pull request all the same")
		first, head := p.Propose("first", files{"app/main.tf": failing}, "success")
		forge.Approve(first, forges.Reviewer)
		p.ApplyEarly(first, "magos apply", "Not applied in 1 of 1.*local-exec provisioner error")
		assert.Equal(t, "failure", forge.ApplyStatus(head))
		assert.Contains(t, magos(p, "why", "app"), fmt.Sprint("follows pull request ", first))
		assert.Contains(t, magos(p, "list"), fmt.Sprint("pr/", first))

		t.Log("a push mends it")
		mended := files{"app/main.tf": journal.Resource(`"mended"`)}
		head = forge.Push("first", mended)
		p.AwaitPreviews(first, head, base)
		forge.Approve(first, forges.Reviewer)
		p.ApplyEarly(first, "magos apply", "Applied in 1 Workspace")
		assert.Equal(t, "success", forge.ApplyStatus(head))
		assert.Equal(t, head, story.Current(p.H, "app").Status.ObservedRevision)

		t.Log("runs use what was applied, though the branch has been rewritten")
		p.AwaitPreviews(first, forge.Rewrite("first", files{"app/main.tf": mended["app/main.tf"], "README": "x"}), base)
		assert.Equal(t, api.ResultNoChanges, rerun(p, "app").Status.Run.Result())

		t.Log("another pull request may preview, and a push to the base waits")
		second, secondHead := p.Propose("second", files{"app/second.tf": output("second", "2")}, "success")
		p.AwaitComment(second, fmt.Sprint("It follows pull request ", first))
		forge.Approve(second, forges.Reviewer)
		p.Command(second, forges.Author, "magos apply",
			fmt.Sprint("Nothing was applied.*app follows pull request ", first))
		pushed := forge.Push("main", files{"app/more.tf": empty})
		waiting := story.AwaitReason(p.H, "app", api.ReasonAwaitingPullRequest)
		assert.Regexp(t, fmt.Sprintf("%.12s waits.*pull request %d", pushed, first), waiting.Status.Message)

		t.Log("the merge changes nothing")
		merged := forge.Merge(first)
		assert.Equal(t, api.ResultNoChanges, awaitBase(p, "app", merged).Status.Run.Result())
		assert.Equal(t, []string{"mended"}, journal.Entries())

		t.Log("the second has its turn, and closing it undoes nothing by itself")
		p.AwaitPreviews(second, secondHead, merged)
		p.AwaitComment(first, "Merged.", "No changes")
		p.AwaitRest()
		forge.Approve(second, forges.Reviewer)
		p.ApplyEarly(second, "magos apply app", "Applied in 1 Workspace")
		p.AwaitOutput("app", "second", "2")
		forge.Close(second)
		p.AwaitComment(second, "What it applied stays")
		assert.Nil(t, story.AwaitReason(p.H, "app", api.ReasonUndoesUnmerged).Status.Follows)
		p.AwaitOutput("app", "second", "2")
		approve(p, "app")
		assert.Empty(t, awaitBase(p, "app", merged).Status.Outputs)

		var actions []api.Action
		p.Eventually("the history", func() bool {
			actions = nil
			for _, entry := range story.History(p.H, "app") {
				if entry.PullRequest != "" && entry.Action != api.ActionApproval {
					actions = append(actions, entry.Action)
				}
			}
			return len(actions) >= 8
		})
		assert.ElementsMatch(t, []api.Action{
			"follow", "apply", "apply", "reconcile-request", "unfollow", "follow", "apply", "unfollow",
		}, actions)
	})
}

func TestOnlyAWritersCommentOnAnApprovedHeadApplies(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, early, files{"app/main.tf": empty})
		create(p, p.Root("app"))
		base := story.Current(p.H, "app").Status.ObservedRevision
		const unapproved = "Nothing was applied.*approval of a writer other than its author"

		t.Log("the author's own approval, and a reader's")
		number, _ := p.Propose("feature", files{"app/main.tf": resource("1")}, "success")
		forge.Approve(number, forges.Author)
		forge.Approve(number, forges.Reader)
		p.Command(number, forges.Author, "magos apply", unapproved)

		t.Log("a reader's comment, which gets one reply however often it comes")
		forge.Approve(number, forges.Reviewer)
		p.Command(number, forges.Reader, "magos apply", "needs write access")
		for _, flood := range []string{"magos apply", "magos help", "magos aply", "atlantis apply"} {
			forge.Say(number, forges.Reader, flood)
		}
		p.Command(number, forges.Author, "magos help", "to `author`: These are the commands")

		t.Log("slips get a hint, and a name must be one that is affected")
		p.Command(number, forges.Author, "magos aply", "That is no command")
		p.Command(number, forges.Author, "atlantis apply -p app", "commands begin with `magos`")
		forge.Say(number, forges.Author, "atlantis plan")
		replies := p.Command(number, forges.Author, "magos apply web", "affects no Workspace named web")

		t.Log("an edited comment")
		forge.SayAndEdit(number, forges.Author, "magos apply")
		if _, isReal := forge.(*forges.Gitea); !isReal { // Gitea's first text may have been read, which is final.
			p.AwaitReply(number, replies, "has been edited")
		}
		forge.Say(number, forges.Author, "magos unlock")
		p.Eventually("the last reply", func() bool {
			all := p.Replies(number)
			return strings.Contains(all[len(all)-1].Body, "No Workspace follows this pull request")
		})

		t.Log("an approval of an older head")
		p.AwaitPreviews(number, forge.Push("feature", files{"app/main.tf": resource("2")}), base)
		p.Command(number, forges.Author, "magos apply", unapproved)
		forge.Close(number)

		t.Log("a fork's new commit")
		number, branch, commit := forge.Fork(files{"app/main.tf": resource("3")})
		p.AwaitPreviews(number, commit, base)
		p.Command(number, forges.Reviewer, "magos plan", "Planning")
		p.AwaitComment(number, "1 to create")
		p.AwaitRest()
		forge.Approve(number, forges.Reviewer)
		p.AwaitPreviews(number, forge.Push(branch, files{"app/main.tf": resource("4")}), base)
		p.Command(number, forges.Reviewer, "magos apply", "Nothing was applied.*It comes from a fork")

		status := story.Current(p.H, "app").Status
		assert.EqualValues(t, 1, status.Run.Number)
		assert.Nil(t, status.Follows)
	})
}

func TestWorkspacesApplyInOrderAndOnlyWhatTheForgeWouldMerge(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		const variable = "variable \"id\" {}\n"
		p := begin(t, forge, early, files{
			"net/main.tf": output("id", `"old"`), "app/main.tf": variable, "dns/main.tf": empty,
		})
		app := p.Root("app")
		app.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"id": "${{ tfworkspace:net:outputs.id }}"}`)}
		create(p, p.Root("net"), app, gated(p.Root("dns")))
		forge.Require(forges.CI, "magos/"+p.Namespace+"/apply")
		journal := story.NewJournal(p.H)
		number, head := p.Propose("feature", files{
			"net/main.tf": output("id", `"new"`), "app/main.tf": variable + journal.Resource("var.id"),
			"dns/main.tf": resource("1"),
		}, "success")
		forge.Approve(number, forges.Reviewer)

		forge.SetCI(number, head, "failure")
		p.Command(number, forges.Author, "magos apply", `would not merge it: the check "ci" has not passed`)
		forge.SetCI(number, head, "success")
		p.Command(number, forges.Author, "magos apply app", "app comes after net")

		t.Log("the one approval holds for both commands, and the status that waits for the second does not forbid it")
		p.ApplyEarly(number, "magos apply dns", "Applied in 1 Workspace")
		assert.Equal(t, "pending", forge.ApplyStatus(head))
		assert.Nil(t, story.Current(p.H, "net").Status.Follows)
		p.ApplyEarly(number, "magos apply app net", "Applied in 2 Workspaces")
		assert.Equal(t, []string{"new"}, journal.Entries())
		p.Eventually("the status", func() bool { return forge.ApplyStatus(head) == "success" })
	})
}

func TestOtherChangesThanThoseShownWaitAndTheHoldOutlastsItsWorkspace(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, early, files{"app/main.tf": empty, "README": "one"})
	create(p, p.Root("app"))
	outside := filepath.Join(t.TempDir(), "outside")
	require.NoError(t, os.WriteFile(outside, []byte("shown"), 0o600))
	number, _ := p.Propose("feature", files{"app/main.tf": resource(fmt.Sprintf("file(%q)", outside))}, "success")
	forge.Approve(number, forges.Reviewer)

	require.NoError(t, os.WriteFile(outside, []byte("swapped"), 0o600))
	p.ApplyEarly(number, "magos apply", `Waiting in 1 of 1.*"swapped", and the preview had null -> "shown"`)
	assert.Equal(t, api.ReasonUnmergedFiles, story.Current(p.H, "app").Status.Reason)
	replies := len(p.Replies(number))
	approve(p, "app")
	p.AwaitReply(number, replies, "Applied in 1 Workspace")
	p.AwaitComment(number, "No changes")
	p.AwaitRest()

	t.Log("magos plan for one Workspace")
	before := p.Previews()[0]
	p.Command(number, forges.Author, "magos plan app", "Planning these again")
	harness.Await(p.H, before.Name, "another plan",
		func(now *api.Preview) bool { return now.Status.RunID != before.Status.RunID && now.Status.Found != nil })

	t.Log("a push to the base that leaves its files alone does not wait")
	unrelated := forge.Push("main", files{"README": "two"})
	ws := harness.Await(p.H, "app", "the commit to be skipped",
		func(ws *api.Workspace) bool { return ws.Status.LastSuccess.CheckedCommit == unrelated })
	assert.Equal(t, api.PhaseApplied, ws.Status.Phase)

	t.Log("a backup has the record and the files")
	backup := filepath.Join(t.TempDir(), "backup")
	magos(p, "backup", "create", backup)
	text, err := os.ReadFile(backup)
	require.NoError(t, err)
	assert.Contains(t, string(text), following.Name)
	assert.Contains(t, string(text), ws.Status.Follows.Applied.Files.Name)

	t.Log("a Workspace that is created again follows it too, and so does a PullRequest")
	var followed api.PullRequestList
	p.AwaitRest()
	p.List("", &followed)
	story.Delete(p.H, &followed.Items[0], ws)
	p.AwaitGone(ws)
	create(p, p.Root("app"))
	status := story.Current(p.H, "app").Status
	assert.Equal(t, api.ResultNoChanges, status.Run.Result())
	assert.Equal(t, number, status.Follows.Number)

	p.Command(number, forges.Reviewer, "magos unlock", "follow their base again.*app")
	story.AwaitReason(p.H, "app", api.ReasonUndoesUnmerged)

	t.Log("the doubt is kept with the state")
	story.Delete(p.H, story.Current(p.H, "app"))
	p.AwaitGone(ws)
	p.Create(p.Root("app"))
	story.AwaitReason(p.H, "app", api.ReasonUndoesUnmerged)
}

func TestAHoldOutlastsTheOnlyWorkspaceAndEndsWithADeletedPullRequest(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, early, files{"app/main.tf": empty})
		create(p, p.Root("app"))
		number, _ := p.Propose("feature", files{"app/main.tf": resource("1")}, "success")
		forge.Approve(number, forges.Reviewer)
		p.ApplyEarly(number, "magos apply", "Applied in 1 Workspace")

		t.Log("for a while, nothing follows the base")
		ws := story.Current(p.H, "app")
		story.Delete(p.H, ws)
		p.AwaitGone(ws)
		p.Eventually("its preview to go", func() bool { return len(p.Previews()) == 0 })
		p.AwaitRest()
		create(p, p.Root("app"))
		assert.Equal(t, api.ResultNoChanges, story.Current(p.H, "app").Status.Run.Result())
		require.NotNil(t, story.Current(p.H, "app").Status.Follows)

		forge.Delete(number)
		p.Eventually("a sweep to let it go", func() bool {
			sweepForges(p)
			return story.Current(p.H, "app").Status.Follows == nil
		})
		story.AwaitReason(p.H, "app", api.ReasonUndoesUnmerged)
	})
}

func TestAnApplyThatWaitsLapsesWithItsApproval(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, early, files{"app/main.tf": empty})
		create(p, p.Root("app"))
		number, _ := p.Propose("feature", files{"app/main.tf": resource("1")}, "success")
		forge.Approve(number, forges.Reviewer)
		magos(p, "freeze", "--reason", "incident")
		p.ApplyEarly(number, "magos apply", "Waiting in 1 of 1.*incident")

		replies := len(p.Replies(number))
		forge.Dismiss(number, forges.Reviewer)
		sweepForges(p) // Gitea sends no hook for it.
		p.AwaitReply(number, replies, "Not applied in 1 of 1.*approval of reviewer no longer stands")
		harness.Await(p.H, "app", "the plan to go",
			func(ws *api.Workspace) bool { return ws.Status.Run.Unmerged.GetFiles() == nil || !ws.Status.Run.Open() })
		magos(p, "unfreeze")
		status := story.AwaitEnd(p.H, "app", 3).Status
		assert.Equal(t, api.ResultNoChanges, status.Run.Result())
		assert.Empty(t, status.LastApplyRunID)
	})
}

func TestAHoldComesBackFromABackupAndEndsWithARebase(t *testing.T) {
	t.Parallel()
	forge := forges.NewGitea(t)
	p := begin(t, forge, early, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	journal := story.NewJournal(p.H)
	forge.Push("feature", files{"app/main.tf": journal.Resource(`"once"`)})
	number, head := p.Propose("feature", files{"app/out.tf": output("second", "2")}, "success")
	forge.Approve(number, forges.Reviewer)
	p.ApplyEarly(number, "magos apply", "Applied in 1 Workspace")

	t.Log("all that knows of the hold is lost, and restored")
	backup, ws := filepath.Join(t.TempDir(), "backup"), story.Current(p.H, "app")
	magos(p, "backup", "create", backup)
	story.Delete(p.H, ws)
	p.AwaitGone(ws)
	p.Kubectl("delete", "configmap", following.Name)
	p.Kubectl("delete", "secrets", "-l", following.LabelFiles)
	p.Kubectl("delete", "pullrequests", "--all")
	said, err := exec.Command(testtools.Build(t, "./cmd/magos"), "backup", "restore", backup, "--kubeconfig",
		p.Kubeconfig).CombinedOutput()
	require.NoError(t, err, "%s", said)
	status := story.AwaitEnd(p.H, "app", 1).Status
	assert.Equal(t, api.ResultNoChanges, status.Run.Result())
	assert.Equal(t, head, status.ObservedRevision)
	require.NotNil(t, status.Follows)

	t.Log("the base has moved, so the rebase gives both commits new IDs")
	sweepForges(p)
	forge.Push("main", files{"README": "moved"})
	merged := forge.Rebase(number)
	assert.NotEqual(t, head, merged)
	assert.Equal(t, api.ResultNoChanges, awaitBase(p, "app", merged).Status.Run.Result())
	assert.Equal(t, []string{"once"}, journal.Entries())
}

func TestARootThatWasAppliedEarlyIsDestroyedFromThoseFiles(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, early, files{"app/main.tf": empty, "old/main.tf": resource("1")})
	app := p.Root("app")
	app.Spec.DeletionPolicy = api.DeletionDestroy
	create(p, app, p.Root("old"))
	base, marker := story.Current(p.H, "app").Status.ObservedRevision, filepath.Join(t.TempDir(), "destroyed")
	number, _ := p.Propose("feature", files{"old": "", "app/main.tf": fmt.Sprintf(`resource "terraform_data" "it" {
  provisioner "local-exec" {
    when    = destroy
    command = "touch %s"
  }
}`, marker)}, "success")
	forge.Approve(number, forges.Reviewer)

	t.Log("a root that the pull request removes is left to the merge")
	p.Command(number, forges.Author, "magos apply old", "Nothing was applied.*old loses its root")
	p.ApplyEarly(number, "magos apply", "Applied in 1 Workspace")
	assert.Nil(t, story.Current(p.H, "old").Status.Follows)

	t.Log("only the files that were applied have the provisioner")
	p.AwaitPreviews(number, forge.Rewrite("feature", files{"README": "x"}), base)
	story.Delete(p.H, app)
	story.AwaitReason(p.H, "app", api.ReasonUndoesUnmerged)
	story.Annotate(p.H, "app", api.AnnotationApproved, story.Current(p.H, "app").Status.CurrentRunID)
	p.AwaitGone(app)
	assert.FileExists(t, marker)
}

func TestWithoutApplyBeforeMergeNoCommandIsAnswered(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, api.PullRequests{}, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	number, _ := p.Propose("feature", files{"app/main.tf": resource("1")}, "success")
	forge.Approve(number, forges.Reviewer)
	before := p.Previews()[0]
	for _, command := range []string{"magos apply", "magos help", "magos plan"} {
		forge.Say(number, forges.Author, command)
	}
	harness.Await(p.H, before.Name, "another plan",
		func(now *api.Preview) bool { return now.Status.RunID != before.Status.RunID && now.Status.Found != nil })
	p.AwaitRest()
	assert.Len(t, forge.Comments(number), 1)
	assert.EqualValues(t, 1, story.Current(p.H, "app").Status.Run.Number)
	var maps corev1.ConfigMapList
	p.List("", &maps)
	for _, found := range maps.Items {
		assert.NotEqual(t, following.Name, found.Name)
	}
}

func TestGitAnswersForTheMergeInAnEarlyApply(t *testing.T) {
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, early, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	base, ledger := forge.Push("main", files{"README": "x"}), filepath.Join(t.TempDir(), "ledger")
	number, head := p.Propose("asks", files{"app/main.tf": fmt.Sprintf(`resource "terraform_data" "it" {
	  provisioner "local-exec" { command = "git rev-parse HEAD^@ > %s" }
	}`, ledger)}, "success")
	forge.Approve(number, forges.Reviewer)
	p.ApplyEarly(number, "magos apply", "Applied in 1 Workspace")
	parents, err := os.ReadFile(ledger)
	require.NoError(t, err)
	assert.Equal(t, []string{base, head}, strings.Fields(string(parents)))
}
