package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
)

func isReply(comment forges.Comment) bool {
	return strings.HasPrefix(comment.Body, "<!-- magos-reply ")
}

// Replies are the answers to a pull request's commands, oldest first.
func (p Pulls) Replies(number int64) []forges.Comment {
	return slices.DeleteFunc(p.Forge.Comments(number), func(c forges.Comment) bool { return !isReply(c) })
}

// AwaitReply waits for the reply that follows this many, and requires it to match the pattern.
func (p Pulls) AwaitReply(number int64, earlier int, pattern string) string {
	p.T.Helper()
	p.Eventually(fmt.Sprintf("reply %d on %d, with %q", earlier+1, number, pattern),
		func() bool { return len(p.Replies(number)) > earlier })
	body := p.Replies(number)[earlier].Body
	require.Regexp(p.T, "(?s)"+pattern, body)
	return body
}

// Command comments, and requires a reply that matches the pattern. It returns how many replies there are with that
// one. As a person would, it comments again while the forge is checking a new commit.
func (p Pulls) Command(number int64, user, text, pattern string) (replies int) {
	p.T.Helper()
	for range 20 {
		replies = len(p.Replies(number))
		p.Forge.Say(number, user, text)
		if !strings.Contains(p.AwaitReply(number, replies, ""), "still checking it") {
			break
		}
	}
	p.AwaitReply(number, replies, pattern)
	return replies + 1
}

// ApplyEarly has the author comment, requires the outcome to match the pattern, and waits for the new previews.
func (p Pulls) ApplyEarly(number int64, command, outcome string) {
	p.T.Helper()
	p.AwaitReply(number, p.Command(number, forges.Author, command, "Applying commit"), outcome)
	p.AwaitRest()
}

// AwaitPreviews waits until the previews of a commit have been shown, on the base that the forge has now.
func (p Pulls) AwaitPreviews(number int64, head, base string) {
	p.T.Helper()
	p.Eventually("the previews of "+head, func() bool {
		var followed api.PullRequestList
		p.List("", &followed)
		return slices.ContainsFunc(followed.Items, func(pr api.PullRequest) bool {
			status := &pr.Status
			return pr.Spec.Number == number && status.Head == head && status.BaseCommit == base && status.AtRest
		})
	})
}
