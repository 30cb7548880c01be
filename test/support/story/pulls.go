package story

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
)

// Pulls is a namespace whose Project previews a forge's pull requests.
type Pulls struct {
	*harness.H
	Forge forges.Forge
}

// Previewing creates the Project and the Secrets, and has the forge send its hooks.
func Previewing(h *harness.H, forge forges.Forge, project *api.Project, rules api.PullRequests) Pulls {
	project.Spec.PullRequests = &rules
	secret := &corev1.Secret{ObjectMeta: h.Meta("forge"), StringData: forge.Secret()}
	secret.Labels = map[string]string{api.LabelSecretType: api.SecretTypeForge}
	h.Create(project, secret, Secret(h, api.WebhookSecretName, "forge", forges.HookSecret))
	return Pulls{h, forge}
}

// Listen has the forge announce what happens from now on.
func (p Pulls) Listen() { p.Forge.SendHooksTo(p.WebhookURL + "/hooks/" + p.Namespace) }

// Root builds a Workspace for the folder of its name.
func (p Pulls) Root(name string) *api.Workspace {
	ws := Git(p.H, name, p.Forge.RepoURL())
	ws.Spec.Source.Path = name
	return ws
}

func isNews(comment forges.Comment) bool { return strings.HasPrefix(comment.Body, "<!-- magos-news ") }

// AwaitNews waits for this many comments beside the one that is edited, and returns the last.
func (p Pulls) AwaitNews(number int64, count int) string {
	p.T.Helper()
	var news []forges.Comment
	p.Eventually(fmt.Sprintf("%d new comments on %d", count, number), func() bool {
		news = slices.DeleteFunc(p.Forge.Comments(number), func(c forges.Comment) bool { return !isNews(c) })
		return len(news) >= count
	})
	require.Len(p.T, news, count)
	return news[count-1].Body
}

// AwaitComment waits until the one comment that is edited holds all these texts.
func (p Pulls) AwaitComment(number int64, parts ...string) (comment forges.Comment) {
	p.T.Helper()
	found := false
	defer func() {
		if !found {
			p.T.Logf("the comment is:\n%s", comment.Body)
		}
	}()
	p.Eventually(fmt.Sprintf("the comment of %d to hold %q", number, parts), func() bool {
		comments := slices.DeleteFunc(slices.DeleteFunc(p.Forge.Comments(number), isNews), isReply)
		require.LessOrEqual(p.T, len(comments), 1)
		comment = append(comments, forges.Comment{})[0]
		return comment.ID != 0 && !slices.ContainsFunc(parts,
			func(part string) bool { return !strings.Contains(comment.Body, part) })
	})
	found = true
	return comment
}

// AwaitStatus waits until a commit's status is no longer pending, and requires this one.
func (p Pulls) AwaitStatus(number int64, commit, state string) {
	p.T.Helper()
	p.Eventually("the status of "+commit,
		func() bool { return !slices.Contains([]string{"", "pending"}, p.Forge.Status(commit)) })
	require.Equal(p.T, state, p.Forge.Status(commit), "%v", p.Forge.Comments(number))
}

// AwaitState waits until a commit's status is this one, whatever it is before.
func (p Pulls) AwaitState(commit, state string) {
	p.T.Helper()
	p.Eventually("the status "+state, func() bool { return p.Forge.Status(commit) == state })
}

// AwaitRest waits until every forge has been told all.
func (p Pulls) AwaitRest() {
	p.T.Helper()
	p.Eventually("the pull requests to come to rest", func() bool {
		var followed api.PullRequestList
		p.List("", &followed)
		return !slices.ContainsFunc(followed.Items, func(pr api.PullRequest) bool { return !pr.Status.AtRest })
	})
}

// Propose opens a pull request, and waits for its status.
func (p Pulls) Propose(branch string, files map[string]string, state string) (number int64, commit string) {
	p.T.Helper()
	commit = p.Forge.Push(branch, files)
	number = p.Forge.Open(branch)
	p.AwaitStatus(number, commit, state)
	return number, commit
}

// Previews are those of all pull requests.
func (p Pulls) Previews() []api.Preview {
	var list api.PreviewList
	p.List("", &list)
	return list.Items
}

// AwaitNothingLeft waits until all that belonged to the pull requests is gone.
func (p Pulls) AwaitNothingLeft() {
	p.T.Helper()
	p.Eventually("the previews to go", func() bool {
		left := p.Kubectl("get", "pullrequests,previews,runs,jobs,secrets,configmaps,serviceaccounts,roles", "-o",
			"name")
		return !ofPreviews.MatchString(left)
	})
}

var ofPreviews = regexp.MustCompile(`[/.]pr-\d|-p[0-9a-f]{12}\b`)
