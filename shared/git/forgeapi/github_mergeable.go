package forgeapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

var gitHubObstacles = map[string]string{
	"clean": "", "unstable": "", "has_hooks": "", "draft": isDraft, "dirty": hasConflict, "behind": isBehind,
	"unknown": isBeingChecked,
}

// Obstacle asks further only about a pull request that is blocked, since the REST API does not say by what.
func (g gitHub) Obstacle(ctx context.Context, number int64) (string, error) {
	p, _, err := g.api.PullRequests.Get(ctx, g.owner, g.repo, int(number))
	switch obstacle, isKnown := gitHubObstacles[p.GetMergeableState()]; {
	case err != nil:
		return "", err
	case p.GetDraft():
		return isDraft, nil
	case isKnown:
		return obstacle, nil
	case p.GetMergeableState() != "blocked":
		return fmt.Sprintf("GitHub calls it %.40q", p.GetMergeableState()), nil
	}
	blocked, err := g.askWhatBlocks(ctx, number)
	if err != nil {
		return "", err
	}
	return blocked.obstacle(), nil
}

const whatBlocks = `query($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewDecision
    reviewThreads(first: 100) { nodes { isResolved } }
    baseRef {
      refUpdateRule { requiredStatusCheckContexts }
      rules(first: 100) { nodes { parameters {
        ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } } }
    }
    statusCheckRollup { contexts(first: 100) { nodes {
      ... on StatusContext { name: context state }
      ... on CheckRun { name conclusion } } } }
  } }
}`

type nodes[T any] struct{ Nodes []T }

type gitHubCheck struct{ Name, State, Conclusion string }

// blockedPull is the answer to whatBlocks.
type blockedPull struct {
	ReviewDecision string
	ReviewThreads  nodes[struct{ IsResolved bool }]
	BaseRef        struct {
		RefUpdateRule struct{ RequiredStatusCheckContexts []string }
		Rules         nodes[struct {
			Parameters struct{ RequiredStatusChecks []struct{ Context string } }
		}]
	}
	StatusCheckRollup struct{ Contexts nodes[gitHubCheck] }
}

func (g gitHub) askWhatBlocks(ctx context.Context, number int64) (*blockedPull, error) {
	query, _ := json.Marshal(map[string]any{ // Texts and numbers always encode.
		"query": whatBlocks, "variables": map[string]any{"owner": g.owner, "repo": g.repo, "number": number},
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.graphURL, bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + g.token}, "Content-Type": {"application/json"}}
	response, err := g.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct {
		Data struct {
			Repository struct{ PullRequest blockedPull }
		}
		Errors []struct{}
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return nil, errors.New("GitHub's answer on what blocks the merge cannot be read")
	}
	if len(answer.Errors) > 0 { // A part may be missing, so nothing is concluded from the rest.
		return &blockedPull{}, nil
	}
	return &answer.Data.Repository.PullRequest, nil
}

// obstacle is empty only if a required status of the product's own explains the block, and nothing else that is known.
func (p *blockedPull) obstacle() string {
	if p.ReviewDecision != "" && p.ReviewDecision != "APPROVED" {
		return lacksApprovals
	}
	required := p.BaseRef.RefUpdateRule.RequiredStatusCheckContexts
	for _, rule := range p.BaseRef.Rules.Nodes {
		for _, check := range rule.Parameters.RequiredStatusChecks {
			required = append(required, check.Context)
		}
	}
	checks := p.StatusCheckRollup.Contexts.Nodes
	missing := slices.DeleteFunc(required, func(name string) bool {
		named := slices.DeleteFunc(slices.Clone(checks), func(check gitHubCheck) bool { return check.Name != name })
		return len(named) > 0 && !slices.ContainsFunc(named, func(check gitHubCheck) bool {
			return !slices.Contains([]string{"SUCCESS", "NEUTRAL", "SKIPPED"}, check.State+check.Conclusion)
		})
	})
	if at := slices.IndexFunc(missing, func(name string) bool { return !isOwnStatus(name) }); at >= 0 {
		return hasNotPassed(missing[at])
	}
	for _, thread := range p.ReviewThreads.Nodes {
		if !thread.IsResolved {
			return isDiscussed
		}
	}
	if len(missing) == 0 {
		return "a rule of its base blocks it, or GitHub does not let this account see which"
	}
	return ""
}
