package forges

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Require implements Forge.
func (g *Gitea) Require(checks ...string) {
	_, _, err := g.as(owner).CreateBranchProtection(owner, repoName, gitea.CreateBranchProtectionOption{
		RuleName: "main", EnablePush: true, EnableStatusCheck: true, StatusCheckContexts: checks, RequiredApprovals: 1,
	})
	require.NoError(g.t, err)
}

// SetCI implements Forge.
func (g *Gitea) SetCI(_ int64, commit, state string) {
	_, _, err := g.as(owner).CreateStatus(owner, repoName, commit,
		gitea.CreateStatusOption{State: gitea.StatusState(state), Context: CI})
	require.NoError(g.t, err)
}

// Require implements Forge. GitLab requires the whole pipeline, whatever is named.
func (l *Local) Require(checks ...string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.required = checks
}

// SetCI implements Forge.
func (l *Local) SetCI(number int64, commit, state string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.named[[2]string{commit, CI}] = state; l.isGitLab {
		l.headPipeline(l.pulls[number-1]).states[CI] = strings.Replace(state, "failure", "failed", 1)
	}
}

func (l *Local) gitHubMergeability(p *pull) string {
	if slices.ContainsFunc(l.required, func(name string) bool {
		return l.named[[2]string{p.head(), name}] != "success"
	}) {
		return "blocked"
	}
	return "clean"
}

// whatBlocks answers the one GraphQL query that the product sends.
func (l *Local) whatBlocks(r request) any {
	variables, _ := r.sent["variables"].(fields)
	number, _ := variables["number"].(float64)
	if !assert.Equal(l.t, fields{"owner": "acme", "repo": "infra", "number": number}, variables) {
		return http.StatusBadRequest
	}
	var checks []fields
	for key, state := range l.named {
		if key[0] == l.pulls[int(number)-1].head() {
			checks = append(checks, fields{"name": key[1], "state": strings.ToUpper(state)})
		}
	}
	return fields{"data": fields{"repository": fields{"pullRequest": fields{
		"reviewDecision":    nil,
		"baseRef":           fields{"refUpdateRule": fields{"requiredStatusCheckContexts": l.required}},
		"statusCheckRollup": fields{"contexts": fields{"nodes": checks}},
	}}}}
}

func (l *Local) gitLabMergeability(p *pull) string {
	for _, state := range cmp.Or(l.headPipeline(p), &pipeline{}).states {
		if len(l.required) > 0 && state != "success" {
			return "ci_must_pass"
		}
	}
	return "mergeable"
}

// SayAndEdit implements Forge. No hook tells of the first text, which is no command.
func (l *Local) SayAndEdit(number int64, user, text string) {
	l.change(number, text, func(p *pull) {
		c := l.addComment(p, user, text)
		c.updated = c.created.Add(2 * time.Second)
	})
}

// SayAndEdit implements Forge. Gitea keeps times in seconds, so it edits until the edit shows.
func (g *Gitea) SayAndEdit(number int64, user, text string) {
	c, _, err := g.as(user).CreateIssueComment(owner, repoName, number, gitea.CreateIssueCommentOption{Body: "Fine."})
	require.NoError(g.t, err)
	require.Eventually(g.t, func() bool { return time.Since(c.Created) > 2*time.Second }, time.Minute, time.Second/4)
	_, _, err = g.as(user).EditIssueComment(owner, repoName, c.ID, gitea.EditIssueCommentOption{Body: text})
	require.NoError(g.t, err)
}

// Rewrite implements Forge.
func (g *Gitea) Rewrite(branch string, files map[string]string) string {
	g.clone.Git("branch", "--quiet", "--delete", "--force", branch)
	commit := commitOn(g.clone, branch, files)
	g.clone.Git("push", "--quiet", "--force", g.origin(owner), branch)
	return commit
}

// Rewrite implements Forge. The earlier commits are gone from the server too.
func (l *Local) Rewrite(branch string, files map[string]string) string {
	l.Git("branch", "--quiet", "--delete", "--force", branch)
	l.Git("reflog", "expire", "--expire=now", "--all")
	l.Git("gc", "--quiet", "--prune=now")
	return l.Push(branch, files)
}
