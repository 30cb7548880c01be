// Package forge verifies and reads the webhooks of GitHub, GitLab, Gitea, Forgejo, Bitbucket and Azure DevOps.
package forge

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

// The forges.
const (
	GitHub              = "github"
	GitLab              = "gitlab"
	Gitea               = "gitea"
	Forgejo             = "forgejo"
	BitbucketCloud      = "bitbucket-cloud"
	BitbucketDataCenter = "bitbucket-data-center"
	AzureDevOps         = "azure-devops"
)

// Hook is a request that nothing vouches for yet.
type Hook struct {
	// Forge is the sender that the headers suggest.
	Forge string

	event, delivery string
	header          http.Header
	body            []byte
}

// Identify reads the headers and leaves the body alone. Azure DevOps sends no header of its own, so it is the default.
func Identify(header http.Header, body []byte) Hook {
	hook := Hook{Forge: AzureDevOps, header: header, body: body}
	// Forgejo also sends Gitea's headers, and both send GitHub's.
	for _, sender := range []struct{ forge, event, delivery string }{
		{Forgejo, "X-Forgejo-Event", "X-Forgejo-Delivery"},
		{Gitea, "X-Gitea-Event", "X-Gitea-Delivery"},
		{GitHub, "X-GitHub-Event", "X-GitHub-Delivery"},
		{GitLab, "X-Gitlab-Event", "X-Gitlab-Event-UUID"},
		{BitbucketDataCenter, "X-Event-Key", "X-Request-Id"},
	} {
		if event := header.Get(sender.event); event != "" {
			hook.Forge, hook.event, hook.delivery = sender.forge, event, header.Get(sender.delivery)
			break
		}
	}
	if hook.Forge == BitbucketDataCenter && (hook.event == "repo:push" || header.Get("X-Request-UUID") != "") {
		hook.Forge, hook.delivery = BitbucketCloud, header.Get("X-Request-UUID")
	}
	return hook
}

// IsUnsignedPing reports whether this is Bitbucket Data Center's connection test, which it does not sign.
func (h Hook) IsUnsignedPing() bool {
	return h.Forge == BitbucketDataCenter && h.event == "diagnostics:ping"
}

// payload returns the JSON, which a form carries in one field.
func (h Hook) payload() ([]byte, error) {
	mediaType, _, _ := mime.ParseMediaType(h.header.Get("Content-Type"))
	// curl calls any data a form unless it is told otherwise.
	if mediaType != "application/x-www-form-urlencoded" || len(h.body) > 0 && h.body[0] == '{' {
		return h.body, nil
	}
	for field := range strings.SplitSeq(string(h.body), "&") {
		if encoded, ok := strings.CutPrefix(field, "payload="); ok {
			if decoded, err := url.QueryUnescape(encoded); err == nil {
				return []byte(decoded), nil
			}
		}
	}
	return nil, errors.New("the form has no readable payload field")
}
