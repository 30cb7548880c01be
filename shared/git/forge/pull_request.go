package forge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/magos-serverless/magos/shared/events"
)

var (
	pullRequestEvents = []string{
		"pull_request", "pull_request_review", "pull_request_approved", "pull_request_rejected", "issue_comment",
		"merge_group", "Merge Request Hook", "Note Hook", "Pipeline Hook",
	}
	queueRef = regexp.MustCompile(`^refs/heads/gh-readonly-queue/.+/pr-([0-9]{1,15})-[0-9a-f]+$`)
)

// QueuedNumber is the pull request for which GitHub's merge queue has made a ref, or zero.
func QueuedNumber(ref string) int64 {
	match := queueRef.FindStringSubmatch(ref)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseInt(match[1], 10, 64) // It has few digits.
	return number
}

// PullRequest returns the pull request that the hook is about, without its namespace. It is nil for any other event,
// and for a comment that is no command, as the product's own is.
func (v Verified) PullRequest() (*events.PullRequest, error) {
	h := v.hook
	if !slices.Contains(pullRequestEvents, h.event) {
		return nil, nil
	}
	payload, err := h.payload()
	if err != nil {
		return nil, err
	}
	type numbered struct{ Number, IID int64 }
	var p struct {
		PullRequest  numbered `json:"pull_request"`
		MergeRequest numbered `json:"merge_request"`
		Issue        struct {
			numbered
			PullRequest *struct{} `json:"pull_request"`
		}
		Comment    struct{ Body string }
		Attributes struct {
			numbered
			Note string
		} `json:"object_attributes"`
		MergeGroup struct {
			HeadRef string `json:"head_ref"`
		} `json:"merge_group"`
	}
	readRepository := readGitHub
	if h.Forge == GitLab {
		readRepository = readGitLab
	}
	repository, err := readRepository(payload)
	if err = cmp.Or(err, json.Unmarshal(payload, &p)); err != nil {
		return nil, fmt.Errorf("the payload is not the JSON that %s sends: %w", h.Forge, err)
	}
	hint := &events.PullRequest{
		URLs:   cleanURLs(repository.urls),
		Number: cmp.Or(p.PullRequest.Number, p.MergeRequest.IID, p.Attributes.IID, QueuedNumber(p.MergeGroup.HeadRef)),
	}
	if h.event == "Pipeline Hook" { // Its own iid is the pipeline's.
		hint.Number = p.MergeRequest.IID
	}
	if p.Issue.PullRequest != nil {
		hint.Number = p.Issue.Number
	}
	isComment := h.event == "issue_comment" || h.event == "Note Hook"
	isChatter := isComment && ParseCommand(p.Comment.Body+p.Attributes.Note).Verb == ""
	if hint.Number <= 0 || len(hint.URLs) == 0 || isChatter {
		return nil, nil
	}
	return hint, nil
}
