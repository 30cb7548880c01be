package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
)

// Limits that keep a Push small, whatever the payload holds.
const (
	maxRefs       = 100
	maxURLs       = 8
	maxTextLength = 2048
)

// change is what a payload says has moved. A reader returns nil for an event that moves no ref.
type change struct {
	urls, refs       []string
	delivery, commit string
}

// Push returns the push that the hook reports, without its namespace. It is nil for a ping and for any other event.
func (v Verified) Push() (*events.Push, error) {
	h := v.hook
	read := h.reader()
	if read == nil {
		return nil, nil
	}
	payload, err := h.payload()
	if err != nil {
		return nil, err
	}
	moved, err := read(payload)
	if err != nil {
		return nil, fmt.Errorf("the payload is not the JSON that %s sends: %w", h.Forge, err)
	}
	if moved == nil {
		return nil, nil
	}
	push := &events.Push{Forge: h.Forge, URLs: cleanURLs(moved.urls), Refs: cleanRefs(moved.refs)}
	if len(push.URLs) == 0 {
		return nil, errors.New("the payload holds no address of a repository")
	}
	if len(push.Refs) == 1 && address.IsCommit(moved.commit) {
		push.Commit = moved.commit
	}
	if delivery := cmp.Or(h.delivery, moved.delivery); len(delivery) <= maxTextLength {
		push.Delivery = delivery
	}
	return push, nil
}

func (h Hook) reader() func(payload []byte) (*change, error) {
	switch h.Forge + " " + h.event {
	case GitHub + " push", Gitea + " push", Forgejo + " push",
		Gitea + " delete", Forgejo + " delete": // They send no push for a deleted branch.
		return readGitHub
	case GitLab + " Push Hook", GitLab + " Tag Push Hook":
		return readGitLab
	case BitbucketCloud + " repo:push":
		return readBitbucketCloud
	case BitbucketDataCenter + " repo:refs_changed":
		return readBitbucketDataCenter
	case AzureDevOps + " ":
		return readAzureDevOps
	}
	return nil
}

func cleanURLs(addresses []string) []string {
	var cleaned []string
	for _, text := range addresses {
		if strings.Contains(text, "://") {
			parsed, err := url.Parse(text)
			if err != nil {
				continue
			}
			parsed.User = nil
			text = parsed.String()
		}
		if text != "" && len(text) <= maxTextLength && len(cleaned) < maxURLs &&
			!slices.Contains(cleaned, text) {
			cleaned = append(cleaned, text)
		}
	}
	return cleaned
}

// cleanRefs returns none, which means that any may have moved, unless it can return them all.
func cleanRefs(refs []string) []string {
	slices.Sort(refs)
	refs = slices.Compact(refs)
	unusable := func(ref string) bool { return !strings.HasPrefix(ref, "refs/") || len(ref) > maxTextLength }
	if len(refs) > maxRefs || slices.ContainsFunc(refs, unusable) {
		return nil
	}
	return refs
}
