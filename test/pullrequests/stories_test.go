package pullrequests_test

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
)

func onEachForge(t *testing.T, test func(*testing.T, forges.Forge)) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) forges.Forge{
		"gitea":  func(t *testing.T) forges.Forge { return forges.NewGitea(t) },
		"gitlab": func(t *testing.T) forges.Forge { return forges.NewLocal(t, "gitlab") },
		"github": func(t *testing.T) forges.Forge {
			forge := forges.NewLocal(t, "github")
			var err error
			forge.AppKey, err = rsa.GenerateKey(rand.Reader, 2048)
			require.NoError(t, err)
			return forge
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func TestTheSameStoriesOnEachForge(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, api.PullRequests{ApproveByReview: true}, files{"app/main.tf": empty, "README": "one"})
		create(p, p.Root("app"))
		reviewReleasesThePlan(p)
		otherReviewsReleaseNothing(p)
		forkWaitsForAWriter(p)
		p.AwaitNothingLeft()
	})
}

func reviewReleasesThePlan(p story.Pulls) {
	t, journal := p.T, story.NewJournal(p.H)
	unrelated, _ := p.Propose("readme", files{"README": "two"}, "success")
	assert.Empty(t, p.Forge.Comments(unrelated), "nothing is affected")
	p.Forge.Close(unrelated)

	number, _ := p.Propose("feature", files{"app/main.tf": journal.Resource(`"first"`)}, "success")
	first := p.AwaitComment(number, "1 to create", `"first"`, "https://console.example.com/pulls/"+p.Namespace)
	p.AwaitStatus(number, p.Forge.Push("feature", files{"app/main.tf": journal.Resource(`"second"`)}), "success")
	assert.Equal(t, first.ID, p.AwaitComment(number, `"second"`).ID)
	assert.Empty(t, journal.Entries())
	assert.Contains(t, magos(p, "previews", fmt.Sprint(number), "app"), `"second"`)

	p.Forge.Approve(number, forges.Reviewer)
	p.Forge.Merge(number)
	assert.Equal(t, first.ID, p.AwaitComment(number, "Applied, by `forge:reviewer`").ID)
	assert.Equal(t, []string{"second"}, journal.Entries())
	run := story.Runs(p.H, "app")[1]
	link := run.Spec.Apply.Approval.PullRequest
	assert.Regexp(t, fmt.Sprintf(`/acme/infra/.*/%d$`, number), link)
	assert.Equal(t, link, run.Annotations[api.AnnotationPullRequest])
	p.Eventually("the record of the apply", func() bool { return len(story.History(p.H, "app")) == 2 })
	for _, record := range story.History(p.H, "app") {
		assert.Equal(t, []string{"forge:reviewer", link}, []string{record.By, record.PullRequest})
	}
}

func otherReviewsReleaseNothing(p story.Pulls) {
	outside := filepath.Join(p.T.TempDir(), "outside")
	write := func(text string) { require.NoError(p.T, os.WriteFile(outside, []byte(text), 0o600)) }
	write("reviewed")
	for index, test := range []struct {
		review func(number int64, branch string)
		why    string
	}{
		{func(number int64, _ string) {
			p.Forge.Approve(number, forges.Reviewer)
			p.Forge.Dismiss(number, forges.Reviewer)
			p.Forge.Approve(number, forges.Reader)
		}, "Nobody with write access has an approval that stands"},
		{func(number int64, branch string) {
			p.Forge.Approve(number, forges.Reviewer)
			p.AwaitStatus(number, p.Forge.Push(branch, files{"app/more.tf": empty}), "success")
		}, "approved another commit|Nobody with write access"},
		{func(number int64, _ string) { p.Forge.Approve(number, forges.Author) },
			"author's own|Nobody with write access"},
		{func(number int64, _ string) {
			p.Forge.RequestChanges(number, forges.Bot)
			p.Forge.Approve(number, forges.Reviewer)
		}, forges.Bot + " asked for changes"},
		{func(number int64, _ string) {
			p.Forge.Approve(number, forges.Reviewer)
			write("swapped")
		}, `changes are not those(?s:.*)"swapped", and the preview had null -> "reviewed"`},
	} {
		branch := fmt.Sprint("unreviewed-", index)
		number, _ := p.Propose(branch, files{
			"app/other.tf": fmt.Sprintf("# %d\n", index) + resource(fmt.Sprintf("file(%q)", outside)),
		}, "success")
		test.review(number, branch)
		p.Forge.Merge(number)
		assert.Regexp(p.T, test.why, p.AwaitComment(number, "Waits for approval").Body)
		assert.Regexp(p.T, test.why, magos(p, "why", "app"))
		story.Annotate(p.H, "app", api.AnnotationRejected, story.AwaitGate(p.H, "app"))
		p.AwaitComment(number, "Rejected")
	}
	assert.EqualValues(p.T, 1, story.Current(p.H, "app").Status.State.Resources)
}

func forkWaitsForAWriter(p story.Pulls) {
	t := p.T
	number, branch, commit := p.Forge.Fork(files{
		"app/other.tf": resource(`"\n/close\n@reviewer <b>x</b> ` + "```" + ` #1"`),
	})
	p.AwaitStatus(number, commit, "failure")
	p.AwaitComment(number, "It comes from a fork")
	p.Forge.Say(number, forges.Reader, "magos plan")
	p.Eventually("the reader's command to be read", func() bool {
		var followed api.PullRequestList
		p.List("", &followed)
		return len(followed.Items) == 1 && followed.Items[0].Status.LastComment > p.Forge.Comments(number)[0].ID
	})
	assert.Empty(t, p.Previews())

	p.Forge.Say(number, forges.Reviewer, "Magos plan\r\n")
	comment := p.AwaitComment(number, "1 to create", "@reviewer")
	if gitea, isReal := p.Forge.(*forges.Gitea); isReal {
		assert.NotRegexp(t, `<b>|/reviewer"|/(issues|pulls)/1"`, gitea.Render(comment.Body))
		assert.Regexp(t, `/reviewer".*/(issues|pulls)/1"`, gitea.Render("@reviewer #1"), "that is how mentions show")
	}
	later := p.Forge.Push(branch, files{"app/other.tf": resource(`"unseen"`)})
	p.AwaitStatus(number, later, "failure")
	p.AwaitComment(number, "It comes from a fork", later[:8])
	assert.Empty(t, p.Previews())
	p.Forge.Close(number)
	p.AwaitComment(number, "Closed without a merge")
}
